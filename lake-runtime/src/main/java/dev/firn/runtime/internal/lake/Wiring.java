package dev.firn.runtime.internal.lake;

import dev.firn.api.ScalarFunction;
import dev.firn.dml.spi.DmlFeature;
import dev.firn.dml.spi.UpkeepFeature;
import dev.firn.dynamic.spi.DynamicFeature;
import dev.firn.engine.spi.Warehouses;
import dev.firn.engine.spi.warehouse.DuckDbLimits;
import dev.firn.engine.spi.warehouse.Warehouse;
import dev.firn.external.spi.ExternalFeature;
import dev.firn.runtime.internal.settings.Setting;
import dev.firn.runtime.internal.settings.Settings;
import dev.firn.statement.spi.Feature;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.core.CoreLanguage;
import dev.firn.volume.spi.location.VolumeSettings;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Which parts make a lakehouse, and what each takes from the settings. */
final class Wiring {
    private static final long CACHE_BYTES = 10L << 30;

    private Wiring() {}

    static Registry language(List<ScalarFunction> functions, List<Feature> more) {
        Stream<Feature> usual =
                Stream.of(new DmlFeature(), new ExternalFeature(), new DynamicFeature(), new UpkeepFeature());
        return CoreLanguage.with(functions, Stream.concat(usual, more.stream()).toList());
    }

    static VolumeSettings volumes(Path folder, Settings settings) {
        return new VolumeSettings(
                settings.get(Setting.CACHE_DIR).orElse(folder.resolve("cache")),
                settings.get(Setting.CACHE_SIZE).orElse(CACHE_BYTES),
                settings.get(Setting.S3_ENDPOINT),
                settings.environment());
    }

    static Warehouse warehouse(Path folder, Settings settings) {
        return Warehouses.embedded(new DuckDbLimits(
                settings.get(Setting.ENGINE_MEMORY),
                settings.get(Setting.ENGINE_THREADS),
                settings.get(Setting.SCRATCH_DIR).orElse(folder.resolve("scratch")),
                settings.get(Setting.SCRATCH_SIZE)));
    }
}
