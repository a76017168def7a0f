package dev.firn.sql.internal.parse;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.sql.internal.grammar.SqlParser;
import dev.firn.sql.spi.syntax.Alteration;
import dev.firn.sql.spi.syntax.Fragment;
import dev.firn.sql.spi.syntax.Identifier;
import dev.firn.sql.spi.syntax.Node;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.sql.spi.syntax.Option;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.sql.spi.syntax.TableAlteration;
import dev.firn.sql.spi.syntax.TableAlteration.ColumnChange;
import java.util.List;
import java.util.Optional;

/** Turns the parse trees of ALTER TABLE's own actions, and of COMMENT ON, into syntax. */
final class TableAlterationReader {
    private final ExpressionReader expressions;
    private final DdlReader definitions;

    TableAlterationReader(ExpressionReader expressions, DdlReader definitions) {
        this.expressions = expressions;
        this.definitions = definitions;
    }

    TableAlteration read(SqlParser.TableAlterationContext action) {
        if (action instanceof SqlParser.AddColumnsContext add) {
            return new TableAlteration.AddColumns(
                    add.newColumn().stream().map(this::newColumn).toList());
        } else if (action instanceof SqlParser.DropColumnsContext drop) {
            List<Identifier> names = drop.identifierList() != null
                    ? TokenValues.identifiers(drop.identifierList())
                    : drop.identifier().stream().map(TokenValues::identifier).toList();
            return new TableAlteration.DropColumns(names, drop.ifExists() != null);
        } else if (action instanceof SqlParser.RenameColumnContext rename) {
            return new TableAlteration.RenameColumn(
                    TokenValues.identifier(rename.identifier(0)), TokenValues.identifier(rename.identifier(1)));
        } else if (action instanceof SqlParser.ChangeColumnsContext change) {
            return new TableAlteration.ChangeColumns(change.columnChanges().stream()
                    .flatMap(column -> column.columnChange().stream()
                            .map(each -> change(TokenValues.identifier(column.identifier()), each)))
                    .toList());
        } else if (action instanceof SqlParser.AddConstraintContext add) {
            List<Identifier> columns = TokenValues.identifiers(add.identifierList());
            return add.primaryKey != null
                    ? new TableAlteration.PrimaryKey(columns)
                    : new TableAlteration.Informational(columns);
        } else if (action instanceof SqlParser.RepartitionContext repartition) {
            return repartition(repartition);
        } else if (action instanceof SqlParser.UpgradeContext upgrade) {
            return new TableAlteration.Upgrade(TypeReader.size(upgrade.INTEGER().getSymbol()));
        }
        return action instanceof SqlParser.DropClusteringContext
                ? new TableAlteration.DropClustering()
                : new TableAlteration.PrimaryKey(List.of());
    }

    private TableAlteration.NewColumn newColumn(SqlParser.NewColumnContext column) {
        SqlParser.ColumnDefinitionContext definition = column.columnDefinition();
        if (definition.columnTrait().stream().anyMatch(trait -> trait.primaryKey != null)) {
            throw ErrorCode.UNSUPPORTED
                    .error("Adding a column as the primary key is not supported")
                    .at(Tokens.position(column))
                    .withRemedy("Add the column, then ADD PRIMARY KEY.");
        }
        return new TableAlteration.NewColumn(
                definitions.column(definition, false),
                definitions.column(definition, true),
                column.ifNotExists() != null);
    }

    private static ColumnChange change(Identifier column, SqlParser.ColumnChangeContext change) {
        if (change.expr() != null) {
            throw ErrorCode.INVALID_STATEMENT
                    .error("The default of a column cannot be added or changed")
                    .at(Tokens.position(change));
        } else if (change.type() != null) {
            if (change.fields != null && !TokenValues.upper(change.getStop()).equals("FIELDS")) {
                throw ErrorCode.SYNTAX_ERROR
                        .error("Syntax error: expected FIELDS")
                        .at(Tokens.position(change.fields));
            }
            return new TableAlteration.Retype(
                    column,
                    TypeReader.type(change.type(), false),
                    TypeReader.type(change.type(), true),
                    change.fields != null);
        } else if (change.comment != null) {
            return new TableAlteration.Comment(
                    column, change.string() == null ? "" : TokenValues.string(change.string()));
        }
        return Tokens.is(change.getStop(), "DEFAULT")
                ? new TableAlteration.DropDefault(column)
                : new TableAlteration.Nullability(column, Tokens.is(change.getStart(), "DROP"));
    }

    private TableAlteration repartition(SqlParser.RepartitionContext action) {
        List<List<Fragment<Node>>> lists = action.terms().stream()
                .map(terms -> terms.exprs().expr().stream()
                        .map(new OptionReader(expressions)::fragment)
                        .toList())
                .toList();
        if (Tokens.is(action.getStart(), "DROP")) {
            return new TableAlteration.Repartition(lists.stream().findFirst(), List.of());
        } else if (Tokens.is(action.getStart(), "ADD")) {
            return new TableAlteration.Repartition(Optional.of(List.of()), lists.get(0));
        }
        return new TableAlteration.Repartition(
                lists.size() == 2 ? Optional.of(lists.get(0)) : Optional.empty(), lists.get(lists.size() - 1));
    }

    /** Reads COMMENT ON as the ALTER that does the same. */
    Statement comment(SqlParser.CommentOnContext comment) {
        ObjectName name = expressions.objectName(comment.objectName());
        String text = TokenValues.string(comment.string());
        boolean ifExists = comment.ifExists() != null;
        Position position = Tokens.position(comment);
        if (comment.objectKind() != null) {
            Alteration set = new Alteration.Set(List.of(new Option("COMMENT", new Option.Text(text), position)));
            return new Statement.Alter(DdlReader.kind(comment.objectKind()), List.of(name), ifExists, set, position);
        }
        List<String> parts = name.name().parts();
        if (parts.size() < 2) {
            throw ErrorCode.SYNTAX_ERROR
                    .error("Syntax error: write the column as table.column")
                    .at(name.position());
        }
        ColumnChange change =
                new TableAlteration.Comment(new Identifier(name.name().last(), name.position()), text);
        return new Statement.Alter(
                "TABLE",
                List.of(new ObjectName(new Name(parts.subList(0, parts.size() - 1)), name.position())),
                ifExists,
                new Alteration.OfTable(new TableAlteration.ChangeColumns(List.of(change))),
                position);
    }
}
