package dev.firn.dynamic.internal.rows;

import dev.firn.dynamic.internal.delta.Delta;
import dev.firn.dynamic.internal.delta.DeltaDerivation;
import dev.firn.dynamic.internal.fold.AggregateFold;
import dev.firn.dynamic.internal.fold.GroupFold;
import dev.firn.dynamic.internal.fold.WindowFold;
import dev.firn.dynamic.internal.query.FrozenRegion;
import dev.firn.dynamic.internal.query.StoredGroups;
import dev.firn.dynamic.internal.rows.RefreshStrategies.Applied;
import dev.firn.dynamic.internal.rows.StoredRows.Counts;
import dev.firn.engine.spi.scan.ChangedKeys;
import dev.firn.engine.spi.warehouse.Materialized;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.builtin.Functions;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * Applies a change to a table that stores groups or partitions. The touched ones are folded where the layout has a fold,
 * and computed again from the source where it has none or leaves them in doubt. What it reports has the hidden columns too.
 */
final class GroupRefresh {
    /** A value that is common enough to be removed often is all but sure to be among this many rows. */
    private static final long SAMPLED_ROWS = 100_000;

    private final StoredGroups layout;
    private final StoredRows stored;
    private final FrozenRegion region;
    private final DeltaDerivation derivation;
    private final Workspace workspace;

    GroupRefresh(
            StoredGroups layout,
            StoredRows stored,
            FrozenRegion region,
            DeltaDerivation derivation,
            Workspace workspace) {
        this.layout = layout;
        this.stored = stored;
        this.region = region;
        this.derivation = derivation;
        this.workspace = workspace;
    }

    /** Gives nothing, and writes nothing, if the stored rows cannot be the old result. */
    Optional<Applied> apply() {
        // A group whose row would be frozen is not stored, and neither is its state.
        GroupFold fold = layout.fold().filter(rule -> region.isEmpty()).orElse(null);
        if (fold instanceof WindowFold window) {
            return Optional.of(foldWindow(window, derivation.settled(layout.source())));
        }
        Delta change = fold instanceof AggregateFold totals && totals.cancels()
                ? derivation.uncancelled(layout.source())
                : derivation.of(layout.source());
        if (change.isEmpty()) {
            return Optional.of(Applied.NOTHING);
        }
        return fold instanceof AggregateFold totals ? foldTotals(totals, change) : Optional.of(regroup(change));
    }

    private ChangedKeys keysOf(Plan rows) {
        return ChangedKeys.of(Plans.select(rows, layout.keys()), workspace);
    }

    /** Returns the stored rows of some groups, with their addresses. */
    private Plan storedRows(ChangedKeys groups) {
        Plan all = stored.addressed();
        return groups.restrict(all, StoredRows.pick(all, layout.ordinals(layout.keys())));
    }

    private Plan sourceRows(ChangedKeys groups) {
        return derivation.lookup(layout.source(), layout.keys(), groups);
    }

    private Applied replace(Plan old, Plan fresh) {
        return new RowDifference(stored, old, fresh, workspace).write();
    }

    private Applied regroup(Delta change) {
        ChangedKeys touched = keysOf(change.touched());
        return touched.isEmpty()
                ? Applied.NOTHING
                : replace(storedRows(touched), region.outside(layout.rowsOf(sourceRows(touched))));
    }

    private Applied foldWindow(WindowFold fold, Delta change) {
        if (change.isEmpty()) {
            return Applied.NOTHING;
        }
        Plan old = workspace.materialize(storedRows(keysOf(change.touched()))).scan();
        Plan state = Plans.as(Plans.selectAt(old, layout.ordinals(fold.state())), fold.state());
        Plan input = fold.input(state, change);
        Optional<Plan> doubtful = change.removed()
                .map(rows -> workspace.materialize(fold.doubtful(state, rows)))
                .filter(rows -> rows.rowCount() > 0)
                .map(rows -> Plans.as(rows.scan(), fold.state()));
        if (doubtful.isPresent()) {
            ChangedKeys keys = keysOf(doubtful.get());
            Plan others = keys.rows();
            Plan sure =
                    new Plan.Join(Plan.JoinKind.ANTI, input, others, ChangedKeys.same(layout.keys(), others.output()));
            input = Plans.unionAll(List.of(sure, sourceRows(keys)), fold.state());
        }
        return replace(old, layout.rowsOf(input));
    }

    private Optional<Applied> foldTotals(AggregateFold fold, Delta change) {
        AggregateFold.Contribution lazy = fold.contribution(change);
        Materialized computed = workspace.materialize(lazy.rows());
        if (computed.rowCount() == 0) {
            return Optional.of(Applied.NOTHING);
        }
        AggregateFold.Contribution contribution = lazy.from(computed.scan());
        Plan old = stored.isSmall() ? stored.addressed() : storedRows(keysOf(contribution.rows()));
        List<Column> state = StoredRows.pick(old, layout.ordinals(fold.state()));
        Folded groups = new Folded(fold, fold.fold(old, state, contribution, Optional.empty()));
        if (fold.takesSample() && groups.doubtfulRows > 4 * SAMPLED_ROWS) {
            Plan sample = new Plan.Sort(layout.source(), List.of(), OptionalLong.of(SAMPLED_ROWS), 0);
            groups = new Folded(fold, fold.fold(old, state, contribution, Optional.of(sample)));
        }
        return groups.isImpossible ? Optional.empty() : Optional.of(groups.write());
    }

    /** The groups that a fold changes, computed and counted. */
    private final class Folded {
        private final Plan old;
        private final Plan sure;
        private final Plan doubtful;
        private final Counts counts;
        private final long doubtfulRows;
        private final boolean isImpossible;

        Folded(AggregateFold fold, Plan folded) {
            List<Column> columns = folded.output();
            List<Column> addressed =
                    columns.subList(0, columns.size() - fold.state().size() - 1);
            Plan groups = Materialized.once(folded, workspace);
            Expr rows = fold.rowCount().reference();
            Expr was = Exprs.isNotNull(addressed.get(addressed.size() - 1).reference());
            Expr is = layout.keys().isEmpty()
                    ? Exprs.TRUE
                    : new Expr.Comparison(Expr.Operator.GREATER, rows, Exprs.of(0));
            Expr inDoubt = columns.get(columns.size() - 1).reference();
            long[] found = stored.measure(
                    groups,
                    List.of(
                            StoredRows.over(was, "COUNT"),
                            StoredRows.over(is, "COUNT"),
                            StoredRows.over(Exprs.and(was, is), "COUNT"),
                            StoredRows.over(inDoubt, "SUM", rows),
                            Functions.call("MIN", rows)));
            this.old = Plans.select(Plans.filter(groups, was), addressed);
            this.sure = Plans.select(Plans.filter(groups, Exprs.and(is, new Expr.Not(inDoubt))), fold.state());
            this.doubtful = Plans.filter(groups, inDoubt);
            this.counts = Counts.of(found[0], found[1], found[2]);
            this.doubtfulRows = found[3];
            this.isImpossible = found[4] < 0;
        }

        Applied write() {
            if (doubtfulRows > 0) {
                return replace(
                        old, Plans.unionAll(List.of(layout.rows(sure), layout.rowsOf(sourceRows(keysOf(doubtful))))));
            }
            Optional<Plan> removed = Optional.of(old).filter(rows -> counts.deleted() + counts.updated() > 0);
            Optional<Plan> added =
                    Optional.of(layout.rows(sure)).filter(rows -> counts.inserted() + counts.updated() > 0);
            removed.ifPresent(stored::delete);
            added.ifPresent(stored::append);
            return new Applied(counts, new Delta(added, removed.map(stored::values)));
        }
    }
}
