package dev.firn.catalog.spi.object;

import dev.firn.catalog.spi.staging.Secret;
import java.util.Map;
import java.util.Optional;

/**
 * The Trino cluster behind a warehouse, as it is stored.
 *
 * @param catalog Trino's name for the Iceberg catalog in which it finds scratch tables
 * @param secrets by the name of the driver's property
 * @param volumeId the volume for scratch tables; absent for the default one
 * @param smallStepRows a step that reads no table, and fewer rows than this, stays on the embedded warehouse
 */
public record Cluster(
        String url,
        String catalog,
        String user,
        Map<String, Secret> secrets,
        Optional<String> volumeId,
        int smallStepRows) {
    /** Returns the volume for scratch tables, unless it has been dropped. */
    public Optional<CatalogObject<Kinds.ExternalVolume>> volume(ObjectLookup objects) {
        return volumeId.isPresent()
                ? objects.byId(Kinds.EXTERNAL_VOLUME, volumeId.get())
                : objects.find(Kinds.EXTERNAL_VOLUME, Kinds.DEFAULT_VOLUME);
    }
}
