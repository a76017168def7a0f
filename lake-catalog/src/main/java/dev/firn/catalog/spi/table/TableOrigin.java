package dev.firn.catalog.spi.table;

import dev.firn.api.Name;
import dev.firn.catalog.spi.integration.TableAddress;
import java.util.List;

/**
 * Where an externally managed table comes from.
 *
 * @param table its name in the catalog; empty for a table that is given by a metadata file
 * @param uuid of a table that is given by a metadata file
 * @param linked whether it is in a catalog-linked database
 */
public record TableOrigin(
        Name integration, List<String> namespace, String table, String uuid, boolean autoRefresh, boolean linked) {
    public static TableOrigin inCatalog(Name integration, List<String> namespace, String table, boolean linked) {
        return new TableOrigin(integration, namespace, table, "", false, linked);
    }

    public boolean isFile() {
        return table.isEmpty();
    }

    public TableOrigin withAutoRefresh(boolean on) {
        return new TableOrigin(integration, namespace, table, uuid, on, linked);
    }

    public TableAddress address(String volumeId) {
        return new TableAddress(integration, volumeId, namespace, table);
    }
}
