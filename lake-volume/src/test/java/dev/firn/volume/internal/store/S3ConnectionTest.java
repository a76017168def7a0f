package dev.firn.volume.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.volume.spi.location.AssumedRole;
import dev.firn.volume.spi.location.Credentials;
import dev.firn.volume.spi.location.Encryption;
import dev.firn.volume.spi.location.StorageLocation;
import dev.firn.volume.spi.location.VolumeSettings;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class S3ConnectionTest {
    private static final StorageLocation BUCKET = StorageLocation.of("s3compat://b/");
    private static final Map<String, String> ENVIRONMENT = Map.of("AWS_ENDPOINT_URL", "http://127.0.0.1:3");

    @Test
    void theLocationWinsOverTheSettingAndTheSettingOverTheEnvironment() {
        assertThat(port(BUCKET.withEndpoint("127.0.0.1:1"), Optional.of("127.0.0.1:2"), ENVIRONMENT))
                .isEqualTo(1);
        assertThat(port(BUCKET, Optional.of("127.0.0.1:2"), ENVIRONMENT)).isEqualTo(2);
        assertThat(port(BUCKET, Optional.empty(), ENVIRONMENT)).isEqualTo(3);
    }

    @Test
    void compatibleStorageNeverFallsBackToAmazon() {
        assertThatThrownBy(() -> port(BUCKET, Optional.empty(), Map.of())).hasMessageContaining("has no endpoint");
    }

    @Test
    void whatACatalogVendsWinsOverTheLocation() {
        StorageLocation own = BUCKET.withEndpoint("127.0.0.1:1")
                .withCredentials(Credentials.of("env:UNSET", "own"))
                .withRole(new AssumedRole("arn:own", null));

        S3Connection connection = vended(
                own,
                Map.of(
                        "s3.endpoint", "http://127.0.0.1:2",
                        "s3.access-key-id", "id",
                        "s3.secret-access-key", "secret",
                        "s3.session-token", "token",
                        "client.region", "eu-north-1",
                        "s3.path-style-access", "false",
                        "s3.sse.type", "kms",
                        "s3.sse.key", "key"));

        assertThat(connection.endpoint().orElseThrow().getPort()).isEqualTo(2);
        assertThat(connection.credentials()).contains(new Credentials("id", "secret", "token"));
        assertThat(connection.role()).isEmpty();
        assertThat(connection.region()).contains("eu-north-1");
        assertThat(connection.pathStyle()).isFalse();
        assertThat(connection.encryption()).contains(new Encryption(Encryption.Type.AWS_SSE_KMS, "key"));
    }

    @Test
    void aVendedKeyIsNeverAReferenceToAVariable() {
        Map<String, String> keys = Map.of("s3.access-key-id", "env:AWS_ENDPOINT_URL", "s3.secret-access-key", "s");

        assertThat(vended(BUCKET, keys).credentials()).contains(Credentials.of("env:AWS_ENDPOINT_URL", "s"));
    }

    @Test
    void aPropertyThatCannotBeHonouredIsRefused() {
        assertThatThrownBy(() -> vended(BUCKET, Map.of("s3.sse.type", "custom")))
                .hasMessageContaining("s3.sse.type");
        assertThatThrownBy(() -> vended(BUCKET, Map.of("s3.remote-signing-enabled", "true")))
                .hasMessageContaining("signing");
    }

    @Test
    void aRoleIsAssumedAtTheServerThatHoldsTheFiles() {
        S3Connection connection = vended(BUCKET.withEndpoint("127.0.0.1:1"), Map.of());

        assertThat(connection.stsEndpoint()).isEqualTo(connection.endpoint());
    }

    private static S3Connection vended(StorageLocation location, Map<String, String> properties) {
        return new S3Properties(properties)
                .over(location, new VolumeSettings(Path.of("c"), 0, Optional.empty(), ENVIRONMENT));
    }

    private static int port(StorageLocation location, Optional<String> setting, Map<String, String> environment) {
        S3Connection connection =
                new S3Properties(Map.of()).over(location, new VolumeSettings(Path.of("c"), 0, setting, environment));
        assertThat(connection.pathStyle()).isTrue();
        return connection.endpoint().orElseThrow().getPort();
    }
}
