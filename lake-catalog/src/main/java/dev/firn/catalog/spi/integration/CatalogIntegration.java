package dev.firn.catalog.spi.integration;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.object.ObjectLookup;
import dev.firn.catalog.spi.staging.Secret;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A catalog integration, as it is stored.
 *
 * @param source the name of its {@link dev.firn.catalog.CatalogSource}
 * @param properties what the catalog is opened with, but for the secrets
 * @param namespace where tables are that name none; empty if there is no such default
 * @param volumeId for a catalog that is a folder, the volume that it is in
 * @param shown the options as DESCRIBE repeats them
 */
public record CatalogIntegration(
        String source,
        Map<String, String> properties,
        Map<String, Secret> secrets,
        List<String> namespace,
        Optional<String> volumeId,
        Map<String, String> shown,
        boolean enabled,
        int refreshSeconds) {
    public static final ObjectKind<CatalogIntegration> KIND = ObjectKind.integration(
                    "CATALOG INTEGRATION", CatalogIntegration.class)
            .listedAt(40);

    /** The name that stands for Firn's own catalog. */
    public static final Name OWN = Name.of("SNOWFLAKE");

    public static final String OBJECT_STORE = "OBJECT_STORE";

    /** Tells whether there is no catalog behind it, so that each table names its own metadata file. */
    public boolean hasOnlyFiles() {
        return source.equals(OBJECT_STORE) && volumeId.isEmpty();
    }

    /** Returns an integration that is about to be used, or fails if it is disabled. */
    public static CatalogObject<CatalogIntegration> enabled(Name name, ObjectLookup objects) {
        CatalogObject<CatalogIntegration> found = objects.require(KIND, name);
        if (!found.definition().enabled()) {
            throw ErrorCode.INVALID_STATE
                    .error(found.title() + " is disabled")
                    .on(name)
                    .withRemedy("Run ALTER CATALOG INTEGRATION " + name + " SET ENABLED = TRUE.");
        }
        return found;
    }

    /** As {@link #enabled}, for work that needs a catalog with names in it. */
    public static CatalogObject<CatalogIntegration> withCatalog(CatalogObject<CatalogIntegration> integration) {
        if (integration.definition().hasOnlyFiles()) {
            throw integration
                    .error(ErrorCode.INVALID_STATE, "has no catalog, and takes tables by METADATA_FILE_PATH only")
                    .withRemedy("Create one with an EXTERNAL_VOLUME, which makes a folder its catalog.");
        }
        return integration;
    }

    /** Returns the levels of a namespace that is written with dots between them. */
    public static List<String> levels(String namespace) {
        List<String> levels = List.of(namespace.split("\\.", -1));
        if (levels.contains("")) {
            throw ErrorCode.INVALID_OPTION.error("'" + namespace + "' is not the name of a namespace");
        }
        return levels;
    }
}
