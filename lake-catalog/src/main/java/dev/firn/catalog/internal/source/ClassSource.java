package dev.firn.catalog.internal.source;

import dev.firn.api.ErrorCode;
import dev.firn.catalog.CatalogSource;
import dev.firn.catalog.spi.integration.CatalogSources;
import java.util.Map;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.catalog.Catalog;

/** Any implementation of Iceberg's {@code Catalog} on the class path, such as those for JDBC, Hive and Nessie. */
public final class ClassSource implements CatalogSource {

    @Override
    public String name() {
        return CatalogSources.ANY_CLASS;
    }

    @Override
    public Catalog open(String integration, Map<String, String> properties) {
        Class<? extends Catalog> type =
                CatalogSources.catalogClass(properties.getOrDefault(CatalogProperties.CATALOG_IMPL, ""));
        try {
            Catalog catalog = type.getConstructor().newInstance();
            catalog.initialize(integration, properties);
            return catalog;
        } catch (ReflectiveOperationException e) {
            throw ErrorCode.INVALID_OPTION
                    .error(type.getName() + " cannot be made with a public constructor that takes nothing")
                    .causedBy(e);
        }
    }
}
