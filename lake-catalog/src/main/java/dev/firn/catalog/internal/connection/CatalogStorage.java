package dev.firn.catalog.internal.connection;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.catalog.spi.integration.CatalogIntegration;
import dev.firn.catalog.spi.integration.CatalogSources;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.volume.spi.OpenVolumes;
import dev.firn.volume.spi.Volume;
import dev.firn.volume.spi.location.StorageLocation;
import java.util.Map;

/**
 * How the files of tables in an external catalog are reached.
 *
 * @param confined whether the volume was chosen for them, so that they must lie in it
 * @param vended whether keys that the catalog hands out come before the volume's own
 */
public record CatalogStorage(
        OpenVolumes volumes, Name name, StorageLocation location, boolean confined, boolean vended) {

    public static CatalogStorage of(
            OpenVolumes volumes, CatalogObject<Kinds.ExternalVolume> volume, CatalogIntegration integration) {
        return new CatalogStorage(
                volumes,
                volume.name(),
                volume.definition().active(),
                !volume.name().equals(Kinds.DEFAULT_VOLUME)
                        || integration.source().equals(CatalogIntegration.OBJECT_STORE),
                integration.properties().containsKey(CatalogSources.DELEGATION));
    }

    public Volume volume() {
        return volumes.open(location);
    }

    /** Tells whether a folder lies in the volume, however its scheme is spelt. */
    public boolean holds(String folder) {
        return volumes.open(folder, Map.of()).root().startsWith(volume().root());
    }

    /** Returns the volume through which a folder is reached, given what the catalog says of it. */
    public Volume at(String folder, Map<String, String> properties) {
        if (holds(folder)) {
            return vended ? volumes.open(location, properties) : volume();
        } else if (confined) {
            throw ErrorCode.INVALID_STATE
                    .error(folder + " is outside the external volume " + name)
                    .on(name)
                    .withRemedy("Use a volume whose STORAGE_BASE_URL holds the table's files.");
        }
        return volumes.open(folder, properties);
    }
}
