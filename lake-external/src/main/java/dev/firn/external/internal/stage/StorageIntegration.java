package dev.firn.external.internal.stage;

import dev.firn.api.ErrorCode;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.volume.spi.location.AssumedRole;
import dev.firn.volume.spi.location.StorageLocation;
import dev.firn.volume.spi.location.StorageProvider;
import java.util.List;
import java.util.Optional;

/**
 * What CREATE STORAGE INTEGRATION stores: where stages may point, and the role that they reach it by.
 *
 * @param allowed folders, or {@link #ANYWHERE}
 * @param tenant the AZURE_TENANT_ID, which is only shown
 */
public record StorageIntegration(
        StorageProvider provider,
        boolean enabled,
        List<String> allowed,
        List<String> blocked,
        Optional<AssumedRole> role,
        Optional<String> tenant) {
    public static final ObjectKind<StorageIntegration> KIND = ObjectKind.integration(
                    "STORAGE INTEGRATION", StorageIntegration.class)
            .listedAt(50);
    static final String ANYWHERE = "*";

    /** Returns a location as it is reached through an integration, or refuses it. */
    static StorageLocation admit(CatalogObject<StorageIntegration> object, StorageLocation location) {
        StorageIntegration integration = object.definition();
        String path = path(location.url());
        if (!integration.enabled) {
            throw object.error(ErrorCode.INVALID_STATE, "is disabled").withRemedy("Set ENABLED = TRUE on it.");
        } else if (!integration.serves(location.provider())
                || integration.allowed.stream().noneMatch(url -> url.equals(ANYWHERE) || path.startsWith(path(url)))
                || integration.blocked.stream().anyMatch(url -> path.startsWith(path(url)))) {
            throw ErrorCode.INVALID_OPTION
                    .error("Location " + location.url() + " is not allowed by integration " + object.name())
                    .on(object.name())
                    .withRemedy("Check its STORAGE_ALLOWED_LOCATIONS and STORAGE_BLOCKED_LOCATIONS.");
        }
        return integration.role.map(location::withRole).orElse(location);
    }

    boolean serves(StorageProvider other) {
        return provider == other || (provider.isS3() && other.isS3());
    }

    /** Returns the folders that bound its stages; none if it allows any. */
    List<String> allowedFolders() {
        return allowed.contains(ANYWHERE) ? List.of() : allowed;
    }

    /** Returns the blocked folders that lie inside a location, relative to it. */
    List<String> blockedBelow(StorageLocation location) {
        String root = path(location.url());
        return blocked.stream()
                .map(StorageIntegration::path)
                .filter(path -> path.startsWith(root))
                .map(path -> path.substring(root.length()))
                .toList();
    }

    /** A bucket is the same under each of S3's schemes. */
    private static String path(String url) {
        return url.substring(url.indexOf(':'));
    }
}
