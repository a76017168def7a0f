package dev.firn.engine.spi.table;

import dev.firn.api.spi.Lists;
import dev.firn.engine.internal.table.FileSlice;
import java.util.List;
import java.util.function.Predicate;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.util.ContentFileUtil;
import org.apache.iceberg.util.DeleteFileSet;

/**
 * The changes to a table's files that delete some rows.
 *
 * @param rows the number of rows deleted by address, which leaves out those of files that were dropped unread
 * @param addedData new files with the remaining rows of the files that were rewritten
 * @param deletedFrom the data files that the added deletes point into
 */
record Deletion(
        long rows,
        List<DataFile> removedData,
        List<DataFile> addedData,
        List<DeleteFile> addedDeletes,
        List<DeleteFile> removedDeletes,
        List<String> deletedFrom) {
    static final Deletion NONE = ofFiles(List.of());

    /** Removes all of a snapshot's data files, and so all of its delete files. */
    static Deletion ofWhole(List<FileSlice> files) {
        return removing(files, delete -> true);
    }

    /** Removes some data files, and the delete files that point into them alone. */
    static Deletion ofFiles(List<FileSlice> files) {
        return removing(files, ContentFileUtil::isFileScoped);
    }

    private static Deletion removing(List<FileSlice> files, Predicate<DeleteFile> unused) {
        DeleteFileSet deletes = DeleteFileSet.create();
        files.forEach(file -> file.without().stream().filter(unused).forEach(deletes::add));
        return new Deletion(
                0, files.stream().map(FileSlice::file).toList(), List.of(), List.of(), List.copyOf(deletes), List.of());
    }

    /** Returns this deletion together with the removal of some other data files. */
    Deletion andFiles(List<FileSlice> files) {
        Deletion more = ofFiles(files);
        return new Deletion(
                rows,
                Lists.concat(removedData, more.removedData),
                addedData,
                addedDeletes,
                Lists.concat(removedDeletes, more.removedDeletes),
                deletedFrom);
    }
}
