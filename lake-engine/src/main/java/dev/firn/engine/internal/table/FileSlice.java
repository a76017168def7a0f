package dev.firn.engine.internal.table;

import java.util.List;
import java.util.OptionalLong;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.util.ContentFileUtil;

/**
 * Some rows of one data file.
 *
 * @param without rows that these delete are left out
 * @param within if there are any, only rows that these delete are kept
 */
record FileSlice(DataFile file, List<DeleteFile> without, List<DeleteFile> within) {
    String location() {
        return file.location();
    }

    /** Counts the rows of a whole file that are not deleted, if metadata can: several sets of deletes may overlap. */
    OptionalLong liveRows() {
        return without.size() <= 1 && without.stream().allMatch(ContentFileUtil::isFileScoped)
                ? OptionalLong.of(file.recordCount()
                        - without.stream().mapToLong(DeleteFile::recordCount).sum())
                : OptionalLong.empty();
    }
}
