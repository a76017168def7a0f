package dev.firn.dml.internal.write;

import dev.firn.catalog.spi.ancestry.LoadedFiles;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.dml.spi.table.TargetTable;
import dev.firn.engine.spi.table.TableWriter;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import java.util.List;

/** DELETE and TRUNCATE. */
public final class Delete {
    private Delete() {}

    public static Result execute(Statement.Delete delete, StatementContext context) {
        TargetTable target = TargetTable.named(delete.target().table(), context);
        SelectedRows selection =
                new SelectedRows(target, delete.target().alias(), delete.using(), delete.where(), context);
        return target.unlessDryRun(
                () -> delete(target, selection, !delete.using().isEmpty()));
    }

    private static Result delete(TargetTable target, SelectedRows selection, boolean joins) {
        TableWriter writer = target.writer();
        long deleted;
        if (!joins) {
            deleted = target.deleteWhere(selection.condition(), writer);
        } else {
            Plan rows = selection.rows(List.of());
            target.decidedBy(rows);
            deleted = writer.delete(Plans.select(rows, target.address()));
        }
        writer.stage();
        return RowCounts.of(RowCounts.DELETED, deleted);
    }

    public static Result truncate(Statement.OnObject truncate, StatementContext context) {
        if (truncate.ifExists() && context.findAny(Kinds.TABLE, truncate.name()).isEmpty()) {
            return Result.done();
        }
        TargetTable target = TargetTable.named(truncate.name(), context);
        return target.unlessDryRun(() -> {
            TableWriter writer = target.writer();
            writer.deleteAll();
            LoadedFiles.of(context.transaction()).clear(writer.stage());
            return Result.done();
        });
    }
}
