package dev.firn.dynamic.internal.rows;

import dev.firn.api.SqlType;
import dev.firn.api.spi.Lists;
import dev.firn.dynamic.internal.delta.Delta;
import dev.firn.dynamic.internal.delta.NetChange;
import dev.firn.dynamic.internal.rows.RefreshStrategies.Applied;
import dev.firn.dynamic.internal.rows.StoredRows.Counts;
import dev.firn.engine.spi.warehouse.Materialized;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.builtin.Functions;
import dev.firn.sql.spi.builtin.Operations;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What must be deleted and added to turn some stored rows into others. A row that is in both stays. */
final class RowDifference {
    private final StoredRows stored;
    private final Plan old;
    private final Workspace workspace;

    /** Each row whose number of copies changes: its values, an address, its old number of copies, and the change. */
    private final Plan rows;

    private final Column copies;
    private final Column weight;
    private final Tally tally;

    /**
     * The size of a difference.
     *
     * @param mostCopies the most stored copies of a row that loses any
     * @param mostAdded the most copies that a row gains
     */
    private record Tally(long removed, long added, long updated, long mostCopies, long mostAdded) {}

    /** Compares stored rows, which come with their addresses, with fresh ones. The latter are computed once. */
    RowDifference(StoredRows stored, Plan old, Plan fresh, Workspace workspace) {
        Materialized changed = workspace.materialize(compared(old, fresh));
        this.stored = stored;
        this.old = old;
        this.workspace = workspace;
        this.rows = changed.scan();
        this.copies = rows.output().get(old.output().size());
        this.weight = rows.output().get(old.output().size() + 1);
        this.tally = changed.rowCount() == 0 ? new Tally(0, 0, 0, 0, 0) : tally();
    }

    private static Plan compared(Plan old, Plan fresh) {
        int width = fresh.output().size();
        List<Assignment> noAddress = old.output().subList(width, width + 2).stream()
                .map(column -> Assignment.of(column.name(), Exprs.nullOf(column.type())))
                .toList();
        Plan both = Plans.unionAll(List.of(old, Plans.extend(fresh, noAddress)));
        Expr file = both.output().get(width).reference();
        Assignment before = aggregate("COUNT", file);
        Assignment all = aggregate("COUNT");
        Plan.Aggregate counted = new Plan.Aggregate(
                both,
                both.output().subList(0, width),
                List.of(
                        aggregate("MAX", file),
                        aggregate("MAX", both.output().get(width + 1).reference()),
                        before,
                        all));
        Expr copies = before.column().reference();
        Expr gain = Functions.call("-", Functions.call("-", all.column().reference(), copies), copies);
        Assignment weight = Assignment.of("WEIGHT", Functions.cast(gain, SqlType.BIGINT));
        return Plans.select(
                Plans.filter(Plans.extend(counted, List.of(weight)), is(weight.column(), Expr.Operator.NOT_EQUAL, 0)),
                Lists.append(counted.output().subList(0, width + 3), weight.column()));
    }

    private static Assignment aggregate(String function, Expr... arguments) {
        return Assignment.of(function, Functions.call(function, arguments));
    }

    private static Expr is(Column column, Expr.Operator operator, long value) {
        return new Expr.Comparison(operator, column.reference(), Exprs.of(value));
    }

    private Tally tally() {
        Expr loses = is(weight, Expr.Operator.LESS, 0);
        List<Expr> measures = new ArrayList<>(List.of(
                StoredRows.over(loses, "SUM", weight.reference()),
                StoredRows.over(new Expr.Not(loses), "SUM", weight.reference()),
                StoredRows.over(loses, "MAX", copies.reference()),
                Functions.call("MAX", weight.reference())));
        Optional<List<Column>> key = stored.uniqueKey(rows);
        Plan measured = rows;
        if (key.isPresent()) {
            Expr.Aggregate gains = StoredRows.over(new Expr.Not(loses), "COUNT");
            Assignment successors =
                    Assignment.of("SUCCESSORS", new Expr.Window(gains, Exprs.references(key.get()), List.of()));
            measured = new Plan.Window(rows, List.of(successors));
            measures.add(StoredRows.over(Exprs.and(loses, is(successors.column(), Expr.Operator.GREATER, 0)), "COUNT"));
        }
        long[] found = stored.measure(measured, measures);
        return new Tally(-found[0], found[1], key.isPresent() ? Math.min(found[4], found[1]) : 0, found[2], found[3]);
    }

    long removedRows() {
        return tally.removed();
    }

    /** Writes the difference. The change that it reports has the hidden columns too. */
    Applied write() {
        Optional<Plan> removed = tally.removed() == 0 ? Optional.empty() : Optional.of(removed());
        Optional<Plan> added = tally.added() == 0 ? Optional.empty() : Optional.of(added());
        removed.ifPresent(stored::delete);
        added.ifPresent(stored::append);
        return new Applied(
                Counts.of(tally.removed(), tally.added(), tally.updated()),
                new Delta(added, removed.map(stored::values)));
    }

    private Plan removed() {
        Plan losing = Plans.filter(rows, is(weight, Expr.Operator.LESS, 0));
        if (tally.mostCopies() == 1) {
            return Plans.select(losing, rows.output().subList(0, old.output().size()));
        }
        Assignment wanted = Assignment.of("COPIES", Functions.call("UNARY -", weight.reference()));
        List<Column> values = stored.values(rows).output();
        Plan counted = Plans.select(Plans.extend(losing, List.of(wanted)), Lists.append(values, wanted.column()));
        return workspace
                .materialize(RowSearch.copies(old, stored.values(old).output(), counted, Operations.rowNumber()))
                .scan();
    }

    private Plan added() {
        Plan gaining = Plans.filter(rows, is(weight, Expr.Operator.GREATER, 0));
        return stored.values(tally.mostAdded() == 1 ? gaining : NetChange.copies(gaining, tally.mostAdded()));
    }
}
