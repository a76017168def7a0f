package dev.firn.catalog.spi.table;

import dev.firn.api.ErrorCode;
import dev.firn.catalog.spi.history.HistoryPoint;
import dev.firn.catalog.spi.metastore.Change;
import dev.firn.catalog.spi.metastore.Metastore;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Retention;
import dev.firn.catalog.spi.object.UncheckedObjects;
import dev.firn.catalog.spi.staging.Staging;
import dev.firn.catalog.spi.staging.StoredJson;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.SnapshotUtil;

/**
 * Which snapshot each commit made a table's current one, and when. Iceberg's own log cannot say: it goes by the wall
 * clock at the time of staging, and holds snapshots that a transaction passed through and nobody saw.
 */
public final class Timelines {
    /** Stands for the snapshot of a table that has none. */
    public static final long EMPTY = -1;

    private final Staging staging;
    private final UncheckedObjects objects;
    private final UnmanagedTables unmanaged;
    private final Clock clock;

    private record Step(Instant committedOn, long snapshot) {}

    /** A step with the number of its commit, which is the version of its key. */
    public record State(String key, long commit, Instant since, long snapshot) {}

    Timelines(Staging staging, UncheckedObjects objects, UnmanagedTables unmanaged, Clock clock) {
        this.unmanaged = unmanaged;
        this.staging = staging;
        this.objects = objects;
        this.clock = clock;
    }

    /** Returns the timeline entries for this commit, if it changes the table's snapshot or columns. */
    static List<Change> steps(IcebergTable table, Instant committedOn, StoredJson json) {
        IcebergTable.Base base = table.base();
        String number = String.format(Locale.ROOT, "%019d", base.version());
        List<Change> steps = new ArrayList<>();
        if (table.metadataLocation().isEmpty() || table.version() != IcebergTable.version(base.metadata())) {
            steps.add(
                    new Change.Put(prefix(table.owner()) + number, json.write(new Step(committedOn, table.version()))));
        }
        PastColumns.leftBy(table, committedOn)
                .ifPresent(old -> steps.add(new Change.Put(columnsPrefix(table.owner()) + number, json.write(old))));
        return steps;
    }

    /** Returns the snapshot that the last commit to a managed table left it with. */
    static OptionalLong current(Staging staging, CatalogObject<?> owner) {
        return staging.view().scan(prefix(owner)).stream()
                .mapToLong(
                        entry -> staging.json().read(entry.value(), Step.class).snapshot())
                .reduce((earlier, later) -> later);
    }

    /** Returns a table as it stood at a point, with the columns of then, to be read or cloned. The snapshot is that point's. */
    public IcebergTable asItStood(IcebergTable table, HistoryPoint point, long snapshot) {
        TableMetadata metadata = table.metadata();
        for (Metastore.Entry entry : staging.view().scan(columnsPrefix(table.owner()))) {
            PastColumns columns = staging.json().read(entry.value(), PastColumns.class);
            if (!point.includes(entry.version(), columns.until())) {
                metadata = columns.restore(metadata);
                break;
            }
        }
        return table.readAs(IcebergTable.at(metadata, snapshot));
    }

    /**
     * Returns the snapshot that was current at a point, which expiry may have removed; nothing if the table did not
     * exist then, or the point is older than the horizon.
     */
    public Optional<Long> snapshotAt(CatalogObject<?> owner, HistoryPoint point, Instant horizon) {
        if (point.commit().isPresent() && unmanaged.origin(owner).isPresent()) {
            throw ErrorCode.UNSUPPORTED
                    .error("Time Travel to a STATEMENT on an externally managed table is not supported")
                    .on(owner.name())
                    .withRemedy("Use TIMESTAMP, OFFSET or VERSION.");
        } else if (point.time().isBefore(horizon)) {
            return Optional.empty();
        }
        return since(states(owner), horizon).stream()
                .filter(state -> point.includes(state.commit(), state.since()))
                .reduce((earlier, later) -> later)
                .map(State::snapshot);
    }

    /** Returns the snapshot that had been committed by a point that an open transaction has seen. */
    public long committedBy(IcebergTable table, HistoryPoint point) {
        long latest = IcebergTable.version(table.committedMetadata());
        return point.includes(table.base().version(), point.time())
                ? latest
                : snapshotAt(table.owner(), point, Instant.MIN).orElse(latest);
    }

    /** Returns the state at an instant and all after it, oldest first. */
    public List<State> since(CatalogObject<?> owner, Instant horizon) {
        return since(states(owner), horizon);
    }

    /** Returns the snapshots that have been current at some time after an instant, the present one included. */
    public Set<Long> snapshotsSince(CatalogObject<?> owner, Instant horizon) {
        return since(states(owner), horizon).stream()
                .map(State::snapshot)
                .filter(snapshot -> snapshot != EMPTY)
                .collect(Collectors.toSet());
    }

    /**
     * Returns the snapshots of an existing table that Time Travel and Fail-safe need. Those that tags and pins hold are
     * not among them. The answer is right for the state of the table in the same view.
     */
    public Set<Long> needed(CatalogObject<?> owner) {
        return snapshotsSince(owner, failSafeHorizon(owner));
    }

    /** Removes the entries for snapshots that were no longer current at an instant. Expiry stages this with its own change. */
    public void trim(CatalogObject<?> owner, Instant horizon) {
        List<State> states = stored(owner);
        int needed = since(states, horizon).size();
        states.subList(0, states.size() - needed).forEach(state -> staging.delete(state.key(), owner.title()));
        forgetColumns(owner, horizon);
    }

    /** Returns the oldest instant from which an existing table can be recovered. */
    public Instant failSafeHorizon(CatalogObject<?> owner) {
        Retention retention = Retention.of(owner, objects);
        return clock.instant().minus(retention.timeTravel()).minus(retention.failSafe());
    }

    void forget(CatalogObject<?> owner) {
        stored(owner).forEach(state -> staging.delete(state.key(), owner.title()));
        forgetColumns(owner, Instant.MAX);
    }

    private void forgetColumns(CatalogObject<?> owner, Instant horizon) {
        for (Metastore.Entry entry : staging.view().scan(columnsPrefix(owner))) {
            if (staging.json().read(entry.value(), PastColumns.class).until().isBefore(horizon)) {
                staging.delete(entry.key(), owner.title());
            }
        }
    }

    private static String columnsPrefix(CatalogObject<?> owner) {
        return "columns/" + owner.id() + "/";
    }

    private static List<State> since(List<State> states, Instant horizon) {
        int first = 0;
        while (first + 1 < states.size() && !states.get(first + 1).since().isAfter(horizon)) {
            first++;
        }
        return states.subList(first, states.size());
    }

    private List<State> states(CatalogObject<?> owner) {
        return unmanaged.metadata(owner).map(Timelines::logged).orElseGet(() -> stored(owner));
    }

    /** An externally managed table has only Iceberg's snapshot log, which is valid since its last replacement or rollback. */
    private static List<State> logged(TableMetadata metadata) {
        Set<Long> ancestors = new HashSet<>(SnapshotUtil.ancestorIds(metadata.currentSnapshot(), metadata::snapshot));
        List<State> states = new ArrayList<>();
        for (HistoryEntry entry : metadata.snapshotLog()) {
            if (ancestors.contains(entry.snapshotId())) {
                states.add(new State("", 0, Instant.ofEpochMilli(entry.timestampMillis()), entry.snapshotId()));
            } else {
                states.clear();
            }
        }
        return states;
    }

    private List<State> stored(CatalogObject<?> owner) {
        List<State> states = new ArrayList<>();
        staging.view().scan(prefix(owner)).forEach(entry -> {
            Step step = staging.json().read(entry.value(), Step.class);
            states.add(new State(entry.key(), entry.version(), step.committedOn(), step.snapshot()));
        });
        return states;
    }

    private static String prefix(CatalogObject<?> owner) {
        return "timeline/" + owner.id() + "/";
    }
}
