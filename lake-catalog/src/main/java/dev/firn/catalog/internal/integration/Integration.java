package dev.firn.catalog.internal.integration;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.catalog.internal.object.CatalogObject;
import dev.firn.catalog.internal.object.CatalogObjects;
import dev.firn.catalog.internal.object.ObjectKind;
import dev.firn.catalog.internal.staging.Secret;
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
public record Integration(
        String source,
        Map<String, String> properties,
        Map<String, Secret> secrets,
        List<String> namespace,
        Optional<String> volumeId,
        Map<String, String> shown,
        boolean enabled,
        int refreshSeconds) {
    public static final ObjectKind<Integration> KIND =
            ObjectKind.of("CATALOG INTEGRATION", ObjectKind.Level.ACCOUNT, Integration.class);

    /** The name that stands for Firn's own catalog. */
    public static final Name OWN = Name.of("SNOWFLAKE");

    public static final String OBJECT_STORE = "OBJECT_STORE";

    /** Tells whether there is no catalog behind it, so that each table names its own metadata file. */
    public boolean hasOnlyFiles() {
        return source.equals(OBJECT_STORE) && volumeId.isEmpty();
    }

    /** Returns an integration that is about to be used, or fails if it is disabled. */
    public static CatalogObject<Integration> enabled(Name name, CatalogObjects objects) {
        CatalogObject<Integration> found = objects.require(KIND, name);
        if (!found.definition().enabled()) {
            throw ErrorCode.INVALID_STATE
                    .error(found.title() + " is disabled")
                    .on(name)
                    .withRemedy("Run ALTER CATALOG INTEGRATION " + name + " SET ENABLED = TRUE.");
        }
        return found;
    }

    /** As {@link #enabled}, for work that needs a catalog with names in it. */
    public static CatalogObject<Integration> withCatalog(CatalogObject<Integration> integration) {
        if (integration.definition().hasOnlyFiles()) {
            throw ErrorCode.INVALID_STATE
                    .error(integration.title() + " has no catalog, and takes tables by METADATA_FILE_PATH only")
                    .on(integration.name())
                    .withRemedy("Create one with an EXTERNAL_VOLUME, which makes a folder its catalog.");
        }
        return integration;
    }
}
