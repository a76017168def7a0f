package dev.firn.catalog.internal.source;

import dev.firn.catalog.CatalogSource;
import dev.firn.catalog.internal.connection.RestCatalogs;
import dev.firn.catalog.spi.integration.CatalogSources;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.catalog.Catalog;

/** A catalog that speaks Iceberg's REST protocol. */
public class RestSource implements CatalogSource {

    private static final Map<String, String> DEFAULTS = Map.of(
            "token-refresh-enabled", "false",
            "rest-metrics-reporting-enabled", "false",
            "rest.client.max-retries", "2",
            "rest.client.connection-timeout-ms", "10000",
            "rest.client.socket-timeout-ms", "60000");

    /** Apache Polaris and Snowflake's Open Catalog. */
    public static final class Polaris extends RestSource {
        @Override
        public String name() {
            return "POLARIS";
        }
    }

    @Override
    public String name() {
        return "ICEBERG_REST";
    }

    @Override
    public Catalog open(String integration, Map<String, String> properties) {
        Map<String, String> all = new HashMap<>(DEFAULTS);
        all.putAll(properties);
        if (all.containsKey(CatalogSources.OAUTH_CLIENT_ID)) {
            all.put("credential", all.remove(CatalogSources.OAUTH_CLIENT_ID) + ":" + all.get("credential"));
        }
        return RestCatalogs.open(integration, all);
    }
}
