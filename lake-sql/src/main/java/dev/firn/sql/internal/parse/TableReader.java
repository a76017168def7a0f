package dev.firn.sql.internal.parse;

import static dev.firn.sql.internal.parse.Tokens.position;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.api.SqlType;
import dev.firn.sql.internal.grammar.SqlLexer;
import dev.firn.sql.internal.grammar.SqlParser;
import dev.firn.sql.spi.syntax.Identifier;
import dev.firn.sql.spi.syntax.Node;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.sql.spi.syntax.TableReference;
import dev.firn.sql.spi.syntax.Travel;
import java.util.List;
import java.util.Optional;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Turns the parse tree of a FROM clause into syntax. */
final class TableReader {
    private final ExpressionReader expressions;
    private final QueryReader queries;

    TableReader(ExpressionReader expressions, QueryReader queries) {
        this.expressions = expressions;
        this.queries = queries;
    }

    List<TableReference> list(SqlParser.@Nullable TablesContext tables) {
        return tables == null
                ? List.of()
                : tables.joinedTable().stream().map(this::joined).toList();
    }

    private TableReference joined(SqlParser.JoinedTableContext joined) {
        if (joined.getChildCount() > Tokens.MAX_DEPTH) {
            throw Tokens.tooDeep(position(joined));
        }
        TableReference table = factor(joined.tableFactor());
        for (SqlParser.JoinContext join : joined.join()) {
            table = new TableReference.Join(
                    join.kind == null || Tokens.is(join.kind, "CROSS") ? "INNER" : TokenValues.upper(join.kind),
                    table,
                    factor(join.tableFactor()),
                    join.natural != null,
                    expressions.optional(join.on),
                    TokenValues.identifiers(join.identifierList()),
                    expressions.optional(join.nearest),
                    position(join));
        }
        return table;
    }

    TableReference factor(SqlParser.TableFactorContext factor) {
        TableReference table = primary(factor.tablePrimary());
        boolean aliased = false;
        for (SqlParser.TableSuffixContext suffix : factor.tableSuffix()) {
            if (aliased && suffix instanceof SqlParser.AliasContext) {
                throw expressions.unexpected(suffix.getStart());
            }
            aliased = suffix instanceof SqlParser.AliasContext;
            table = suffix(table, suffix);
        }
        return table;
    }

    private TableReference primary(SqlParser.TablePrimaryContext primary) {
        if (primary instanceof SqlParser.NamedTableContext named) {
            return new TableReference.Named(expressions.objectName(named.objectName()), travel(named.travel()));
        } else if (primary instanceof SqlParser.BoundaryTableContext boundary) {
            return new TableReference.Boundary(expressions.objectName(boundary.objectName()));
        } else if (primary instanceof SqlParser.ChangedTableContext changed) {
            return changes(changed);
        } else if (primary instanceof SqlParser.PipedTableContext piped) {
            return piped(piped);
        } else if (primary instanceof SqlParser.DerivedTableContext derived) {
            return new TableReference.Derived(queries.query(derived.query()), derived.lateral != null);
        } else if (primary instanceof SqlParser.ValuesTableContext values) {
            return new TableReference.Derived(queries.values(values.values()), false);
        } else if (primary instanceof SqlParser.FunctionTableContext function) {
            return function(function.name(), function.arguments());
        } else if (primary instanceof SqlParser.LateralTableContext function) {
            return function(function.name(), function.arguments());
        } else if (primary instanceof SqlParser.LiteralTableContext literal) {
            return new TableReference.Named(
                    TokenValues.name(expressions.visitConstant(literal.constant())), Optional.empty());
        } else if (primary instanceof SqlParser.StagedTableContext staged) {
            return new TableReference.Staged(
                    TokenValues.stage(staged.stage().getStart()), new OptionReader(expressions).list(staged.option()));
        } else if (primary instanceof SqlParser.DirectoryTableContext directory) {
            Token stage = directory.stage().getStart();
            String text = stage.getType() == SqlLexer.STRING ? TokenValues.string(stage.getText()) : stage.getText();
            return new TableReference.Function(
                    new ObjectName(Name.of("DIRECTORY"), Tokens.position(directory)),
                    List.of(new Node.Literal(text, SqlType.VARCHAR, Tokens.position(stage))));
        }
        return joined(((SqlParser.NestedTableContext) primary).joinedTable());
    }

    private TableReference changes(SqlParser.ChangedTableContext changed) {
        if (!TokenValues.upper(changed.label.start).equals("INFORMATION")) {
            throw expressions.unexpected(changed.label.start);
        } else if (changed.information != null
                && !TokenValues.upper(changed.information.start).equals("APPEND_ONLY")) {
            throw ErrorCode.INVALID_ARGUMENT
                    .error("INFORMATION must be DEFAULT or APPEND_ONLY")
                    .at(position(changed.information));
        }
        return new TableReference.Changes(
                expressions.objectName(changed.objectName()),
                changed.information != null,
                travel(changed.travel()).orElseThrow(),
                Optional.ofNullable(changed.end)
                        .map(end -> new Travel(
                                false,
                                TokenValues.identifier(end).name(),
                                expressions.visit(changed.expr()),
                                position(end))));
    }

    /** After {@code ->>}, {@code $n} is the result of the n-th statement before. */
    private TableReference piped(SqlParser.PipedTableContext piped) {
        ParserRuleContext link = piped;
        while (link.getParent().getParent() != null) {
            link = link.getParent();
        }
        int before = link.getParent()
                .getRuleContexts(SqlParser.StatementContext.class)
                .indexOf(link);
        String digits = piped.getText().substring(1);
        if (!digits.matches("[1-9]\\d{0,8}") || Integer.parseInt(digits) > before) {
            throw ErrorCode.INVALID_STATEMENT
                    .error(piped.getText() + " is not the result of a statement before ->>")
                    .at(position(piped));
        }
        return new TableReference.Function(
                new ObjectName(Name.of("RESULT_SCAN"), position(piped)),
                List.of(new Node.Literal("-" + digits, SqlType.VARCHAR, position(piped))));
    }

    private TableReference function(SqlParser.NameContext name, SqlParser.@Nullable ArgumentsContext arguments) {
        return new TableReference.Function(
                new ObjectName(TokenValues.name(name), position(name)),
                expressions.calls().arguments(arguments));
    }

    Optional<Travel> travel(SqlParser.@Nullable TravelContext clause) {
        return Optional.ofNullable(clause)
                .map(travel -> new Travel(
                        Tokens.is(travel.when, "BEFORE"),
                        TokenValues.identifier(travel.identifier()).name(),
                        expressions.visit(travel.expr()),
                        position(travel)));
    }

    private TableReference suffix(TableReference table, SqlParser.TableSuffixContext suffix) {
        if (suffix instanceof SqlParser.AliasContext alias) {
            return new TableReference.Aliased(
                    table, TokenValues.identifier(alias.identifier()), TokenValues.identifiers(alias.identifierList()));
        } else if (suffix instanceof SqlParser.SampleContext sample) {
            return new TableReference.Sample(
                    table, expressions.visit(sample.size), sample.rows != null, expressions.optional(sample.seed));
        } else if (suffix instanceof SqlParser.PivotContext pivot) {
            return new TableReference.Pivot(
                    table,
                    queries.item(pivot.aggregate),
                    new Identifier(TokenValues.name(pivot.name()).last(), position(pivot.name())),
                    pivot.items.stream().map(queries::item).toList(),
                    expressions.calls().orderings(pivot.orderings()),
                    Optional.ofNullable(pivot.query()).map(queries::query),
                    expressions.optional(pivot.expr()));
        }
        SqlParser.UnpivotContext unpivot = (SqlParser.UnpivotContext) suffix;
        return new TableReference.Unpivot(
                table,
                unpivot.include != null,
                TokenValues.identifier(unpivot.identifier(0)),
                TokenValues.identifier(unpivot.identifier(1)),
                unpivot.aliased().stream().map(queries::item).toList());
    }
}
