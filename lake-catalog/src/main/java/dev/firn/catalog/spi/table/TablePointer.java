package dev.firn.catalog.spi.table;

import java.time.Instant;
import java.util.Optional;

/**
 * The metastore's entry for a table, which points at its current metadata file.
 *
 * @param baseLocation the table's folder, relative to its volume
 * @param committedOn the time of its last commit, before which no later one is dated
 * @param origin absent for a managed table. Of one in an external catalog, the metadata location is not stored
 */
public record TablePointer(
        String volumeId,
        String baseLocation,
        String metadataLocation,
        Instant committedOn,
        Optional<TableOrigin> origin) {
    /** Returns the pointer of a table that has not been committed yet. */
    public static TablePointer unwritten(String volumeId, String baseLocation) {
        return new TablePointer(volumeId, baseLocation, "", Instant.EPOCH, Optional.empty());
    }

    public static String key(String ownerId) {
        return "table/" + ownerId;
    }

    /** Returns where the pointer is while its owner is dropped, and no writer may find it. */
    public static String droppedKey(String ownerId) {
        return "dropped-table/" + ownerId;
    }

    public TablePointer at(String location, Instant time) {
        return new TablePointer(volumeId, baseLocation, location, time, origin);
    }

    boolean isManaged() {
        return origin.isEmpty();
    }

    public TablePointer from(TableOrigin other) {
        return new TablePointer(volumeId, baseLocation, metadataLocation, committedOn, Optional.of(other));
    }

    TablePointer in(String otherVolumeId) {
        return new TablePointer(otherVolumeId, baseLocation, metadataLocation, committedOn, origin);
    }
}
