package dev.firn.catalog.spi.integration;

import dev.firn.api.ErrorCode;
import dev.firn.catalog.CatalogSource;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.TreeMap;
import org.apache.iceberg.catalog.Catalog;

/** Finds catalog sources, and names the properties that the built-in ones read. The names are stored, so they never change. */
public final class CatalogSources {
    /** The name of the source that opens any Iceberg catalog class. */
    public static final String ANY_CLASS = "ICEBERG_CATALOG";

    /** The property with the folder of a file-based catalog, relative to its volume. */
    public static final String FOLDER = "firn.folder";

    /** The property with an OAuth client's id, where the property {@code credential} has the secret alone. */
    public static final String OAUTH_CLIENT_ID = "firn.oauth-client-id";

    /** The property by which a REST client asks the catalog for storage credentials. */
    public static final String DELEGATION = "header.X-Iceberg-Access-Delegation";

    /** Says who signs requests to Glue and to a SigV4 catalog. */
    public static final class Aws {
        /** The property whose value is {@link #PROVIDER_CLASS}. The other properties follow this name and a dot. */
        public static final String PROVIDER = "client.credentials-provider";

        public static final String PROVIDER_CLASS = "dev.firn.catalog.internal.source.AwsKeys";
        public static final String KEY_ID = "access-key-id";
        public static final String SECRET_KEY = "secret-access-key";
        public static final String TOKEN = "session-token";
        public static final String ROLE = "role-arn";
        public static final String EXTERNAL_ID = "external-id";
        public static final String REGION = "region";
        public static final String STS_ENDPOINT = "sts-endpoint";

        private Aws() {}
    }

    private CatalogSources() {}

    /** Returns the source with a name, or fails naming those that there are. */
    public static CatalogSource named(String name) {
        Map<String, CatalogSource> found = new TreeMap<>();
        for (ClassLoader loader : Arrays.asList(
                CatalogSource.class.getClassLoader(), Thread.currentThread().getContextClassLoader())) {
            ServiceLoader.load(CatalogSource.class, loader).forEach(source -> found.putIfAbsent(source.name(), source));
        }
        return Optional.ofNullable(found.get(name))
                .orElseThrow(() -> ErrorCode.INVALID_OPTION
                        .error("There is no catalog source " + name)
                        .withRemedy("The class path has " + String.join(", ", found.keySet()) + "."));
    }

    /** Returns a catalog's class, without running any of its code. */
    public static Class<? extends Catalog> catalogClass(String className) {
        try {
            ClassLoader loader = Objects.requireNonNullElse(
                    Thread.currentThread().getContextClassLoader(), CatalogSource.class.getClassLoader());
            return Class.forName(className, false, loader).asSubclass(Catalog.class);
        } catch (ClassNotFoundException | ClassCastException | LinkageError e) {
            throw ErrorCode.INVALID_OPTION
                    .error(className + " is not an Iceberg catalog on the class path")
                    .withRemedy("Name a class that implements org.apache.iceberg.catalog.Catalog, and add its jars.")
                    .causedBy(e);
        }
    }
}
