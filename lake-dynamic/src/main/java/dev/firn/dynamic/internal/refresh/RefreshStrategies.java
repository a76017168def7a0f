package dev.firn.dynamic.internal.refresh;

import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.dynamic.internal.delta.CurrentTime;
import dev.firn.dynamic.internal.delta.Delta;
import dev.firn.dynamic.internal.delta.DeltaDerivation;
import dev.firn.dynamic.internal.delta.GroupFold;
import dev.firn.dynamic.internal.partition.AffectedPartitions;
import dev.firn.dynamic.internal.partition.LostSources;
import dev.firn.dynamic.internal.query.FrozenRegion;
import dev.firn.dynamic.internal.query.StoredGroups;
import dev.firn.dynamic.internal.refresh.StoredRows.Counts;
import dev.firn.engine.spi.scan.ChangedKeys;
import dev.firn.engine.spi.scan.VersionedSource;
import dev.firn.engine.spi.warehouse.Materialized;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.sql.spi.plan.Relation;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * The ways to bring a table's rows up to date: rebuilding them, writing the difference from a full run, or applying a
 * delta. A refresh writes by one of them.
 */
final class RefreshStrategies {
    /** A difference up to this many rows is always worth writing as such, which keeps the tables below incremental. */
    private static final long SMALL_DIFFERENCE = 100_000;

    private final Plan plan;
    private final Optional<StoredGroups> groups;
    private final FrozenRegion region;
    private final StoredRows stored;
    private final Workspace workspace;

    /**
     * What applying a delta did.
     *
     * @param change the rows that left and entered the table, under the plan's columns; a row may be on both sides
     */
    record Applied(Counts counts, Delta change) {
        static final Applied NOTHING = new Applied(Counts.NONE, Delta.NONE);
    }

    RefreshStrategies(
            Plan plan,
            Optional<StoredGroups> groups,
            FrozenRegion region,
            IcebergTable table,
            Transaction transaction,
            Workspace workspace) {
        this.region = region;
        this.plan = plan;
        this.groups = groups;
        this.workspace = workspace;
        this.stored = new StoredRows(
                table,
                groups.map(StoredGroups::hiddenColumns).orElse(List.of()),
                groups.map(each -> new StoredRows.Key(each.ordinals(each.keys()), each.isUnique())),
                region,
                transaction,
                workspace);
    }

    /** Shares a write with the same query under more filters, which stores its rows alike. */
    private RefreshStrategies(RefreshStrategies whole, Plan filtered) {
        this.region = whole.region;
        this.plan = filtered;
        this.groups = whole.groups.flatMap(unused -> StoredGroups.of(filtered, true));
        this.workspace = whole.workspace;
        this.stored = whole.stored;
    }

    StoredRows stored() {
        return stored;
    }

    private Plan allRows() {
        return allRows(plan, groups, region);
    }

    /** Returns the rows that a query gives outside a region, as a table stores them. */
    static Plan allRows(Plan plan, Optional<StoredGroups> groups, FrozenRegion region) {
        return region.outside(groups.map(each -> each.rows(each.operator())).orElse(plan));
    }

    /** Runs the query and replaces every row but the frozen ones, which are those of the backfill if there is one. */
    Counts rebuild(Optional<Plan> backfill) {
        return stored.overwrite(allRows(), backfill);
    }

    /**
     * Tells whether the stored rows are the query's at another time and other versions of its sources, but for the
     * rounding of floating-point sums.
     */
    boolean holdsRoundedResult(Map<String, Relation> sources, Instant time) {
        Plan then = Plans.transform(
                allRows(),
                each -> each instanceof Plan.Scan scan
                        ? scan.withRelation(
                                Objects.requireNonNull(sources.get(((VersionedSource) scan.relation()).objectId())))
                        : each.with(input -> input, expr -> CurrentTime.set(expr, time)));
        Materialized fresh = workspace.materialize(then);
        return stored.count(stored.addressed()) == fresh.rowCount()
                && stored.count(FloatRounding.matches(fresh.scan(), stored.values(stored.addressed())))
                        == fresh.rowCount();
    }

    /** Runs the query, and writes only its difference from the stored rows if that is small. */
    Counts recompute() {
        Materialized fresh = workspace.materialize(allRows());
        long most = region.isEmpty() ? Math.max(SMALL_DIFFERENCE, fresh.rowCount() / 2) : Long.MAX_VALUE;
        return (stored.isUnique() ? setDifference(fresh, most) : bagDifference(fresh, most))
                .orElseGet(() -> stored.overwrite(fresh.scan(), Optional.empty()));
    }

    /**
     * Writes the difference for a table in which no row repeats. It writes nothing if more than {@code most} rows would
     * be deleted.
     */
    private Optional<Counts> setDifference(Materialized fresh, long most) {
        Materialized removed = workspace.materialize(stored.absent(stored.addressed(), fresh.scan()));
        if (removed.rowCount() > most) {
            return Optional.empty();
        }
        Materialized added = workspace.materialize(stored.absent(fresh.scan(), stored.addressed()));
        // Another writer may have stored a row twice.
        return stored.count(stored.addressed()) - removed.rowCount() == fresh.rowCount() - added.rowCount()
                ? Optional.of(stored.change(removed, added.scan()))
                : bagDifference(fresh, most);
    }

    private Optional<Counts> bagDifference(Materialized fresh, long most) {
        Materialized removed = workspace.materialize(Plans.exceptAll(stored.values(stored.addressed()), fresh.scan()));
        if (removed.rowCount() > most) {
            return Optional.empty();
        }
        Plan added = workspace
                .materialize(Plans.exceptAll(fresh.scan(), stored.values(stored.addressed())))
                .scan();
        return Optional.of(
                removed.rowCount() == 0
                        ? stored.append(added)
                        : stored.change(stored.locate(removed.scan()).orElseThrow(), added));
    }

    /** Applies the sources' changes. It gives nothing, and writes nothing, if the stored rows cannot be the old result. */
    Optional<Applied> apply(DeltaDerivation derivation) {
        if (groups.isPresent()) {
            return applyToGroups(groups.get(), derivation);
        }
        Delta lazy = derivation.of(plan).map(region::outside);
        Delta delta = lazy.removed().isEmpty() ? lazy : derivation.settle(lazy);
        if (delta.removed().isEmpty()) {
            return Optional.of(delta.added()
                    .map(stored::append)
                    .filter(counts -> !counts.equals(Counts.NONE))
                    .map(counts -> new Applied(counts, delta))
                    .orElse(Applied.NOTHING));
        }
        Plan added = delta.added().orElseGet(() -> Plans.empty(plan.output()));
        return stored.locate(delta.removed().get()).map(removed -> new Applied(stored.change(removed, added), delta));
    }

    /** As the other, and replaces the rows that lost files can affect by the query over those files' partitions. */
    Optional<Applied> apply(DeltaDerivation derivation, LostSources lost) {
        if (!lost.affects(groups.map(StoredGroups::source).orElse(plan))) {
            return apply(derivation);
        }
        AffectedPartitions affected = new AffectedPartitions(plan, groups, lost);
        Materialized before = workspace.materialize(affected.among(stored.addressed()));
        Materialized after = workspace.materialize(new RefreshStrategies(this, affected.inside()).allRows());
        Delta replaced = new Delta(visible(after), visible(before));
        return new RefreshStrategies(this, affected.outside())
                .apply(derivation)
                .map(rest -> new Applied(
                        rest.counts().plus(stored.replace(before.scan(), after.scan())),
                        Delta.sum(List.of(rest.change(), replaced), plan.output())));
    }

    private Optional<Applied> applyToGroups(StoredGroups layout, DeltaDerivation derivation) {
        Delta input = derivation.of(layout.source());
        if (input.isEmpty()) {
            return Optional.of(Applied.NOTHING);
        }
        // A group whose row would be frozen is not stored, and neither is its state.
        Optional<? extends GroupFold> fold = layout.fold().filter(rule -> region.isEmpty() && rule.takes(input));
        Plan changed = fold.map(rule ->
                        Plans.as(workspace.materialize(rule.contribution(input)).scan(), rule.state()))
                .orElseGet(input::touched);
        ChangedKeys touched = ChangedKeys.of(Plans.select(changed, layout.keys()), workspace);
        if (touched.isEmpty()) {
            return Optional.of(Applied.NOTHING);
        }
        Plan all = stored.addressed();
        Materialized before =
                workspace.materialize(touched.restrict(all, StoredRows.pick(all, layout.ordinals(layout.keys()))));
        Plan old = before.scan();
        Plan regrouped = fold.map(rule -> layout.rows(rule.fold(
                        Plans.select(old, StoredRows.pick(old, layout.ordinals(rule.state()))), changed)))
                .orElseGet(() -> layout.rowsOf(derivation.lookup(layout.source(), layout.keys(), touched)));
        Materialized after = workspace.materialize(region.outside(regrouped));
        Plan fresh = after.scan();

        Column rowCount = fresh.output().get(plan.output().size());
        Expr impossible = new Expr.Comparison(Expr.Operator.LESS, rowCount.reference(), Exprs.of(0));
        if (fold.isPresent() && input.removed().isPresent() && stored.count(Plans.filter(fresh, impossible)) > 0) {
            return Optional.empty();
        }
        Counts counts = stored.replace(old, fresh);
        return Optional.of(
                counts.equals(Counts.NONE)
                        ? Applied.NOTHING
                        : new Applied(counts, new Delta(visible(after), visible(before))));
    }

    private Optional<Plan> visible(Materialized rows) {
        Plan all = rows.scan();
        List<Column> columns = plan.output();
        return rows.rowCount() == 0
                ? Optional.empty()
                : Optional.of(Plans.as(Plans.select(all, all.output().subList(0, columns.size())), columns));
    }
}
