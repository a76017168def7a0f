package dev.firn.catalog.spi.table;

import dev.firn.catalog.internal.manifest.BufferingOperations;
import dev.firn.catalog.spi.iceberg.ManifestWorkers;
import dev.firn.catalog.spi.iceberg.SnapshotHistory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.util.DeleteFileSet;
import org.jspecify.annotations.Nullable;

/** Checks a change against the commits that other writers have made to its table since the change read it. */
final class ConcurrentChanges {
    private final TableMetadata read;
    private final TableOperations now;
    private final Expression filter;

    /** By snapshot id: the data files that may hold rows that were read, each with its deletes. */
    private final Map<Long, Map<String, Set<DeleteFile>>> planned = new HashMap<>();

    ConcurrentChanges(TableMetadata read, TableOperations now, Expression filter) {
        this.read = read;
        this.now = now;
        this.filter = filter;
    }

    /**
     * Tells whether the change is still right. No commit may have added or removed rows that it might have read, but for
     * plain inserts, which are the same whenever they run and so count as having come after it. A compaction changes no
     * rows, so it matters only if it moved some that the change deletes.
     *
     * @param touched the locations of the data files that the change removes or deletes from
     */
    boolean leavesAlone(Set<String> touched) {
        Long from = id(read.currentSnapshot());
        Long to = id(now.current().currentSnapshot());
        boolean moved = false;
        Long end = to;
        for (Long at = to; !Objects.equals(at, from); ) {
            Snapshot snapshot = at == null ? null : now.current().snapshot(at);
            if (snapshot == null || SnapshotHistory.isHidden(now.current())) {
                // The table was rolled back, or the history that would tell has expired.
                return false;
            }
            boolean compaction = DataOperations.REPLACE.equals(snapshot.operation());
            moved |= compaction;
            if (compaction || FileChange.isBlindAppend(snapshot)) {
                if (!same(at, end)) {
                    return false;
                }
                end = snapshot.parentId();
            }
            at = snapshot.parentId();
        }
        return same(from, end)
                && (!moved
                        || touched.stream()
                                .allMatch(file -> Objects.equals(
                                        files(from).get(file), files(to).get(file))));
    }

    private static @Nullable Long id(@Nullable Snapshot snapshot) {
        return snapshot == null ? null : snapshot.snapshotId();
    }

    private boolean same(@Nullable Long earlier, @Nullable Long later) {
        return Objects.equals(earlier, later) || files(earlier).equals(files(later));
    }

    private Map<String, Set<DeleteFile>> files(@Nullable Long snapshotId) {
        return snapshotId == null ? Map.of() : planned.computeIfAbsent(snapshotId, this::plan);
    }

    private Map<String, Set<DeleteFile>> plan(long snapshotId) {
        TableMetadata metadata = now.current().snapshot(snapshotId) == null ? read : now.current();
        Table table = new BaseTable(
                new BufferingOperations(IcebergTable.at(metadata, snapshotId), now.io(), false), "table", report -> {});
        Map<String, Set<DeleteFile>> files = new HashMap<>();
        try (CloseableIterable<FileScanTask> tasks = table.newScan()
                .filter(filter)
                .ignoreResiduals()
                .planWith(ManifestWorkers.POOL)
                .planFiles()) {
            tasks.forEach(task -> files.put(task.file().location(), DeleteFileSet.of(task.deletes())));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return files;
    }
}
