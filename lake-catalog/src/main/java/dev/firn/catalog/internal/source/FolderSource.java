package dev.firn.catalog.internal.source;

import dev.firn.catalog.CatalogSource;
import dev.firn.catalog.internal.connection.CatalogFileIO;
import dev.firn.catalog.spi.integration.CatalogIntegration;
import dev.firn.catalog.spi.integration.CatalogSources;
import dev.firn.volume.spi.Volume;
import dev.firn.volume.spi.location.Urls;
import java.util.Map;
import org.apache.iceberg.catalog.Catalog;

/** A folder of a volume as a catalog. */
public final class FolderSource implements CatalogSource {

    @Override
    public String name() {
        return CatalogIntegration.OBJECT_STORE;
    }

    @Override
    public Catalog open(String integration, Map<String, String> properties) {
        Volume volume = CatalogFileIO.of(properties).storage().volume();
        return new FolderCatalog(
                integration, volume, Urls.asFolder(volume.resolve(properties.getOrDefault(CatalogSources.FOLDER, ""))));
    }
}
