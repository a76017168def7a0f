package dev.firn.sql.internal.parse;

import static dev.firn.sql.internal.parse.Tokens.position;

import dev.firn.api.ErrorCode;
import dev.firn.api.SqlType;
import dev.firn.sql.internal.grammar.SqlParser;
import dev.firn.sql.spi.syntax.MergeClause;
import dev.firn.sql.spi.syntax.Node;
import dev.firn.sql.spi.syntax.Statement;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns the parse trees of INSERT, UPDATE, DELETE and MERGE into syntax. */
final class DmlReader {
    private final ExpressionReader expressions;
    private final QueryReader queries;

    DmlReader(ExpressionReader expressions) {
        this.expressions = expressions;
        this.queries = expressions.queries();
    }

    Statement insert(SqlParser.InsertContext insert) {
        return new Statement.Insert(
                expressions.objectName(insert.objectName()),
                insert.overwrite != null,
                expressions.optional(insert.expr()),
                TokenValues.identifiers(insert.identifierList()),
                queries.query(insert.query()),
                position(insert));
    }

    Statement multiInsert(SqlParser.MultiInsertContext insert) {
        if (!insert.always.isEmpty() && Tokens.is(insert.reach, "FIRST")) {
            throw ErrorCode.SYNTAX_ERROR
                    .error("Syntax error: INSERT FIRST needs WHEN clauses")
                    .at(position(insert.reach));
        }
        Node always = new Node.Literal(true, SqlType.BOOLEAN, position(insert));
        List<Statement.Branch> branches = insert.always.isEmpty()
                ? insert.branch().stream()
                        .map(branch -> new Statement.Branch(expressions.visit(branch.expr()), targets(branch.into())))
                        .toList()
                : List.of(new Statement.Branch(always, targets(insert.always)));
        return new Statement.MultiInsert(
                insert.overwrite != null,
                Tokens.is(insert.reach, "FIRST"),
                branches,
                targets(insert.otherwise),
                queries.query(insert.query()),
                position(insert));
    }

    private List<Statement.Into> targets(List<SqlParser.IntoContext> targets) {
        return targets.stream()
                .map(into -> new Statement.Into(
                        expressions.objectName(into.objectName()),
                        TokenValues.identifiers(into.identifierList()),
                        expressions.list(into.exprs())))
                .toList();
    }

    Statement update(SqlParser.UpdateContext update) {
        return new Statement.Update(
                target(update.target()),
                settings(update.settings()),
                queries.tables().list(update.tables()),
                expressions.optional(update.expr()),
                position(update));
    }

    Statement delete(SqlParser.DeleteContext delete) {
        return new Statement.Delete(
                target(delete.target()),
                queries.tables().list(delete.tables()),
                expressions.optional(delete.expr()),
                position(delete));
    }

    Statement merge(SqlParser.MergeContext merge) {
        return new Statement.Merge(
                target(merge.target()),
                queries.tables().factor(merge.tableFactor()),
                expressions.visit(merge.expr()),
                merge.mergeClause().stream().map(this::clause).toList(),
                position(merge));
    }

    private MergeClause clause(SqlParser.MergeClauseContext clause) {
        MergeClause.Match match = clause.not == null
                ? MergeClause.Match.MATCHED
                : clause.source == null ? MergeClause.Match.NOT_MATCHED : MergeClause.Match.NOT_MATCHED_BY_SOURCE;
        MergeClause.Action action = MergeClause.Action.valueOf(TokenValues.upper(clause.action));
        if ((action == MergeClause.Action.INSERT) != (match == MergeClause.Match.NOT_MATCHED)
                || (clause.not == null && clause.source != null)) {
            throw ErrorCode.SYNTAX_ERROR
                    .error("Syntax error: this WHEN clause cannot " + action)
                    .at(position(clause.action));
        }
        return new MergeClause(
                match,
                expressions.optional(clause.expr()),
                action,
                clause.byName != null,
                settings(clause.settings()),
                TokenValues.identifiers(clause.identifierList()),
                expressions.list(clause.exprs()),
                position(clause));
    }

    private Statement.Target target(SqlParser.TargetContext target) {
        return new Statement.Target(
                expressions.objectName(target.objectName()),
                Optional.ofNullable(target.identifier()).map(TokenValues::identifier));
    }

    private List<Statement.Setting> settings(SqlParser.@Nullable SettingsContext settings) {
        return settings == null
                ? List.of()
                : settings.setting().stream()
                        .map(each -> new Statement.Setting(
                                new Node.ColumnName(TokenValues.name(each.name()), position(each)),
                                expressions.visit(each.expr())))
                        .toList();
    }
}
