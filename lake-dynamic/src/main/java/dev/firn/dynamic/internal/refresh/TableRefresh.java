package dev.firn.dynamic.internal.refresh;

import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.schema.Backfill;
import dev.firn.catalog.spi.table.FileChange;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.catalog.spi.upkeep.Pins;
import dev.firn.dml.spi.InlineUpkeep;
import dev.firn.dynamic.RefreshAction;
import dev.firn.dynamic.RefreshMode;
import dev.firn.dynamic.internal.cost.RefreshChooser;
import dev.firn.dynamic.internal.cost.StoredSizes;
import dev.firn.dynamic.internal.definition.DynamicTableDefinition;
import dev.firn.dynamic.internal.definition.Frontier;
import dev.firn.dynamic.internal.definition.KeptState;
import dev.firn.dynamic.internal.delta.DeltaDerivation;
import dev.firn.dynamic.internal.delta.Lookup;
import dev.firn.dynamic.internal.delta.PlanSizes;
import dev.firn.dynamic.internal.delta.SizeThreshold;
import dev.firn.dynamic.internal.partition.LostSources;
import dev.firn.dynamic.internal.query.BoundQuery;
import dev.firn.dynamic.internal.query.Fingerprint;
import dev.firn.dynamic.internal.query.FrozenRegion;
import dev.firn.dynamic.internal.query.StoredGroups;
import dev.firn.dynamic.internal.rows.FloatRounding;
import dev.firn.dynamic.internal.rows.RefreshStrategies;
import dev.firn.dynamic.internal.rows.StoredRows.Counts;
import dev.firn.dynamic.internal.state.StateCuts;
import dev.firn.dynamic.internal.state.StateTables;
import dev.firn.dynamic.internal.state.StatefulQuery;
import dev.firn.engine.spi.scan.VersionedSource;
import dev.firn.engine.spi.table.FileRewriter;
import dev.firn.engine.spi.table.TableSource;
import dev.firn.engine.spi.warehouse.ScanSize;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Relation;
import dev.firn.statement.spi.LakehouseParts;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stages one refresh of one table: its rows and its frontier, which commit together, and only if nobody else has
 * touched the table since it was read. So of two refreshes at once, one commits.
 */
final class TableRefresh {
    private static final Logger LOG = LoggerFactory.getLogger(TableRefresh.class);

    private final CatalogObject<DynamicTableDefinition> object;
    private final BoundQuery query;
    private final FrozenRegion region;
    private final Optional<Plan> backfill;
    private final Transaction transaction;
    private final Workspace workspace;
    private final RefreshWarehouses.Opened warehouses;
    private final SizeThreshold threshold;
    private final RefreshChooser chooser;
    private final String fingerprint;
    private final Map<String, Long> versions = new HashMap<>();

    private IcebergTable table;

    /** The sources that are known to have lost rows since the last refresh. */
    private final Set<String> shrunken = new HashSet<>();

    private RefreshStrategies maintenance;
    private RefreshWarehouses.Open used;

    /** Absent until the refresh sets out to compute rows. */
    private Optional<StatefulQuery> state = Optional.empty();

    /** The table after a refresh, the state tables that it wrote, what was done, and where. */
    record Done(IcebergTable table, List<IcebergTable> stateTables, RefreshOutcome outcome, WarehouseUsage placement) {}

    private record Work(RefreshAction action, Optional<String> reason, Counts counts) {}

    TableRefresh(
            CatalogObject<DynamicTableDefinition> object,
            IcebergTable table,
            BoundQuery query,
            FrozenRegion region,
            Optional<Plan> backfill,
            Transaction transaction,
            RefreshWarehouses.Opened warehouses,
            LakehouseParts engine) {
        this.threshold = SizeThreshold.of(engine);
        this.object = object;
        this.table = table;
        this.query = query;
        this.transaction = transaction;
        this.warehouses = warehouses;
        this.used = warehouses.refreshing();
        this.workspace = used.workspace();
        // The first rows are all computed, unless the frozen ones come from elsewhere.
        this.region = table.snapshot().isEmpty() && backfill.isEmpty() ? region.none() : region;
        this.backfill = backfill;
        this.maintenance =
                new RefreshStrategies(query.plan(), query.groups(), this.region, table, transaction, workspace);
        this.fingerprint = Fingerprint.of(query, table);
        query.sources().forEach((id, source) -> versions.put(id, source.version()));
        this.chooser = new RefreshChooser(
                object, fingerprint, transaction, engine.catalog().clock());
    }

    /** Stages the rows and the frontier. When forced, the whole query runs, whatever has changed. */
    Done stage(Instant dataTimestamp, boolean forced) {
        DynamicTableDefinition definition = object.definition();
        ScanSize readBefore = workspace.meter().total();
        Work work = definition
                .frontier()
                .map(last -> forced ? reconcile("A full refresh was asked for") : advance(last))
                .orElseGet(this::initialize);
        transaction.tables().requireUnmoved(table);
        Frontier frontier = new Frontier(dataTimestamp, fingerprint, versions, region.text(), VersionedSource.EMPTY)
                .withState(state.map(StatefulQuery::finish).orElseGet(this::lastState));
        Map<String, String> summary = frontier.summary();
        IcebergTable after = maintenance.stored().stage(summary);
        if (after.snapshot().isEmpty()) {
            // Time Travel tells a table without rows from one that was not initialized by its having a snapshot.
            after = transaction.tables().change(after, FileChange.nothing(summary));
        }
        // Rows that were not looked at stay unchecked, for the next refresh that builds on them.
        long checked = work.action() == RefreshAction.NO_DATA
                ? definition.frontier().orElseThrow().snapshot()
                : TableSource.of(after).version();
        transaction
                .objects()
                .update(object.withDefinition(definition
                        .withFrontier(frontier.withSnapshot(checked))
                        .withTimings(chooser.timings(
                                query, sizes(after, frontier.state().orElse(KeptState.NONE))))));
        movePins();
        Counts counts = work.counts();
        return new Done(
                after,
                state.map(StatefulQuery::written).orElse(List.of()),
                new RefreshOutcome(
                        work.action(),
                        work.reason(),
                        dataTimestamp,
                        counts.inserted(),
                        counts.updated(),
                        counts.deleted(),
                        chooser.choice(),
                        Optional.of(workspace.meter().total().minus(readBefore))),
                used.placement());
    }

    /** Keeps from expiry the snapshots that the next refresh starts from, and lets go of the last ones. */
    private void movePins() {
        Pins pins = Pins.of(transaction);
        object.definition().frontier().stream()
                .flatMap(last -> last.sources().keySet().stream())
                .filter(source -> !versions.containsKey(source))
                .forEach(source -> pins.release(object.id(), source));
        versions.forEach((source, version) -> pins.hold(new Pins.Pin(object.id(), source, version, Optional.empty())));
    }

    private Optional<String> fullReason() {
        return object.definition().fullReason().or(() -> query.obstacle().map(Object::toString));
    }

    private Work initialize() {
        Optional<String> full = fullReason();
        return new Work(
                full.isPresent() ? RefreshAction.FULL : RefreshAction.INCREMENTAL,
                full,
                building().rebuild(backfill));
    }

    private Work advance(Frontier last) {
        if (Fingerprint.matches(last.fingerprint(), fingerprint)) {
            return follow(last);
        } else if (Fingerprint.isOutdated(last.fingerprint())) {
            return upgrade(last);
        }
        return last.sources().keySet().equals(versions.keySet())
                ? reconcile("The query, or a view, function or column that it reads, has changed")
                : reinitialize("A table that the query reads was replaced");
    }

    /** Brings up to date rows that were the result of the same query at the last frontier. */
    private Work follow(Frontier last) {
        if (!region.covers(last, workspace.embedded())) {
            return reinitialize("Rows that were frozen may no longer be");
        } else if (last.sources().equals(versions) && query.dependsOnSourcesAlone()) {
            return new Work(RefreshAction.NO_DATA, Optional.empty(), Counts.NONE);
        } else if (!InlineUpkeep.isUntouchedSince(table, last.snapshot())
                && maintenance.stored().lostHiddenColumns()) {
            return reinitialize("A rewrite of the table's files lost the state that it keeps in them");
        }
        return fullReason().map(this::recompute).orElseGet(() -> incrementally(last));
    }

    private Work incrementally(Frontier last) {
        Map<String, DeltaDerivation.SourceChange> changes = new HashMap<>();
        LostSources lost = new LostSources(workspace);
        for (VersionedSource source : query.sources().values()) {
            long since = last.sources().getOrDefault(source.objectId(), VersionedSource.EMPTY);
            Optional<Relation> before = source.at(since);
            if (before.isEmpty()) {
                return reinitialize("The snapshot of " + source.name() + " that was last read is gone");
            }
            Optional<DeltaDerivation.SourceChange> change = changeSince(source, since)
                    .map(rows -> new DeltaDerivation.SourceChange(before.get(), rows))
                    .or(() -> lost.add(source, since));
            if (change.isEmpty()) {
                return recompute("The rows that left " + source.name() + " can no longer be read");
            }
            changes.put(source.objectId(), change.get());
            change.get().changes().removed().ifPresent(rows -> shrunken.add(source.objectId()));
        }
        DeltaDerivation derivation = new DeltaDerivation(changes, last.dataTimestamp(), lookup());
        if (!chooser.follows(query, sizes(table, lastState()), derivation)) {
            return object.definition().mode() == RefreshMode.ADAPTIVE
                    ? reinitialize(chooser.reason())
                    : whole(over(stateful(lastState()).rebuild()));
        }
        if (!lost.isEmpty()) {
            chooser.exceedsEstimate();
        }
        return lost.attempt(() -> apply(derivation, lost), reason -> Optional.of(recompute(reason)))
                .orElseGet(() -> {
                    String reason = "Rows that should have been in the table were not. Unless another writer changed"
                            + " it, this is a bug in Firn";
                    LOG.warn("{}: {}", object, reason);
                    return reinitialize(reason);
                });
    }

    private Optional<Work> apply(DeltaDerivation derivation, LostSources lost) {
        try {
            StateCuts.Cut cut = stateful(lastState()).advance(derivation, lost);
            if (chooser.followsAboveState(cut.plan(), cut.groups(), table, derivation)) {
                return over(cut).apply(derivation, lost).map(applied -> incremental(applied.counts()));
            }
            PlanSizes sizes = derivation.lookup().sizes();
            Plan above = cut.groups().map(StoredGroups::source).orElseGet(cut::plan);
            boolean readsLittle = sizes.isReduction(sizes.rowsRead(above), sizes.rowsRead(query.plan()));
            return Optional.of(
                    readsLittle && chooser.writesDifference()
                            ? incremental(over(cut).recompute())
                            : whole(over(cut)));
        } catch (StatefulQuery.Inconsistent e) {
            return Optional.empty();
        }
    }

    private static Work incremental(Counts counts) {
        return new Work(RefreshAction.INCREMENTAL, Optional.empty(), counts);
    }

    /** Runs the query because that costs less. Replacing the rows would write the frozen ones again too. */
    private Work whole(RefreshStrategies rows) {
        return new Work(
                object.definition().mode() == RefreshMode.ADAPTIVE ? RefreshAction.REINITIALIZE : RefreshAction.FULL,
                Optional.of(chooser.reason()),
                chooser.writesDifference() || !region.isEmpty() ? rows.recompute() : rows.rebuild(Optional.empty()));
    }

    private Work recompute(String reason) {
        return new Work(
                RefreshAction.FULL,
                Optional.of(reason),
                over(stateful(lastState()).rebuild()).recompute());
    }

    private Work reinitialize(String reason) {
        return new Work(
                RefreshAction.REINITIALIZE, Optional.of(reason), building().rebuild(Optional.empty()));
    }

    /**
     * Refreshes rows that another version of Firn computed. Where a new run could round otherwise, the rows are checked
     * against the sources that they were computed from, and kept if they are right.
     */
    private Work upgrade(Frontier last) {
        String reason = "The rows were computed by another version of Firn";
        boolean right = FloatRounding.affects(query)
                && (query.isIncremental() || query.dependsOnSourcesAlone())
                && sourcesAt(last)
                        .filter(then -> maintenance.adopt(then, last.dataTimestamp(), canKeepFiles()))
                        .isPresent();
        if (!right) {
            return reconcile(reason);
        }
        transaction.tables().requireUnmoved(table);
        table = maintenance.stored().stage(last.summary());
        over(new StateCuts.Cut(query.plan(), query.groups()));
        return new Work(
                RefreshAction.REINITIALIZE, Optional.of(reason), follow(last).counts());
    }

    /** Returns the sources as a refresh read them, if all their rows of then can still be read. */
    private Optional<Map<String, Relation>> sourcesAt(Frontier last) {
        Map<String, Relation> found = new HashMap<>();
        query.sources()
                .forEach((id, source) -> Optional.ofNullable(last.sources().get(id))
                        .flatMap(since -> source.at(since)
                                .filter(then -> changeSince(source, since).isPresent()))
                        .ifPresent(then -> found.put(id, then)));
        return Optional.of(found).filter(all -> all.size() == versions.size());
    }

    private Optional<VersionedSource.Changes> changeSince(VersionedSource source, long since) {
        return since == source.version()
                ? Optional.of(VersionedSource.Changes.NONE)
                : source.changesSince(since, workspace.embedded());
    }

    /** Reinitialises rows of which most may be right, and so writes only the difference if it can. */
    private Work reconcile(String reason) {
        return canKeepFiles()
                ? new Work(
                        RefreshAction.REINITIALIZE,
                        Optional.of(reason),
                        building().recompute())
                : reinitialize(reason);
    }

    /**
     * Tells whether the table's data files can stay. They cannot if another query has left state of other types in the
     * hidden columns, or if a column has moved to a new field, which other engines would read as NULL.
     */
    private boolean canKeepFiles() {
        return !Backfill.isPending(table.metadata())
                && new FileRewriter(table, workspace.embedded())
                        .agreesWith(
                                query.groups().map(StoredGroups::hiddenColumns).orElse(List.of()));
    }

    /** Switches to the initialization warehouse. That is safe because the refresh has written nothing yet. */
    private RefreshStrategies building() {
        used = warehouses.building();
        return over(stateful(KeptState.NONE).rebuild());
    }

    /** Returns the state that the last refresh left, if it ran the same query. */
    private KeptState lastState() {
        return object.definition()
                .frontier()
                .filter(last -> last.fingerprint().equals(fingerprint))
                .flatMap(Frontier::state)
                .orElse(KeptState.NONE);
    }

    private StoredSizes sizes(IcebergTable rows, KeptState kept) {
        return new StateCuts(query, !region.isEmpty(), new PlanSizes(threshold))
                .sizes(rows, kept, new StateTables(table, transaction));
    }

    private StatefulQuery stateful(KeptState last) {
        state = Optional.of(new StatefulQuery(
                query, region, last, shrunken, new StateTables(table, transaction), transaction, lookup()));
        return state.get();
    }

    private Lookup lookup() {
        return new Lookup(new PlanSizes(threshold), used.workspace());
    }

    private RefreshStrategies over(StateCuts.Cut cut) {
        maintenance = new RefreshStrategies(cut.plan(), cut.groups(), region, table, transaction, used.workspace());
        return maintenance;
    }
}
