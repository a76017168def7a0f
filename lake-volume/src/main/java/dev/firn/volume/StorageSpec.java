package dev.firn.volume;

import dev.firn.api.spi.annotation.Internal;
import dev.firn.volume.spi.location.AssumedRole;
import dev.firn.volume.spi.location.Credentials;
import dev.firn.volume.spi.location.Encryption;
import dev.firn.volume.spi.location.StorageLocation;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A folder in some storage and how to reach it, for a volume or a stage. It is immutable: a method that sets something
 * returns a new spec. All but the URL is for S3 and the servers that speak its protocol.
 *
 * <pre>{@code
 * StorageSpec.at("s3://bucket/lake/").endpoint("http://127.0.0.1:9000").credentials("env:LAKE_KEY", "env:LAKE_SECRET")
 * }</pre>
 */
public final class StorageSpec {
    private final StorageLocation location;

    @Internal
    public StorageSpec(StorageLocation location) {
        this.location = location;
    }

    /** Returns the folder at a URL that starts with {@code file://}, {@code s3://}, {@code gcs://} or another scheme. */
    public static StorageSpec at(String url) {
        return new StorageSpec(StorageLocation.of(url));
    }

    /** Returns a folder of this machine. */
    public static StorageSpec at(Path folder) {
        return new StorageSpec(StorageLocation.local(folder));
    }

    /** Returns the URL, which ends in a slash. */
    public String url() {
        return location.url();
    }

    /** Returns the server, unless it is the lakehouse's {@code s3_endpoint}. */
    public Optional<String> endpoint() {
        return Optional.ofNullable(location.endpoint());
    }

    /** Sets the server. Without a scheme it means HTTPS. */
    public StorageSpec endpoint(String endpoint) {
        return new StorageSpec(location.withEndpoint(Objects.requireNonNull(endpoint)));
    }

    /** Returns the region, unless it is the one that the environment names. */
    public Optional<String> region() {
        return Optional.ofNullable(location.region());
    }

    /** Sets the region. */
    public StorageSpec region(String region) {
        return new StorageSpec(new StorageLocation(
                location.provider(),
                location.url(),
                location.endpoint(),
                Objects.requireNonNull(region),
                location.credentials(),
                location.role(),
                location.encryption()));
    }

    /**
     * Sets the keys, in place of the AWS default chain. Each is a literal, which is stored encrypted, or {@code env:NAME}
     * for the value that an environment variable has when the keys are used.
     */
    public StorageSpec credentials(String keyId, String secretKey) {
        return new StorageSpec(location.withCredentials(Credentials.of(keyId, secretKey)));
    }

    /** As {@link #credentials(String, String)}, for temporary keys. */
    public StorageSpec credentials(String keyId, String secretKey, String sessionToken) {
        return new StorageSpec(location.withCredentials(new Credentials(keyId, secretKey, sessionToken)));
    }

    /**
     * Makes the keys assume an AWS role.
     *
     * @param externalId what the role's trust policy asks of callers, or null if it asks nothing
     */
    public StorageSpec assumeRole(String arn, @Nullable String externalId) {
        return new StorageSpec(location.withRole(new AssumedRole(arn, externalId)));
    }

    /** Asks the server to encrypt new files under keys that it keeps. */
    public StorageSpec sseS3() {
        return new StorageSpec(location.withEncryption(new Encryption(Encryption.Type.AWS_SSE_S3, null)));
    }

    /** Asks the server to encrypt new files under a KMS key, or with null under the account's default one. */
    public StorageSpec sseKms(@Nullable String keyId) {
        return new StorageSpec(location.withEncryption(new Encryption(Encryption.Type.AWS_SSE_KMS, keyId)));
    }

    /** Returns the form that the metastore holds. */
    @Internal
    public StorageLocation location() {
        return location;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof StorageSpec spec && location.equals(spec.location);
    }

    @Override
    public int hashCode() {
        return location.hashCode();
    }

    @Override
    public String toString() {
        return url();
    }
}
