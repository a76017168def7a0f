package dev.firn.runtime.spi.metrics;

import dev.firn.catalog.spi.Catalog;
import dev.firn.dynamic.spi.Refreshes;
import dev.firn.dynamic.spi.Refreshes.Freshness;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The gauges of each dynamic table, which come and go with it. Reads within a second share one view of the metastore. */
final class DynamicTableGauges {
    private static final Duration SHARED_FOR = Duration.ofSeconds(1);

    private final Catalog catalog;
    private final MultiGauge lag;
    private final MultiGauge target;
    private final MultiGauge suspended;
    private volatile Reading last = new Reading(Instant.EPOCH, Map.of());

    private record Reading(Instant time, Map<String, Freshness> tables) {}

    private DynamicTableGauges(Catalog catalog, MeterRegistry registry) {
        this.catalog = catalog;
        lag = MultiGauge.builder("firn.lag")
                .baseUnit("seconds")
                .description("The age of a dynamic table's rows")
                .register(registry);
        target = MultiGauge.builder("firn.target.lag")
                .baseUnit("seconds")
                .description("Its TARGET_LAG")
                .register(registry);
        suspended = MultiGauge.builder("firn.suspended")
                .description("1 if it is itself suspended")
                .register(registry);
    }

    static DynamicTableGauges bind(Catalog catalog, MeterRegistry registry) {
        DynamicTableGauges lags = new DynamicTableGauges(catalog, registry);
        // Reading any gauge finds new tables. While there are no tables, this is the only gauge.
        Gauge.builder("firn.dynamic.tables", () -> lags.recent().size())
                .description("How many dynamic tables there are")
                .register(registry);
        lags.update();
        return lags;
    }

    void update() {
        Map<String, Freshness> tables = Refreshes.freshness(catalog);
        last = new Reading(catalog.clock().instant(), tables);
        show(
                lag,
                tables,
                table -> table.dataTimestamp()
                        .map(time -> Duration.between(time, catalog.clock().instant())
                                        .toMillis()
                                / 1000.0));
        show(target, tables, table -> table.targetLag().seconds().map(Long::doubleValue));
        show(suspended, tables, table -> Optional.of(table.suspended() ? 1.0 : 0.0));
    }

    private void show(MultiGauge gauge, Map<String, Freshness> tables, Function<Freshness, Optional<Double>> value) {
        gauge.register(tables.entrySet().stream()
                .filter(table -> value.apply(table.getValue()).isPresent())
                .map(Map.Entry::getKey)
                .<MultiGauge.Row<?>>map(name -> MultiGauge.Row.of(
                        Tags.of("table", name),
                        () -> Optional.ofNullable(recent().get(name))
                                .flatMap(value)
                                .orElse(Double.NaN)))
                .toList());
    }

    private Map<String, Freshness> recent() {
        if (Duration.between(last.time(), catalog.clock().instant()).abs().compareTo(SHARED_FOR) >= 0) {
            update();
        }
        return last.tables();
    }
}
