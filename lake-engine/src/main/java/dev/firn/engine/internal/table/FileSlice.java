package dev.firn.engine.internal.table;

import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;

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
}
