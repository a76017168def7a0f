package dev.firn.catalog.spi.sync;

import dev.firn.catalog.spi.integration.TableAddress;
import dev.firn.catalog.spi.table.IcebergTable;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.TableMetadata;

/**
 * The state of a table that CATALOG_SYNC last published.
 *
 * @param metadataLocation the table's own file for that state; empty if the first publication was stopped
 * @param copies the metadata files that were written for the catalog alone, oldest first
 * @param shownAt the metadata file that the catalog showed when it was last judged
 * @param catalogProperties the table properties that the catalog sets by itself
 * @param stopped whether that file holds a change of another engine's
 */
record SyncRecord(
        String owner,
        TableAddress address,
        String uuid,
        String metadataLocation,
        List<String> copies,
        Optional<String> shownAt,
        Optional<List<String>> catalogProperties,
        boolean stopped) {

    static SyncRecord unpublished(IcebergTable table, TableAddress address) {
        return new SyncRecord(
                table.owner().id(),
                address,
                table.metadata().uuid(),
                "",
                List.of(),
                Optional.empty(),
                Optional.empty(),
                false);
    }

    SyncRecord stoppedAt(String location) {
        return new SyncRecord(
                owner, address, uuid, metadataLocation, copies, Optional.of(location), catalogProperties, true);
    }

    boolean isShownAs(TableMetadata entry) {
        return shownAt.equals(Optional.of(entry.metadataFileLocation()));
    }
}
