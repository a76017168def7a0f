package dev.firn.volume;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.volume.internal.Urls;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A folder in some storage, and how to reach it. It is plain data, so it can be stored as JSON.
 *
 * @param provider the kind of storage
 * @param url the folder, taken as written, with no percent-decoding. It is given a closing slash, and {@code
 *     file://./folder} is made absolute against the working directory
 * @param endpoint the server, or null for the lakehouse's S3 endpoint, else {@code AWS_ENDPOINT_URL}, else Amazon's.
 *     Without a scheme it means HTTPS
 * @param region the region, or null for the one that the environment names
 * @param credentials the keys, or null for the AWS default chain
 */
public record StorageLocation(
        StorageProvider provider,
        String url,
        @Nullable String endpoint,
        @Nullable String region,
        @Nullable Credentials credentials) {

    /** Checks the parts against each other and puts them in their one stored form. */
    public StorageLocation {
        StorageProvider named = StorageProvider.ofUrl(url);
        if ((named == StorageProvider.LOCAL) != (provider == StorageProvider.LOCAL)) {
            throw invalid("The URL of a " + provider + " location must start with " + provider.scheme() + "://");
        }
        if (provider == StorageProvider.LOCAL && (endpoint != null || region != null || credentials != null)) {
            throw invalid("A local folder takes no endpoint, region or credentials");
        }
        if (region != null && !region.matches("[\\w-]+")) {
            throw invalid("'" + region + "' is not the name of a region");
        }
        url = provider == StorageProvider.LOCAL ? Urls.localFolder(url) : Urls.bucketFolder(named.scheme(), url);
        endpoint = endpoint == null ? null : Urls.endpoint(endpoint).toString();
    }

    /** Returns the location at a URL, whose scheme gives the provider. */
    public static StorageLocation of(String url) {
        return new StorageLocation(StorageProvider.ofUrl(url), url, null, null, null);
    }

    /** Returns the location of a local folder. */
    public static StorageLocation local(Path folder) {
        return of(Urls.of(folder.toAbsolutePath()));
    }

    /** Returns this location on another server. */
    public StorageLocation withEndpoint(@Nullable String server) {
        return new StorageLocation(provider, url, server, region, credentials);
    }

    /** Returns this location in another region. */
    public StorageLocation withRegion(@Nullable String name) {
        return new StorageLocation(provider, url, endpoint, name, credentials);
    }

    /** Returns this location with other keys. */
    public StorageLocation withCredentials(@Nullable Credentials keys) {
        return new StorageLocation(provider, url, endpoint, region, keys);
    }

    private static FirnException invalid(String problem) {
        return ErrorCode.INVALID_OPTION.error(problem);
    }
}
