package dev.firn.volume.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.volume.StorageLocation;
import dev.firn.volume.internal.VolumeSettings;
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

    private static int port(StorageLocation location, Optional<String> setting, Map<String, String> environment) {
        S3Connection connection = S3Connection.of(location, new VolumeSettings(Path.of("c"), 0, setting, environment));
        assertThat(connection.pathStyle()).isTrue();
        return connection.endpoint().orElseThrow().getPort();
    }
}
