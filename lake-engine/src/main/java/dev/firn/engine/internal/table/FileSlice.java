package dev.firn.engine.internal.table;

import dev.firn.catalog.spi.table.IcebergTable;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotChanges;
import org.apache.iceberg.util.ContentFileUtil;

/**
 * Some rows of one data file.
 *
 * @param without delete files whose rows are left out
 * @param within delete files whose rows are the only ones kept; if there are none, all rows are
 */
public record FileSlice(DataFile file, List<DeleteFile> without, List<DeleteFile> within) {
    /** Returns the data files that a snapshot added, without their deletes. */
    public static List<FileSlice> addedBy(Snapshot snapshot, IcebergTable table) {
        List<FileSlice> files = new ArrayList<>();
        SnapshotChanges.builderFor(table.iceberg())
                .snapshot(snapshot)
                .build()
                .addedDataFiles()
                .forEach(file -> files.add(new FileSlice(file, List.of(), List.of())));
        return files;
    }

    public String location() {
        return file.location();
    }

    /**
     * Estimates the rows. The count is exact if the deletes point into this file alone, and {@code within} includes
     * {@code without}.
     */
    public long estimatedRows() {
        long kept = within.isEmpty() ? file.recordCount() : Math.min(file.recordCount(), rows(within));
        return Math.max(0, kept - rows(without));
    }

    private static long rows(List<DeleteFile> deletes) {
        return deletes.stream().mapToLong(DeleteFile::recordCount).sum();
    }

    /**
     * Counts the file's rows that are not deleted. Returns nothing if metadata cannot tell, as when several delete
     * files may overlap.
     */
    public OptionalLong liveRows() {
        return without.size() <= 1 && without.stream().allMatch(ContentFileUtil::isFileScoped)
                ? OptionalLong.of(file.recordCount() - rows(without))
                : OptionalLong.empty();
    }
}
