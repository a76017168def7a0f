package dev.firn.sql.internal.parse;

import static dev.firn.sql.internal.parse.Tokens.position;

import dev.firn.api.ErrorCode;
import dev.firn.api.Lifetime;
import dev.firn.api.spi.CreateMode;
import dev.firn.sql.internal.grammar.SqlParser;
import dev.firn.sql.spi.syntax.Alteration;
import dev.firn.sql.spi.syntax.ColumnDefinition;
import dev.firn.sql.spi.syntax.Fragment;
import dev.firn.sql.spi.syntax.Identifier;
import dev.firn.sql.spi.syntax.Node;
import dev.firn.sql.spi.syntax.Option;
import dev.firn.sql.spi.syntax.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.ParseTree;
import org.jspecify.annotations.Nullable;

/** Turns the parse trees of CREATE and ALTER into syntax. */
final class DdlReader {
    private final ExpressionReader expressions;
    private final OptionReader options;

    DdlReader(ExpressionReader expressions) {
        this.expressions = expressions;
        this.options = new OptionReader(expressions);
    }

    /** Returns the leading words of a rule, in upper case. */
    static String words(ParserRuleContext rule, int most) {
        return rule.children.stream()
                .limit(most)
                .map(word -> word.getText().toUpperCase(Locale.ROOT))
                .takeWhile(word -> word.matches("\\w+"))
                .collect(Collectors.joining(" "));
    }

    static String kind(SqlParser.ObjectKindContext kind) {
        return words(kind, kind.getChildCount());
    }

    Statement create(SqlParser.CreateContext create) {
        String kind = kind(create.objectKind());
        List<ColumnDefinition> columns = new ArrayList<>();
        List<Identifier> primaryKey = new ArrayList<>();
        for (SqlParser.TableElementContext element : create.tableElement()) {
            SqlParser.ColumnDefinitionContext column = element.columnDefinition();
            if (column != null) {
                columns.add(column(column, kind.contains("ICEBERG")));
                trait(column, each -> each.primaryKey)
                        .ifPresent(key -> primaryKey.add(TokenValues.identifier(column.identifier())));
            } else if (element.primaryKey != null) {
                primaryKey.addAll(TokenValues.identifiers(element.identifierList()));
            }
        }
        return new Statement.Create(
                kind,
                expressions.objectName(create.objectName()),
                existing(create.createHead(), create.ifNotExists() != null),
                lifetime(create.createHead()),
                columns,
                primaryKey,
                options.list(create.option()),
                Optional.ofNullable(create.query())
                        .map(query -> new Fragment<>(expressions.queries().query(query), Tokens.text(query))),
                Tokens.text(create),
                position(create));
    }

    Statement.Create pipeHead(SqlParser.CreatePipeContext create) {
        return new Statement.Create(
                "PIPE",
                expressions.objectName(create.objectName()),
                existing(create.createHead(), create.ifNotExists() != null),
                lifetime(create.createHead()),
                List.of(),
                List.of(),
                options.list(create.option()),
                Optional.empty(),
                Tokens.text(create),
                position(create));
    }

    Statement createFunction(SqlParser.CreateFunctionContext create) {
        List<SqlParser.OptionContext> named = new ArrayList<>();
        for (SqlParser.FunctionTraitContext trait : create.functionTrait()) {
            if (trait.language != null
                    && !TokenValues.identifier(trait.language).name().equals("SQL")) {
                throw ErrorCode.UNSUPPORTED
                        .error("Functions in " + trait.language.getText() + " are not supported")
                        .at(position(trait))
                        .withRemedy("Write it in SQL, or register a Java function through the API.");
            }
            Optional.ofNullable(trait.option()).ifPresent(named::add);
        }
        return new Statement.CreateFunction(
                expressions.objectName(create.objectName()),
                existing(create.createHead(), create.ifNotExists() != null),
                lifetime(create.createHead()),
                create.parameter().stream()
                        .map(each -> new Node.Parameter(
                                TokenValues.identifier(each.identifier()).name(), TypeReader.type(each.type(), false)))
                        .toList(),
                TypeReader.type(create.type(), false),
                options.list(named),
                TokenValues.string(create.string()),
                position(create));
    }

    static CreateMode existing(SqlParser.CreateHeadContext head, boolean ifNotExists) {
        return existing(head.existing, ifNotExists);
    }

    /** Reads OR REPLACE, OR ALTER or IF NOT EXISTS. The token is the word after OR, if there is one. */
    static CreateMode existing(@Nullable Token word, boolean ifNotExists) {
        if (word == null) {
            return ifNotExists ? CreateMode.KEEP : CreateMode.FAIL;
        } else if (ifNotExists) {
            throw ErrorCode.INVALID_STATEMENT
                    .error("OR " + TokenValues.upper(word) + " and IF NOT EXISTS cannot be combined")
                    .at(position(word));
        }
        return CreateMode.valueOf(TokenValues.upper(word));
    }

    static Lifetime lifetime(SqlParser.CreateHeadContext head) {
        if (head.lifetime == null) {
            return Lifetime.PERMANENT;
        }
        return Tokens.is(head.lifetime, "TRANSIENT") ? Lifetime.TRANSIENT : Lifetime.TEMPORARY;
    }

    ColumnDefinition column(SqlParser.ColumnDefinitionContext column, boolean iceberg) {
        return new ColumnDefinition(
                TokenValues.identifier(column.identifier()),
                Optional.ofNullable(column.type()).map(type -> TypeReader.type(type, iceberg)),
                trait(column, each -> each.notNull).isPresent(),
                trait(column, each -> each.defaultValue).map(options::fragment),
                trait(column, each -> each.virtual).map(options::fragment),
                trait(column, SqlParser.ColumnTraitContext::string).map(TokenValues::string));
    }

    private static <T> Optional<T> trait(
            SqlParser.ColumnDefinitionContext column, Function<SqlParser.ColumnTraitContext, T> part) {
        return column.columnTrait().stream().map(part).filter(Objects::nonNull).reduce((first, second) -> {
            throw ErrorCode.SYNTAX_ERROR
                    .error("Syntax error: the column has one clause twice")
                    .at(position(column));
        });
    }

    Alteration alteration(SqlParser.AlterationContext action) {
        if (action instanceof SqlParser.SetOptionsContext set) {
            return new Alteration.Set(options.list(set.option()));
        } else if (action instanceof SqlParser.UnsetOptionsContext unset) {
            List<Identifier> names = new ArrayList<>();
            for (SqlParser.IdentifierContext word : unset.identifier()) {
                Identifier name = TokenValues.identifier(word);
                ParseTree next = unset.getChild(unset.children.indexOf(word) + 1);
                boolean clause = next != null && next.getText().equalsIgnoreCase("WHERE");
                names.add(
                        clause
                                ? new Identifier(name.name().replace("FROZEN", "IMMUTABLE") + " WHERE", name.position())
                                : name);
            }
            return new Alteration.Unset(names);
        } else if (action instanceof SqlParser.RenameContext rename) {
            return new Alteration.Rename(expressions.objectName(rename.objectName()));
        } else if (action instanceof SqlParser.SwapContext swap) {
            return new Alteration.Swap(expressions.objectName(swap.objectName()));
        } else if (action instanceof SqlParser.RefreshContext refresh) {
            return refresh(refresh);
        } else if (action instanceof SqlParser.ConvertContext convert) {
            return new Alteration.Convert(options.list(convert.option()));
        } else if (action instanceof SqlParser.RelinkContext relink) {
            return new Alteration.Relink(
                    new Option("LINKED_CATALOG", new Option.Group(options.list(relink.option())), position(relink)));
        } else if (action instanceof SqlParser.OfTableContext table) {
            return new Alteration.OfTable(new TableAlterationReader(expressions, this).read(table.tableAlteration()));
        } else if (action instanceof SqlParser.UpdateLocationContext update) {
            return new Alteration.UpdateLocation(TokenValues.string(update.string()), options.list(update.option()));
        } else if (action instanceof SqlParser.StorageLocationContext location) {
            return location.string() != null
                    ? new Alteration.RemoveLocation(TokenValues.string(location.string()))
                    : new Alteration.AddLocation(
                            new Option("STORAGE_LOCATION", options.value(location.optionValue()), position(location)));
        }
        return ofFiles(action);
    }

    private Alteration ofFiles(SqlParser.AlterationContext action) {
        if (action instanceof SqlParser.FilesContext files) {
            return new Alteration.Files(
                    Tokens.is(files.verb, "ADD"),
                    files.string().stream().map(TokenValues::string).toList());
        } else if (action instanceof SqlParser.RefreshWithContext refresh) {
            return new Alteration.RefreshWith(options.list(refresh.option()));
        } else if (action instanceof SqlParser.AddPartitionContext add) {
            return new Alteration.AddPartition(
                    IntStream.range(0, add.identifier().size())
                            .mapToObj(i -> Map.entry(
                                    TokenValues.identifier(add.identifier(i)), TokenValues.string(add.string(i))))
                            .toList(),
                    TokenValues.string(add.folder));
        } else if (action instanceof SqlParser.DropPartitionContext drop) {
            return new Alteration.DropPartition(TokenValues.string(drop.string()));
        }
        return new Alteration.Other(words(action, 3));
    }

    private static Alteration refresh(SqlParser.RefreshContext refresh) {
        return refresh.how != null
                ? new Alteration.Other("REFRESH " + TokenValues.upper(refresh.how))
                : new Alteration.Refresh(Optional.ofNullable(refresh.string()).map(TokenValues::string));
    }
}
