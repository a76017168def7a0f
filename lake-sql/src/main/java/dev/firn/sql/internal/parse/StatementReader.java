package dev.firn.sql.internal.parse;

import static dev.firn.sql.internal.parse.Tokens.position;

import dev.firn.api.ErrorCode;
import dev.firn.sql.internal.grammar.SqlBaseVisitor;
import dev.firn.sql.internal.grammar.SqlParser;
import dev.firn.sql.spi.syntax.Alteration;
import dev.firn.sql.spi.syntax.Fragment;
import dev.firn.sql.spi.syntax.Identifier;
import dev.firn.sql.spi.syntax.Node;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.sql.spi.syntax.Statement;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Turns the parse tree of a statement into syntax. */
public final class StatementReader extends SqlBaseVisitor<Statement> {
    private final ExpressionReader expressions;
    private final DmlReader changes;
    private final DdlReader definitions;

    public StatementReader(ExpressionReader expressions) {
        this.expressions = expressions;
        this.changes = new DmlReader(expressions);
        this.definitions = new DdlReader(expressions);
    }

    @Override
    public Statement visitSelectStatement(SqlParser.SelectStatementContext select) {
        return new Statement.Select("SELECT", expressions.queries().query(select.query()), position(select));
    }

    @Override
    public Statement visitExplain(SqlParser.ExplainContext explain) {
        if (explain.identifier() != null && !explain.identifier().getText().equalsIgnoreCase("TABULAR")) {
            throw ErrorCode.UNSUPPORTED
                    .error("EXPLAIN has the TABULAR format only")
                    .at(position(explain.identifier()));
        }
        Statement explained = visit(explain.statement());
        return explained instanceof Statement.Select select
                ? new Statement.Select("EXPLAIN", select.query(), position(explain))
                : new Statement.Explain(explained, position(explain));
    }

    @Override
    public Statement visitInsert(SqlParser.InsertContext insert) {
        return changes.insert(insert);
    }

    @Override
    public Statement visitMultiInsert(SqlParser.MultiInsertContext insert) {
        return changes.multiInsert(insert);
    }

    @Override
    public Statement visitUpdate(SqlParser.UpdateContext update) {
        return changes.update(update);
    }

    @Override
    public Statement visitDelete(SqlParser.DeleteContext delete) {
        return changes.delete(delete);
    }

    @Override
    public Statement visitMerge(SqlParser.MergeContext merge) {
        return changes.merge(merge);
    }

    @Override
    public Statement visitTruncate(SqlParser.TruncateContext truncate) {
        return new Statement.OnObject(
                "TRUNCATE",
                kind(truncate.objectKind(), "TABLE"),
                expressions.objectName(truncate.objectName()),
                Optional.empty(),
                truncate.ifExists() != null,
                false,
                position(truncate));
    }

    @Override
    public Statement visitCreate(SqlParser.CreateContext create) {
        return definitions.create(create);
    }

    @Override
    public Statement visitCreatePipe(SqlParser.CreatePipeContext create) {
        return new Statement.CreatePipe(
                definitions.pipeHead(create),
                new Fragment<>(visit(create.statement()), Tokens.text(create.statement())));
    }

    @Override
    public Statement visitCreateFunction(SqlParser.CreateFunctionContext create) {
        return definitions.createFunction(create);
    }

    @Override
    public Statement visitCreateTask(SqlParser.CreateTaskContext create) {
        return new TaskReader(expressions).create(create);
    }

    @Override
    public Statement visitAlterTask(SqlParser.AlterTaskContext alter) {
        return new TaskReader(expressions).alter(alter);
    }

    @Override
    public Statement visitExecuteTask(SqlParser.ExecuteTaskContext execute) {
        return new TaskReader(expressions).execute(execute);
    }

    @Override
    public Statement visitMaintain(SqlParser.MaintainContext maintain) {
        return new Statement.Maintain(
                maintain.objectKind() == null ? "ACCOUNT" : DdlReader.kind(maintain.objectKind()),
                Optional.ofNullable(maintain.objectName()).map(expressions::objectName),
                maintain.ifExists() != null,
                maintain.upkeepAction().children.stream()
                        .map(word -> word.getText().toUpperCase(Locale.ROOT))
                        .collect(Collectors.joining(" ")),
                maintain.dry != null,
                position(maintain));
    }

    @Override
    public Statement visitAlterSettings(SqlParser.AlterSettingsContext alter) {
        return new Statement.Alter(
                TokenValues.upper(alter.kind),
                List.of(),
                false,
                definitions.alteration(alter.alteration()),
                position(alter));
    }

    @Override
    public Statement visitAlter(SqlParser.AlterContext alter) {
        String kind = DdlReader.kind(alter.objectKind());
        List<ObjectName> names =
                alter.objectName().stream().map(expressions::objectName).toList();
        Alteration action = definitions.alteration(alter.alteration());
        boolean refreshes = action instanceof Alteration.Refresh || action.equals(Alteration.REFRESH_FULL);
        if (names.size() > 1 && !(kind.startsWith("DYNAMIC") && refreshes)) {
            throw expressions.unexpected(alter.objectName(1).getStart());
        }
        return new Statement.Alter(kind, names, alter.ifExists() != null, action, position(alter));
    }

    @Override
    public Statement visitAlterVersions(SqlParser.AlterVersionsContext alter) {
        return VersionReader.read(alter, expressions);
    }

    @Override
    public Statement visitOnObject(SqlParser.OnObjectContext statement) {
        String kind = DdlReader.kind(statement.objectKind());
        if (statement.signature() != null && !kind.equals("FUNCTION")) {
            throw expressions.unexpected(statement.signature().getStart());
        }
        return new Statement.OnObject(
                Tokens.is(statement.verb, "DESC") ? "DESCRIBE" : TokenValues.upper(statement.verb),
                kind,
                expressions.objectName(statement.objectName()),
                Optional.ofNullable(statement.signature())
                        .map(signature -> signature.type().stream()
                                .map(type -> TypeReader.type(type, false))
                                .toList()),
                statement.ifExists() != null,
                statement.behavior != null && Tokens.is(statement.behavior, "RESTRICT"),
                position(statement));
    }

    @Override
    public Statement visitCommentOn(SqlParser.CommentOnContext comment) {
        return new TableAlterationReader(expressions, definitions).comment(comment);
    }

    @Override
    public Statement visitAccessStatement(SqlParser.AccessStatementContext statement) {
        return new AccessReader(expressions).visit(statement.access());
    }

    @Override
    public Statement visitUse(SqlParser.UseContext use) {
        ObjectName name = expressions.objectName(use.objectName());
        String kind = kind(use.objectKind(), name.name().parts().size() == 1 ? "DATABASE" : "SCHEMA");
        return new Statement.OnObject("USE", kind, name, Optional.empty(), false, false, position(use));
    }

    private static String kind(SqlParser.@Nullable ObjectKindContext kind, String fallback) {
        return kind == null ? fallback : DdlReader.kind(kind);
    }

    @Override
    public Statement visitShow(SqlParser.ShowContext show) {
        String plural = show.showWords.stream()
                .map(word -> TokenValues.upper(word.start))
                .collect(Collectors.joining(" "));
        return new Statement.Show(
                plural.replaceFirst("S$", ""),
                show.terse != null,
                show.history != null,
                Optional.ofNullable(show.like).map(TokenValues::string),
                Optional.ofNullable(show.scope).map(TokenValues::upper),
                Optional.ofNullable(show.objectName()).map(expressions::objectName),
                Optional.ofNullable(show.prefix).map(TokenValues::string),
                Optional.ofNullable(show.INTEGER()).map(limit -> (long) TypeReader.size(limit.getSymbol())),
                Optional.ofNullable(show.from).map(TokenValues::string),
                position(show));
    }

    @Override
    public Statement visitOnStage(SqlParser.OnStageContext statement) {
        return new Statement.OnStage(
                TokenValues.upper(statement.verb).startsWith("L") ? "LIST" : "REMOVE",
                TokenValues.stage(statement.stage().getStart()),
                new OptionReader(expressions).list(statement.option()),
                position(statement));
    }

    @Override
    public Statement visitCopyStatement(SqlParser.CopyStatementContext copy) {
        return new FileStatementReader(expressions).copy(copy.copy());
    }

    @Override
    public Statement visitPut(SqlParser.PutContext put) {
        return new FileStatementReader(expressions).transfer(put, put.localPath(), put.stage(), put.option());
    }

    @Override
    public Statement visitGet(SqlParser.GetContext get) {
        return new FileStatementReader(expressions).transfer(get, get.localPath(), get.stage(), get.option());
    }

    @Override
    public Statement visitBegin(SqlParser.BeginContext begin) {
        return new Statement.Bare("BEGIN", position(begin));
    }

    @Override
    public Statement visitEnd(SqlParser.EndContext end) {
        return new Statement.Bare(TokenValues.upper(end.verb), position(end));
    }

    @Override
    public Statement visitSetVariables(SqlParser.SetVariablesContext set) {
        Node value = expressions.visit(set.expr());
        return new Statement.Variables(
                "SET",
                names(set.identifier(), set.identifierList()),
                value instanceof Node.Tuple tuple ? tuple.items() : List.of(value),
                position(set));
    }

    @Override
    public Statement visitUnsetVariables(SqlParser.UnsetVariablesContext unset) {
        return new Statement.Variables(
                "UNSET", names(unset.identifier(), unset.identifierList()), List.of(), position(unset));
    }

    private static List<Identifier> names(
            SqlParser.@Nullable IdentifierContext one, SqlParser.@Nullable IdentifierListContext many) {
        return one == null ? TokenValues.identifiers(many) : List.of(TokenValues.identifier(one));
    }

    @Override
    public Statement visitImmediate(SqlParser.ImmediateContext immediate) {
        return new Statement.Immediate(
                expressions.visit(immediate.expr()), expressions.list(immediate.exprs()), position(immediate));
    }
}
