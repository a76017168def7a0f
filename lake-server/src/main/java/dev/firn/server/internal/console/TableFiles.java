package dev.firn.server.internal.console;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.StreamSupport;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;

/**
 * The health of a table's files, from the totals that its snapshots carry, so that it costs little for a large table.
 *
 * @param storedRows with those that are deleted
 * @param latest the newest snapshots, newest first
 */
record TableFiles(
        long dataFiles,
        long deleteFiles,
        long bytes,
        long storedRows,
        long deletedRows,
        int manifests,
        int snapshots,
        List<Commit> latest) {
    private static final int SHOWN = 50;

    /** The id is text, as JavaScript's numbers would round it. */
    record Commit(String id, long committed, String operation, long addedFiles, long removedFiles, long addedRows) {}

    static TableFiles of(Table table) {
        Optional<Snapshot> current = Optional.ofNullable(table.currentSnapshot());
        ToLongFunction<String> total =
                key -> current.map(snapshot -> figure(snapshot, key)).orElse(0L);
        List<Snapshot> all = StreamSupport.stream(table.snapshots().spliterator(), false)
                .sorted(Comparator.comparingLong(Snapshot::sequenceNumber)
                        .thenComparingLong(Snapshot::timestampMillis)
                        .reversed())
                .toList();
        return new TableFiles(
                total.applyAsLong(SnapshotSummary.TOTAL_DATA_FILES_PROP),
                total.applyAsLong(SnapshotSummary.TOTAL_DELETE_FILES_PROP),
                total.applyAsLong(SnapshotSummary.TOTAL_FILE_SIZE_PROP),
                total.applyAsLong(SnapshotSummary.TOTAL_RECORDS_PROP),
                total.applyAsLong(SnapshotSummary.TOTAL_POS_DELETES_PROP)
                        + total.applyAsLong(SnapshotSummary.TOTAL_EQ_DELETES_PROP),
                current.map(snapshot -> snapshot.allManifests(table.io()).size())
                        .orElse(0),
                all.size(),
                all.stream().limit(SHOWN).map(TableFiles::commit).toList());
    }

    private static Commit commit(Snapshot snapshot) {
        return new Commit(
                String.valueOf(snapshot.snapshotId()),
                snapshot.timestampMillis(),
                snapshot.operation(),
                figure(snapshot, SnapshotSummary.ADDED_FILES_PROP),
                figure(snapshot, SnapshotSummary.DELETED_FILES_PROP),
                figure(snapshot, SnapshotSummary.ADDED_RECORDS_PROP));
    }

    /** Other engines write summaries too, and need not fill them in. */
    private static long figure(Snapshot snapshot, String key) {
        return Optional.ofNullable(snapshot.summary())
                .map(summary -> summary.get(key))
                .filter(text -> text.matches("\\d{1,18}"))
                .map(Long::parseLong)
                .orElse(0L);
    }
}
