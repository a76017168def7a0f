package dev.firn.catalog.internal.table;

/**
 * What the metastore holds of a managed table.
 *
 * @param baseLocation the table's folder, relative to its volume
 */
record TablePointer(String volumeId, String baseLocation, String metadataLocation) {
    static String key(String ownerId) {
        return "table/" + ownerId;
    }

    TablePointer at(String location) {
        return new TablePointer(volumeId, baseLocation, location);
    }
}
