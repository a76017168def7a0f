package dev.firn.catalog.internal.source;

import dev.firn.api.ErrorCode;
import dev.firn.catalog.CatalogSource;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.catalog.Catalog;

/** Any implementation of Iceberg's {@code Catalog} on the class path, such as those for JDBC, Hive and Nessie. */
public final class ClassSource implements CatalogSource {
    public static final String NAME = "ICEBERG_CATALOG";

    /** Returns a catalog's class, without running any of its code. */
    public static Class<? extends Catalog> find(String className) {
        try {
            ClassLoader loader = Objects.requireNonNullElse(
                    Thread.currentThread().getContextClassLoader(), ClassSource.class.getClassLoader());
            return Class.forName(className, false, loader).asSubclass(Catalog.class);
        } catch (ClassNotFoundException | ClassCastException | LinkageError e) {
            throw ErrorCode.INVALID_OPTION
                    .error(className + " is not an Iceberg catalog on the class path")
                    .withRemedy("Name a class that implements org.apache.iceberg.catalog.Catalog, and add its jars.")
                    .causedBy(e);
        }
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Catalog open(String integration, Map<String, String> properties) {
        Class<? extends Catalog> type = find(properties.getOrDefault(CatalogProperties.CATALOG_IMPL, ""));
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
