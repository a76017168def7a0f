package dev.firn.catalog.internal.source;

import dev.firn.catalog.CatalogSource;
import dev.firn.catalog.internal.integration.CatalogFileIO;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.rest.RESTClient;
import org.apache.iceberg.rest.RESTSessionCatalog;

/** A catalog that speaks Iceberg's REST protocol. */
public class RestSource implements CatalogSource {
    /** An OAuth client's id, where the property {@code credential} has its secret alone. */
    public static final String CLIENT_ID = "firn.oauth-client-id";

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

    /** A server may name another FileIO in its configuration, which this passes over. */
    private static final class OverVolumes extends RESTCatalog {
        @Override
        protected RESTSessionCatalog newSessionCatalog(Function<Map<String, String>, RESTClient> clients) {
            return new RESTSessionCatalog(clients, (context, properties) -> CatalogFileIO.of(properties));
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
        if (all.containsKey(CLIENT_ID)) {
            all.put("credential", all.remove(CLIENT_ID) + ":" + all.get("credential"));
        }
        RESTCatalog catalog = new OverVolumes();
        catalog.initialize(integration, all);
        return catalog;
    }
}
