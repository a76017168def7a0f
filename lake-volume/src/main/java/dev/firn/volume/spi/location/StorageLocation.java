package dev.firn.volume.spi.location;

import dev.firn.api.ErrorCode;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A folder in some storage, and how to reach it. It is plain data, so it can be stored as JSON. All but the first two
 * parts are for S3 and the servers that speak its protocol.
 *
 * @param provider the kind of storage
 * @param url the folder, taken as written, with no percent-decoding. It is given a closing slash, and {@code
 *     file://./folder} is made absolute against the working directory
 * @param endpoint the server, or null for the lakehouse's S3 endpoint, else {@code AWS_ENDPOINT_URL}, else Amazon's.
 *     Without a scheme it means HTTPS
 * @param region the region, or null for the one that the environment names
 * @param credentials the keys, or null for the AWS default chain
 * @param role the role that those keys assume, or null to use them directly
 * @param encryption what the server is to do with new files, or null for the bucket's default
 */
public record StorageLocation(
        StorageProvider provider,
        String url,
        @Nullable String endpoint,
        @Nullable String region,
        @Nullable Credentials credentials,
        @Nullable AssumedRole role,
        @Nullable Encryption encryption) {
    /** Checks the parts against each other and puts them in their one stored form. */
    public StorageLocation {
        url = Urls.folder(provider, url);
        if (!provider.isS3()
                && Stream.of(endpoint, region, credentials, role, encryption).anyMatch(Objects::nonNull)) {
            throw ErrorCode.INVALID_OPTION.error(
                    "Provider " + provider + " takes no endpoint, region, credentials, role or encryption");
        }
        if (region != null && !region.matches("[\\w-]+")) {
            throw ErrorCode.INVALID_OPTION.error("'" + region + "' is not the name of a region");
        }
        endpoint = endpoint == null ? null : Urls.endpoint(endpoint).toString();
    }

    /** Returns the location at a URL, whose scheme gives the provider. */
    public static StorageLocation of(String url) {
        return of(StorageProvider.ofUrl(url), url);
    }

    /** Returns the location at a URL of a provider. */
    public static StorageLocation of(StorageProvider provider, String url) {
        return new StorageLocation(provider, url, null, null, null, null, null);
    }

    /** Returns the location of a local folder. */
    public static StorageLocation local(Path folder) {
        return of(Urls.of(folder.toAbsolutePath()));
    }

    /** Returns this location on another server. */
    public StorageLocation withEndpoint(@Nullable String server) {
        return new StorageLocation(provider, url, server, region, credentials, role, encryption);
    }

    /** Returns this location with other keys. */
    public StorageLocation withCredentials(@Nullable Credentials keys) {
        return new StorageLocation(provider, url, endpoint, region, keys, role, encryption);
    }

    /** Returns this location as reached through another role. */
    public StorageLocation withRole(@Nullable AssumedRole assumed) {
        return new StorageLocation(provider, url, endpoint, region, credentials, assumed, encryption);
    }

    /** Returns this location with another encryption of new files. */
    public StorageLocation withEncryption(@Nullable Encryption wanted) {
        return new StorageLocation(provider, url, endpoint, region, credentials, role, wanted);
    }
}
