package dev.firn.dml.internal.upkeep;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.iceberg.TableChange;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Retention;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.catalog.spi.table.Timelines;
import dev.firn.catalog.spi.upkeep.Pins;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.util.JsonUtil;

/**
 * Takes snapshots out of a table's metadata, and with them the log of earlier metadata files. It deletes no file.
 *
 * @param horizon the oldest time at which any snapshot that stays was current, tags and pins aside
 */
record SnapshotExpiry(Set<Long> snapshots, Instant horizon) implements TableChange {
    /** Finds the snapshots that Time Travel, Fail-safe, tags and pins do not need. A new pin will fail the commit. */
    static SnapshotExpiry of(IcebergTable table, Transaction transaction, Instant now) {
        CatalogObject<?> owner = table.owner();
        TableMetadata metadata = table.metadata();
        Timelines timelines = transaction.tables().timelines();
        List<Pins.Pin> pins = Pins.of(transaction).requireNoMoreOn(owner).stream()
                .filter(pin -> !Pins.of(transaction).hasEnded(pin, now))
                .toList();
        Set<Long> pinned = pins.stream()
                .map(Pins.Pin::snapshot)
                .filter(snapshot -> snapshot != Timelines.EMPTY)
                .collect(Collectors.toSet());

        Instant horizon = timelines.failSafeHorizon(owner);
        Set<Long> history = new HashSet<>(timelines.needed(owner));
        Instant extended = now.minus(
                Duration.ofDays(Retention.of(owner, transaction.objects()).maxExtensionDays()));
        if (!history.containsAll(pinned) && extended.isBefore(horizon)) {
            horizon = extended;
            long oldest = pinned.stream()
                    .mapToLong(id -> sequence(metadata, id))
                    .min()
                    .orElseThrow();
            timelines.snapshotsSince(owner, extended).stream()
                    .filter(id -> sequence(metadata, id) >= oldest)
                    .forEach(history::add);
        }

        Set<Long> expired = ids(metadata);
        expired.removeAll(withIntermediates(history, metadata));
        expired.removeAll(pinned);
        pins.stream()
                .filter(pin -> pin.until().isPresent())
                .forEach(pin -> expired.removeIf(id -> sequence(metadata, id) > sequence(metadata, pin.snapshot())));
        metadata.refs().values().forEach(ref -> expired.remove(ref.snapshotId()));
        return new SnapshotExpiry(expired, horizon);
    }

    private static long sequence(TableMetadata metadata, long id) {
        Snapshot snapshot = metadata.snapshot(id);
        return snapshot == null ? 0 : snapshot.sequenceNumber();
    }

    /** Adds the snapshots that transactions passed through between these, so that their ancestry stays unbroken. */
    private static Set<Long> withIntermediates(Set<Long> history, TableMetadata metadata) {
        Set<Long> kept = new HashSet<>(history);
        for (long id : history) {
            List<Long> between = new ArrayList<>();
            Snapshot at = metadata.snapshot(id);
            while (at != null && at.parentId() != null) {
                if (history.contains(at.parentId())) {
                    kept.addAll(between);
                    break;
                }
                between.add(at.parentId());
                at = metadata.snapshot(at.parentId());
            }
        }
        return kept;
    }

    private static Set<Long> ids(TableMetadata metadata) {
        return metadata.snapshots().stream().map(Snapshot::snapshotId).collect(Collectors.toCollection(HashSet::new));
    }

    @Override
    public void applyTo(Table table) {
        TableOperations operations = ((HasTableOperations) table).operations();
        TableMetadata before = operations.current();
        TableMetadata after =
                TableMetadata.buildFrom(before).removeSnapshots(snapshots).build();
        operations.commit(before, withoutLog(after));
    }

    /** The earlier metadata files refer to what has expired. Iceberg's builder cannot empty their log. */
    private static TableMetadata withoutLog(TableMetadata metadata) {
        ObjectNode json = JsonUtil.parse(TableMetadataParser.toJson(metadata), node -> (ObjectNode) node);
        json.remove("metadata-log");
        return TableMetadataParser.fromJson(json);
    }

    /** Writers only add snapshots. A tag or a rollback can make an old one needed again. */
    @Override
    public boolean survives(TableMetadata read, TableOperations now) {
        TableMetadata current = now.current();
        Stream<Long> since =
                current.snapshotLog().stream().skip(read.snapshotLog().size()).map(HistoryEntry::snapshotId);
        Stream<Long> named = current.refs().values().stream().map(SnapshotRef::snapshotId);
        return ids(current).containsAll(ids(read))
                && Stream.concat(since, named).noneMatch(snapshots::contains);
    }
}
