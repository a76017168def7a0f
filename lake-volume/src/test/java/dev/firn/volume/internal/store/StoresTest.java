package dev.firn.volume.internal.store;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.api.FirnException;
import dev.firn.volume.internal.cache.FileCache;
import dev.firn.volume.spi.location.StorageLocation;
import dev.firn.volume.spi.location.VolumeSettings;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StoresTest {
    @ParameterizedTest
    @CsvSource({
        "gcs://b/, iceberg-gcp-bundle",
        "azure://a.blob.core.windows.net/c/, iceberg-azure-bundle",
        "hdfs://127.0.0.1:1/, hadoop-client-runtime"
    })
    void aProviderWhoseJarsAreMissingNamesThem(String url, String jar, @TempDir Path folder) {
        try (FileCache cache = new FileCache(folder, 0);
                Stores stores = new Stores(VolumeSettings.of(folder, 0), cache)) {
            assertThatThrownBy(() -> stores.of(StorageLocation.of(url), Map.of()))
                    .isInstanceOf(FirnException.class)
                    .hasMessageContaining(jar);
        }
    }
}
