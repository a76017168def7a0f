package dev.firn.catalog.internal.source;

import dev.firn.catalog.CatalogSource;
import dev.firn.catalog.internal.connection.CatalogFileIO;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.catalog.Catalog;

/** The AWS Glue Data Catalog, through Glue's own API. Each commit carries the version of the table that it read. */
public final class GlueSource implements CatalogSource {
    @Override
    public String name() {
        return "GLUE";
    }

    @Override
    public Catalog open(String integration, Map<String, String> properties) {
        Map<String, String> all = new HashMap<>(properties);
        // Where a table goes whose Glue database has no location.
        all.putIfAbsent(
                CatalogProperties.WAREHOUSE_LOCATION,
                CatalogFileIO.of(properties).storage().volume().root());
        return CatalogUtil.loadCatalog(CatalogUtil.ICEBERG_CATALOG_GLUE, integration, all, null);
    }
}
