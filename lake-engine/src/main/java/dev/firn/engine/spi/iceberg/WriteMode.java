package dev.firn.engine.spi.iceberg;

import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;

/** How some of a data file's rows are deleted. */
public enum WriteMode {
    /** Their positions are recorded in a delete file or deletion vector, until most of the data file is deleted. */
    MERGE_ON_READ,
    /** The data file is rewritten without them. */
    COPY_ON_WRITE;

    /** Fewer deletes than this cost a reader next to nothing. */
    private static final long FEW_ROWS = 64;

    /**
     * Returns a table's mode. Without the property it is merge-on-read, unlike in Iceberg. Format 1 has no delete
     * files.
     */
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

    /** Tells whether a data file is rewritten once this many of its rows are deleted in all. */
    public boolean rewrites(DataFile file, long deleted) {
        return this == COPY_ON_WRITE || (deleted >= FEW_ROWS && deleted > file.recordCount() / 2);
    }
}
