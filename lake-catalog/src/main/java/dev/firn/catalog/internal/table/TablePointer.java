package dev.firn.catalog.internal.table;

import java.time.Instant;

/**
 * What the metastore holds of a managed table.
 *
 * @param baseLocation the table's folder, relative to its volume
 * @param committedOn the time of its last commit, before which no later one is dated
 */
record TablePointer(String volumeId, String baseLocation, String metadataLocation, Instant committedOn) {
    /** Returns the pointer of a table that has not been committed yet. */
    static TablePointer unwritten(String volumeId, String baseLocation) {
        return new TablePointer(volumeId, baseLocation, "", Instant.EPOCH);
    }

    static String key(String ownerId) {
        return "table/" + ownerId;
    }

    /** Returns where the pointer is while its owner is dropped, and no writer may find it. */
    static String droppedKey(String ownerId) {
        return "dropped-table/" + ownerId;
    }

    TablePointer at(String location, Instant time) {
        return new TablePointer(volumeId, baseLocation, location, time);
    }

    TablePointer in(String otherVolumeId) {
        return new TablePointer(otherVolumeId, baseLocation, metadataLocation, committedOn);
    }
}
