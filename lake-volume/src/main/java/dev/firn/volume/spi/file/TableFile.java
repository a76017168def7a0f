package dev.firn.volume.spi.file;

import java.io.IOException;
import java.nio.file.Path;

/**
 * A data or delete file, as its table's metadata describes it.
 *
 * @param version tells it from other files that have had its location; empty if there can be none
 * @param byColumn whether it is a Parquet file that is worth fetching in parts
 */
public record TableFile(String location, long size, String version, boolean byColumn, Check check) {
    /** Holds a local copy of the right size, of which only the footer may be there, against the rest of the description. */
    public interface Check {
        void require(Path copy, FileStamp stamp) throws IOException;
    }
}
