package dev.firn.catalog.spi.table;

import dev.firn.catalog.spi.iceberg.ManifestWorkers;
import dev.firn.catalog.spi.iceberg.TableChange;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.DeleteFiles;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.expressions.Expression;
import org.jspecify.annotations.Nullable;

/**
 * Files that enter and leave a table in one snapshot.
 *
 * @param deletedFrom the locations of the data files that the added deletes point into
 * @param readFilter covers the rows that the change was worked out from; empty for a blind append, which read none
 * @param summary extra entries for the snapshot's summary
 */
public record FileChange(
        List<DataFile> addedData,
        List<DataFile> removedData,
        List<DeleteFile> addedDeletes,
        List<DeleteFile> removedDeletes,
        List<String> deletedFrom,
        Optional<Expression> readFilter,
        Map<String, String> summary)
        implements TableChange {

    /** Marks, in its summary, an append whose rows depend on what the table held. */
    private static final String READ_TABLE = "firn.read-table";

    /** Returns a blind append. */
    public static FileChange append(List<DataFile> files) {
        return new FileChange(files, List.of(), List.of(), List.of(), List.of(), Optional.empty(), Map.of());
    }

    /** Returns a change that only makes a snapshot. */
    public static FileChange nothing(Map<String, String> summary) {
        return new FileChange(List.of(), List.of(), List.of(), List.of(), List.of(), Optional.empty(), summary);
    }

    public boolean isEmpty() {
        return addedData.isEmpty() && !removesRows();
    }

    /** Tells whether it only adds rows, which do not depend on the table's. */
    boolean isBlindAppend() {
        return !removesRows() && readFilter.isEmpty();
    }

    private boolean removesRows() {
        return !removedData.isEmpty() || !addedDeletes.isEmpty();
    }

    @Override
    public void applyTo(Table table) {
        SnapshotUpdate<?> update;
        if (!removesRows()) {
            AppendFiles append = table.newAppend();
            addedData.forEach(append::appendFile);
            readFilter.ifPresent(filter -> append.set(READ_TABLE, "true"));
            update = append;
        } else if (addedData.isEmpty() && addedDeletes.isEmpty() && removedDeletes.isEmpty()) {
            DeleteFiles delete = table.newDelete().validateFilesExist();
            removedData.forEach(delete::deleteFile);
            update = delete;
        } else if (TableUtil.formatVersion(table) == 1) {
            OverwriteFiles overwrite = table.newOverwrite();
            removedData.forEach(overwrite::deleteFile);
            addedData.forEach(overwrite::addFile);
            update = overwrite;
        } else {
            // Others' commits are checked in survives, where this transaction's own snapshots cannot hide them.
            update = describe(table.newRowDelta(), table.currentSnapshot());
        }
        summary.forEach(update::set);
        ManifestWorkers.commit(update);
    }

    @Override
    public boolean survives(TableMetadata read, TableOperations now) {
        TableMetadata current = now.current();
        if (read.currentSchemaId() != current.currentSchemaId() || read.formatVersion() != current.formatVersion()) {
            return false;
        }
        Set<String> touched = new HashSet<>(deletedFrom);
        removedData.forEach(file -> touched.add(file.location()));
        return readFilter.isEmpty() || new ConcurrentChanges(read, now, readFilter.get()).leavesAlone(touched);
    }

    static boolean isBlindAppend(Snapshot snapshot) {
        return DataOperations.APPEND.equals(snapshot.operation())
                && !snapshot.summary().containsKey(READ_TABLE);
    }

    private RowDelta describe(RowDelta delta, @Nullable Snapshot from) {
        addedData.forEach(delta::addRows);
        removedData.forEach(delta::removeRows);
        addedDeletes.forEach(delta::addDeletes);
        removedDeletes.forEach(delta::removeDeletes);
        if (from != null) {
            delta.validateFromSnapshot(from.snapshotId());
        }
        return delta.validateDataFilesExist(deletedFrom).validateDeletedFiles();
    }
}
