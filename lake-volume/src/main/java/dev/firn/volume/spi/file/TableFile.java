package dev.firn.volume.spi.file;

import java.io.IOException;
import java.nio.file.Path;

/**
 * A data or delete file, as its table's metadata describes it.
 *
 * @param version distinguishes this file from earlier files at the same location; empty if locations are never reused
 * @param byColumn whether it is a Parquet file that is worth fetching one column chunk at a time
 */
public record TableFile(String location, long size, String version, boolean byColumn, Check check) {
    /**
     * Checks a local copy against the file's metadata. The size has been checked, and the copy may hold only the
     * footer.
     */
    public interface Check {
        void require(Path copy, FileStamp stamp) throws IOException;
    }
}
