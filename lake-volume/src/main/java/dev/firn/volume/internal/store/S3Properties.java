package dev.firn.volume.internal.store;

import dev.firn.api.ErrorCode;
import dev.firn.volume.spi.location.AssumedRole;
import dev.firn.volume.spi.location.Credentials;
import dev.firn.volume.spi.location.Encryption;
import dev.firn.volume.spi.location.StorageLocation;
import dev.firn.volume.spi.location.VolumeSettings;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Reads the properties of Iceberg's S3FileIO, in which catalogs say how to reach a table's files. */
final class S3Properties {
    private final Map<String, String> properties;

    S3Properties(Map<String, String> properties) {
        this.properties = properties;
    }

    /** Returns the connection to a location, with the properties overriding the location's own settings. */
    S3Connection over(StorageLocation location, VolumeSettings settings) {
        if (flag("s3.remote-signing-enabled").orElse(false)) {
            throw ErrorCode.UNSUPPORTED
                    .error("Remote signing of S3 requests is not supported")
                    .withRemedy("Have the catalog vend credentials, or use an external volume.");
        }
        // A catalog's text is never taken for an env: reference, or it could read this process's variables.
        Optional<Credentials> keys = text("s3.access-key-id")
                .map(id -> new Credentials(
                        id,
                        text("s3.secret-access-key").orElse(""),
                        text("s3.session-token").orElse(null)));
        Optional<AssumedRole> role = text("client.assume-role.arn")
                .map(arn -> new AssumedRole(
                        arn, text("client.assume-role.external-id").orElse(null)));
        StorageLocation merged = new StorageLocation(
                location.provider(),
                location.url(),
                text("s3.endpoint").orElse(location.endpoint()),
                text("client.region").or(() -> text("s3.region")).orElse(location.region()),
                null,
                role.orElse(keys.isPresent() ? null : location.role()),
                encryption().orElse(location.encryption()));
        return S3Connection.of(
                merged,
                keys.or(() ->
                        Optional.ofNullable(location.credentials()).map(own -> own.resolve(settings.environment()))),
                flag("s3.path-style-access"),
                settings);
    }

    private Optional<Encryption> encryption() {
        return switch (text("s3.sse.type").orElse("none").toLowerCase(Locale.ROOT)) {
            case "none" -> Optional.empty();
            case "s3" -> Optional.of(new Encryption(Encryption.Type.AWS_SSE_S3, null));
            case "kms" ->
                Optional.of(new Encryption(
                        Encryption.Type.AWS_SSE_KMS, text("s3.sse.key").orElse(null)));
            default ->
                throw ErrorCode.UNSUPPORTED.error("Of the values of s3.sse.type, only none, s3 and kms are supported");
        };
    }

    private Optional<Boolean> flag(String name) {
        return text(name).map(Boolean::parseBoolean);
    }

    private Optional<String> text(String name) {
        return Optional.ofNullable(properties.get(name)).filter(value -> !value.isBlank());
    }
}
