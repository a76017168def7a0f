package dev.firn.dml.internal.write;

import dev.firn.dml.spi.table.TargetTable;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.syntax.MergeClause.Action;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.session.SessionParameter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** UPDATE. */
public final class Update {
    private Update() {}

    public static Result execute(Statement.Update update, StatementContext context) {
        TargetTable target = TargetTable.named(update.target().table(), context).withLineage();
        SelectedRows selection =
                new SelectedRows(target, update.target().alias(), update.from(), update.where(), context);
        List<Expr> values = new ClauseBinder(target, context)
                .updated(update.settings(), update.target().alias(), selection.scope());

        return target.unlessDryRun(() ->
                result(new RowChanges(target, selection.rows(values), RowChanges.code(Action.UPDATE), values, context)
                        .apply(SessionParameter.ERROR_ON_NONDETERMINISTIC_UPDATE, update.position())));
    }

    private static Result result(RowChanges.Applied applied) {
        Map<String, Long> counts = new LinkedHashMap<>();
        counts.put(RowCounts.UPDATED, applied.rows(Action.UPDATE));
        counts.put(RowCounts.MULTI_JOINED, applied.contested());
        return Result.counts(counts, applied.rows(Action.UPDATE));
    }
}
