package dev.firn.volume.spi.location;

import dev.firn.api.ErrorCode;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Pattern;

/** A kind of storage. */
public enum StorageProvider {
    /** A folder of this machine: {@code file:///path/}. */
    LOCAL("file"),
    /** Amazon S3: {@code s3://bucket/path/}. */
    S3("s3", "s3a", "s3n"),
    /** Amazon S3 in the US government regions: {@code s3gov://bucket/path/}. */
    S3GOV("s3gov"),
    /** Amazon S3 in China: {@code s3china://bucket/path/}. */
    S3CHINA("s3china"),
    /** Another server that speaks S3's protocol, such as MinIO: {@code s3compat://bucket/path/}. */
    S3COMPAT("s3compat"),
    /** Google Cloud Storage, through Iceberg's {@code iceberg-gcp}: {@code gcs://bucket/path/}. */
    GCS("gcs", "gs"),
    /**
     * Azure storage, through Iceberg's {@code iceberg-azure}: {@code
     * azure://account.blob.core.windows.net/container/path/}.
     */
    AZURE("azure", "abfss", "abfs", "wasbs", "wasb"),
    /** HDFS, or any other file system of the Hadoop client: {@code hdfs://namenode:8020/path/}. */
    HDFS("hdfs", "viewfs", "webhdfs", "swebhdfs");

    private final String scheme;
    private final Pattern urls;

    StorageProvider(String... schemes) {
        this.scheme = schemes[0];
        this.urls = Pattern.compile("(?i)(" + String.join("|", schemes) + "):");
    }

    /** Returns the usual scheme of this provider's URLs. */
    String scheme() {
        return scheme;
    }

    /** Tells whether this provider speaks S3's protocol. */
    public boolean isS3() {
        return scheme.startsWith("s3");
    }

    /** Returns the provider of this name, in any letter case. */
    public static StorageProvider named(String name) {
        return Arrays.stream(values())
                .filter(provider -> provider.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> ErrorCode.INVALID_OPTION
                        .error("Unknown storage provider '" + name + "'")
                        .withRemedy("Use one of " + Arrays.toString(values()) + "."));
    }

    /** Returns the provider that a URL's scheme names. */
    static StorageProvider ofUrl(String url) {
        return find(url)
                .orElseThrow(() -> ErrorCode.INVALID_OPTION
                        .error("The storage URL has no known scheme")
                        .withRemedy("Start the URL with file://, s3://, s3compat://, gcs://, azure:// or hdfs://."));
    }

    /** Returns the provider that a URL's scheme names, if any does. */
    public static Optional<StorageProvider> find(String url) {
        return Arrays.stream(values())
                .filter(provider -> provider.urls.matcher(url).lookingAt())
                .findFirst();
    }
}
