package dev.firn.runtime.internal.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
    @Test
    void aGivenSettingOverridesItsVariable() {
        Settings settings = Settings.of(
                Map.of("engine_memory", "1.5 GB"), Map.of("FIRN_ENGINE_MEMORY", "64MB", "FIRN_CACHE_SIZE", "2GiB"));

        assertThat(settings.get(Setting.ENGINE_MEMORY)).contains(3L << 29);
        assertThat(settings.get(Setting.CACHE_SIZE)).contains(2L << 30);
        assertThat(settings.get(Setting.ENGINE_THREADS)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "engine_memory, lots",
        "engine_memory, 512",
        "cache_size, 99999999999TB",
        "engine_threads, 0",
        "scratch_dir, s3://bucket/tmp",
        "default_volume, ftp://host/tables",
        "s3_endpoint, http://user:hunter2@127.0.0.1",
        "engine_size, 2GB"
    })
    void aBadValueOrUnknownNameIsRefusedByName(String name, String value) {
        assertThatThrownBy(() -> Settings.of(Map.of(name, value), Map.of()))
                .hasMessageStartingWith("Setting " + name)
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void aMisspeltVariableIsRefusedAndAnUnrelatedOneIsLeftAlone() {
        assertThatThrownBy(() -> Settings.of(Map.of(), Map.of("FIRN_ENGINE_THREAD", "2")))
                .hasMessageContaining("Did you mean FIRN_ENGINE_THREADS?");
        assertThat(Settings.of(Map.of(), Map.of("FIRN_LAKE", "x", "FIRN_SERVICE_HOST", "y"))
                        .get(Setting.ENGINE_THREADS))
                .isEmpty();
    }
}
