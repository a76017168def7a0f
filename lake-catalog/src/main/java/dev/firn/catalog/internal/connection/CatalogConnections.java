package dev.firn.catalog.internal.connection;

import dev.firn.api.Name;
import dev.firn.catalog.spi.integration.CatalogIntegration;
import dev.firn.catalog.spi.integration.CatalogSources;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.volume.spi.OpenVolumes;
import dev.firn.volume.spi.location.Credentials;
import java.util.HashMap;
import java.util.Map;

/** The open external catalogs of one lakehouse. Thread-safe. */
public final class CatalogConnections implements AutoCloseable {

    private final OpenVolumes volumes;
    private final Map<Key, CatalogConnection> open = new HashMap<>();

    private record Key(Name name, String source, Map<String, String> properties, CatalogStorage storage) {}

    public CatalogConnections(OpenVolumes volumes) {
        this.volumes = volumes;
    }

    /** Returns the catalog of an integration, for tables whose files are reached through a volume. */
    public synchronized CatalogConnection open(
            CatalogObject<CatalogIntegration> integration, CatalogObject<Kinds.ExternalVolume> volume) {
        CatalogIntegration definition =
                CatalogIntegration.withCatalog(integration).definition();
        Map<String, String> properties = new HashMap<>(definition.properties());
        definition.secrets().forEach((key, secret) -> properties.put(key, secret.value()));
        properties.replaceAll((key, value) -> Credentials.resolve(value, volumes.environment(), integration.name()));
        return open.computeIfAbsent(
                new Key(
                        integration.name(),
                        definition.source(),
                        properties,
                        CatalogStorage.of(volumes, volume, definition)),
                key -> new CatalogConnection(
                        key.name(),
                        CatalogSources.named(key.source()),
                        properties,
                        key.storage(),
                        new CatalogErrors(
                                key.name(),
                                definition.secrets().keySet().stream()
                                        .map(properties::get)
                                        .toList())));
    }

    @Override
    public synchronized void close() {
        open.values().forEach(CatalogConnection::close);
        open.clear();
    }
}
