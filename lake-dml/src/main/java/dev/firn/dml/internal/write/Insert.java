package dev.firn.dml.internal.write;

import dev.firn.api.ErrorCode;
import dev.firn.dml.spi.table.TargetTable;
import dev.firn.engine.spi.table.TableWriter;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.resolve.Scope;
import dev.firn.sql.spi.syntax.Query;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import java.util.List;
import java.util.Optional;

/** INSERT and INSERT OVERWRITE. */
public final class Insert {
    private Insert() {}

    public static Result execute(Statement.Insert insert, StatementContext context) {
        if (insert.deleting().isPresent() && !insert.overwrite()) {
            throw ErrorCode.INVALID_STATEMENT
                    .error("DELETING WHERE needs INSERT OVERWRITE")
                    .at(insert.deleting().get().position());
        }
        TargetTable target = TargetTable.named(insert.table(), context);
        Plan rows = rows(insert, target, context);
        Optional<Expr> deleting = insert.deleting()
                .map(node ->
                        context.binder().condition(node, new ClauseBinder(target, context).scope(Optional.empty())));

        TableWriter writer = insert.source() instanceof Query.Values ? target.writer() : target.writerOnWarehouse();
        return target.unlessDryRun(() -> write(rows, deleting, insert.overwrite(), target, writer));
    }

    private static Result write(
            Plan rows, Optional<Expr> deleting, boolean overwrite, TargetTable target, TableWriter writer) {
        long inserted = writer.insert(rows);
        if (deleting.isPresent()) {
            target.decidedBy(rows);
            target.deleteWhere(deleting.get(), writer);
        } else if (overwrite) {
            writer.deleteAll();
        }
        writer.stage();
        return RowCounts.of(RowCounts.INSERTED, inserted);
    }

    private static Plan rows(Statement.Insert insert, TargetTable target, StatementContext context) {
        List<Integer> ordinals = target.ordinals(insert.columns());
        if (insert.source() instanceof Query.Values values) {
            ClauseBinder clauses = new ClauseBinder(target, context);
            // Each value goes straight to its column's type, whatever the other rows hold.
            return new Plan.Values(
                    target.values().stream().map(Column::copy).toList(),
                    values.rows().stream()
                            .map(row -> clauses.inserted(ordinals, row, Scope.EMPTY, values.position()))
                            .toList());
        }
        return target.complete(
                context.binder().query(insert.source()),
                ordinals,
                insert.source().position());
    }
}
