package dev.firn.volume;

import dev.firn.api.ErrorCode;
import java.util.Locale;
import java.util.Set;

/** A kind of storage. */
public enum StorageProvider {
    /** A folder of this machine: {@code file:///path/}. */
    LOCAL("file"),
    /** Amazon S3: {@code s3://bucket/path/}. */
    S3("s3"),
    /** Another server that speaks S3's protocol, such as MinIO: {@code s3compat://bucket/path/}. */
    S3COMPAT("s3compat");

    private static final Set<String> NOT_BUILT = Set.of("GCS", "AZURE", "HDFS", "S3GOV", "S3CHINA");

    private final String scheme;

    StorageProvider(String scheme) {
        this.scheme = scheme;
    }

    /** Returns the scheme of this provider's URLs. */
    public String scheme() {
        return scheme;
    }

    /** Returns the provider of this name, in any letter case. */
    public static StorageProvider named(String name) {
        String upper = name.toUpperCase(Locale.ROOT);
        for (StorageProvider provider : values()) {
            if (provider.name().equals(upper)) {
                return provider;
            }
        }
        String remedy = "Use 'LOCAL', 'S3' or 'S3COMPAT'.";
        throw NOT_BUILT.contains(upper)
                ? ErrorCode.UNSUPPORTED
                        .error("Storage provider " + upper + " is not supported")
                        .withRemedy(remedy)
                : ErrorCode.INVALID_OPTION
                        .error("Unknown storage provider '" + name + "'")
                        .withRemedy(remedy);
    }

    /** Returns the provider that a URL's scheme names. */
    public static StorageProvider ofUrl(String url) {
        String scheme = url.substring(0, Math.max(url.indexOf(':'), 0));
        for (StorageProvider provider : values()) {
            if (provider.scheme.equalsIgnoreCase(scheme)) {
                return provider;
            }
        }
        String remedy = "Start the URL with file://, s3:// or s3compat://.";
        throw NOT_BUILT.contains(scheme.toUpperCase(Locale.ROOT))
                ? ErrorCode.UNSUPPORTED
                        .error(scheme + ":// URLs are not supported")
                        .withRemedy(remedy)
                : ErrorCode.INVALID_OPTION
                        .error("The storage URL has no known scheme")
                        .withRemedy(remedy);
    }
}
