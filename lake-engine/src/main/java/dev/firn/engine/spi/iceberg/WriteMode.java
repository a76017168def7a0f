package dev.firn.engine.spi.iceberg;

import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;

/** How rows leave a data file that keeps others. */
public enum WriteMode {
    /** Their positions are recorded beside the file, until it is mostly deleted. */
    MERGE_ON_READ,
    /** The file is written again without them. */
    COPY_ON_WRITE;

    /** Fewer deletes than this cost a reader next to nothing. */
    private static final long FEW_ROWS = 64;

    /** Unlike Iceberg's own default, a table that says nothing is merge-on-read. Format 1 has no deletes. */
    public static WriteMode of(TableMetadata metadata) {
        return metadata.formatVersion() == 1
                        || COPY_ON_WRITE.text().equalsIgnoreCase(metadata.property(TableProperties.DELETE_MODE, ""))
                ? COPY_ON_WRITE
                : MERGE_ON_READ;
    }

    /** Returns the table properties by which Firn and other engines know this mode. */
    public Map<String, String> properties() {
        return Map.of(
                TableProperties.DELETE_MODE,
                text(),
                TableProperties.UPDATE_MODE,
                text(),
                TableProperties.MERGE_MODE,
                text());
    }

    private String text() {
        return this == COPY_ON_WRITE ? "copy-on-write" : "merge-on-read";
    }

    /** Tells whether a file is written again, when so many of its rows are deleted in all. */
    public boolean rewrites(DataFile file, long deleted) {
        return this == COPY_ON_WRITE || (deleted >= FEW_ROWS && deleted > file.recordCount() / 2);
    }
}
