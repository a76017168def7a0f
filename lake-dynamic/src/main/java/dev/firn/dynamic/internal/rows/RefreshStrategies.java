package dev.firn.dynamic.internal.rows;

import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.dynamic.internal.delta.CurrentTime;
import dev.firn.dynamic.internal.delta.Delta;
import dev.firn.dynamic.internal.delta.DeltaDerivation;
import dev.firn.dynamic.internal.delta.DeltaRule;
import dev.firn.dynamic.internal.partition.AffectedPartitions;
import dev.firn.dynamic.internal.partition.LostSources;
import dev.firn.dynamic.internal.query.FrozenRegion;
import dev.firn.dynamic.internal.query.StoredGroups;
import dev.firn.dynamic.internal.rows.StoredRows.Counts;
import dev.firn.engine.spi.scan.VersionedSource;
import dev.firn.engine.spi.table.TableSource;
import dev.firn.engine.spi.warehouse.Materialized;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.sql.spi.plan.Relation;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * The ways to bring a table's rows up to date: rebuilding them, writing the difference from a full run, or applying a
 * delta. A refresh writes by one of them.
 */
public final class RefreshStrategies {
    /** A difference up to this many rows is always worth writing as such, which keeps the tables below incremental. */
    private static final long SMALL_DIFFERENCE = 100_000;

    private final Plan plan;
    private final Optional<StoredGroups> groups;
    private final FrozenRegion region;
    private final StoredRows stored;
    private final long storedRows;
    private final Workspace workspace;

    /**
     * What applying a delta did.
     *
     * @param change the rows that left and entered the table, under the plan's columns; a row may be on both sides
     */
    public record Applied(Counts counts, Delta change) {
        static final Applied NOTHING = new Applied(Counts.NONE, Delta.NONE);
    }

    public RefreshStrategies(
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
        this.storedRows = TableSource.of(table).estimatedRows().orElse(0);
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
        this.storedRows = whole.storedRows;
    }

    public StoredRows stored() {
        return stored;
    }

    private Plan allRows() {
        return allRows(plan, groups, region);
    }

    /** Returns the rows that a query gives outside a region, as a table stores them. */
    public static Plan allRows(Plan plan, Optional<StoredGroups> groups, FrozenRegion region) {
        return region.outside(groups.map(each -> each.rows(each.operator())).orElse(plan));
    }

    /** Runs the query and replaces every row but the frozen ones, which are those of the backfill if there is one. */
    public Counts rebuild(Optional<Plan> backfill) {
        return stored.overwrite(allRows(), backfill);
    }

    /**
     * Tells whether the stored rows are the query's at another time and other versions of its sources, but for the
     * rounding of floating-point sums. If they are, but their hidden columns are not, it writes them again with the same
     * visible values.
     *
     * @param readable whether the files' hidden columns have the present layout's types
     */
    public boolean adopt(Map<String, Relation> sources, Instant time, boolean readable) {
        Plan then = Plans.transform(
                allRows(),
                each -> each instanceof Plan.Scan scan
                        ? scan.withRelation(
                                Objects.requireNonNull(sources.get(((VersionedSource) scan.relation()).objectId())))
                        : each.with(input -> input, expr -> CurrentTime.set(expr, time)));
        Materialized fresh = workspace.materialize(then);
        if (workspace.count(stored.addressed()) != fresh.rowCount()) {
            return false;
        } else if (readable
                && workspace.count(FloatRounding.matches(fresh.scan(), stored.values(stored.addressed())))
                        == fresh.rowCount()) {
            return true;
        }
        Materialized kept =
                workspace.materialize(FloatRounding.matches(fresh.scan(), Plans.renamed(visible(stored.addressed()))));
        if (kept.rowCount() == fresh.rowCount()) {
            stored.overwrite(kept.scan(), Optional.empty());
        }
        return kept.rowCount() == fresh.rowCount();
    }

    /** Runs the query, and writes only its difference from the stored rows if that is small. */
    public Counts recompute() {
        if (storedRows > 2 * SMALL_DIFFERENCE && workspace.steps().isEmpty()) {
            return recomputeLarge();
        }
        Materialized fresh = workspace.materialize(allRows());
        long most = region.isEmpty() ? Math.max(SMALL_DIFFERENCE, fresh.rowCount() / 2) : Long.MAX_VALUE;
        RowDifference difference = new RowDifference(stored, stored.addressed(), fresh.scan(), workspace);
        return difference.removedRows() > most
                ? stored.overwrite(fresh.scan(), Optional.empty())
                : difference.write().counts();
    }

    /** A difference of over a fiftieth of a large table takes much longer to find than the table takes to write. */
    private Counts recomputeLarge() {
        Plan rows = allRows();
        int width = rows.output().size();
        Materialized computed = workspace.materialize(ChangedBuckets.hashed(rows, width));
        Plan fresh = computed.scan();
        Plan old = ChangedBuckets.hashed(stored.addressed(), width);
        ChangedBuckets changed = new ChangedBuckets(old, fresh, computed.rowCount(), workspace);
        if (changed.isEmpty()) {
            return Counts.NONE;
        }
        // An updated row both came and went.
        return region.isEmpty() && changed.changedRows() / 2 > Math.max(SMALL_DIFFERENCE, computed.rowCount() / 50)
                ? stored.overwrite(stored.values(fresh), Optional.empty())
                : new RowDifference(stored, changed.within(old), changed.within(fresh), workspace)
                        .write()
                        .counts();
    }

    /** Applies the sources' changes. It gives nothing, and writes nothing, if the stored rows cannot be the old result. */
    public Optional<Applied> apply(DeltaDerivation derivation) {
        Optional<Applied> applied = groups.isPresent()
                ? new GroupRefresh(groups.get(), stored, region, derivation, workspace).apply()
                : applyToRows(derivation);
        return applied.map(done -> done.counts().equals(Counts.NONE)
                ? Applied.NOTHING
                : new Applied(done.counts(), done.change().map(this::visible)));
    }

    /** As the other, and replaces the rows that lost files can affect by the query over those files' partitions. */
    public Optional<Applied> apply(DeltaDerivation derivation, LostSources lost) {
        if (!lost.affects(groups.map(StoredGroups::source).orElse(plan))) {
            return apply(derivation);
        }
        AffectedPartitions affected = new AffectedPartitions(plan, groups, lost);
        Plan fresh = new RefreshStrategies(this, affected.inside()).allRows();
        return new RefreshStrategies(this, affected.outside()).apply(derivation).map(rest -> {
            Applied replaced = new RowDifference(stored, affected.among(stored.addressed()), fresh, workspace).write();
            return new Applied(
                    rest.counts().plus(replaced.counts()),
                    Delta.sum(List.of(rest.change(), replaced.change().map(this::visible)), plan.output()));
        });
    }

    private Optional<Applied> applyToRows(DeltaDerivation derivation) {
        if (endsInLimit(plan)) {
            // The stored rows are the old result, which the rule would compute again.
            return Optional.of(
                    derivation.mayHaveChanged(plan)
                            ? new RowDifference(stored, stored.addressed(), allRows(), workspace).write()
                            : Applied.NOTHING);
        }
        List<Plan> operators = new ArrayList<>();
        Plans.walk(plan, operators::add);
        // Asking for the settled change at once spares cancelling the source's rows first.
        boolean removes = operators.stream()
                .anyMatch(each -> each instanceof Plan.Scan scan
                        && derivation.scan(scan).removed().isPresent());
        Delta whole = removes ? derivation.settled(plan) : derivation.of(plan);
        Delta lazy = region.isEmpty() ? whole : whole.mapTogether(region::outside);
        Delta delta = lazy.removed().isEmpty() ? lazy : derivation.settle(lazy);
        long deleted = 0;
        if (delta.removed().isPresent()) {
            Optional<Materialized> found = RowSearch.locate(delta.removed().get(), stored, workspace);
            if (found.isEmpty()) {
                return Optional.empty();
            }
            stored.delete(found.get().scan());
            deleted = found.get().rowCount();
        }
        long inserted = delta.added().map(stored::append).orElse(Counts.NONE).inserted();
        return Optional.of(new Applied(new Counts(inserted, 0, deleted), delta));
    }

    private static boolean endsInLimit(Plan plan) {
        DeltaRule rule = DeltaRule.of(plan);
        return rule == DeltaRule.FIRST_ROWS
                || (rule == DeltaRule.ROW_WISE && endsInLimit(plan.inputs().get(0)));
    }

    private Plan visible(Plan rows) {
        List<Column> columns = plan.output();
        return Plans.as(Plans.select(rows, rows.output().subList(0, columns.size())), columns);
    }
}
