package dev.firn.engine.internal.table;

import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.util.DeleteFileSet;

/**
 * The changes to a table's files that delete some rows.
 *
 * @param rows how many, where they were counted
 * @param deletedFrom the data files that the added deletes point into
 */
record Deletion(
        long rows,
        List<DataFile> removedData,
        List<DeleteFile> addedDeletes,
        List<DeleteFile> removedDeletes,
        List<String> deletedFrom) {

    static final Deletion NONE = new Deletion(0, List.of(), List.of(), List.of(), List.of());

    /** Removes all of a snapshot's files, which leaves none of their deletes any use. */
    static Deletion ofWhole(List<FileSlice> files) {
        DeleteFileSet deletes = DeleteFileSet.create();
        files.forEach(file -> deletes.addAll(file.without()));
        return new Deletion(
                0, files.stream().map(FileSlice::file).toList(), List.of(), List.copyOf(deletes), List.of());
    }
}
