package dev.firn.catalog.internal.table;

import dev.firn.api.Name;
import dev.firn.catalog.internal.integration.Proposal;
import java.util.List;

/**
 * Where an externally managed table comes from.
 *
 * @param table its name in the catalog; empty for a table that is given by a metadata file
 * @param uuid of a table that is given by a metadata file
 * @param linked whether it is in a catalog-linked database
 */
public record Origin(
        Name integration, List<String> namespace, String table, String uuid, boolean autoRefresh, boolean linked) {
    public static Origin inCatalog(Name integration, List<String> namespace, String table, boolean linked) {
        return new Origin(integration, namespace, table, "", false, linked);
    }

    public boolean isFile() {
        return table.isEmpty();
    }

    public Origin withAutoRefresh(boolean on) {
        return new Origin(integration, namespace, table, uuid, on, linked);
    }

    Proposal.Address address(String volumeId) {
        return new Proposal.Address(integration, volumeId, namespace, table);
    }
}
