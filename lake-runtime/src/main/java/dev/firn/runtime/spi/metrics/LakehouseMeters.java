package dev.firn.runtime.spi.metrics;

import dev.firn.catalog.spi.Catalog;
import dev.firn.dynamic.RefreshReport;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;

/** The meters of one lakehouse in one registry. */
public final class LakehouseMeters {
    private final MeterSource lake;
    private final Consumer<RefreshReport> listener = this::record;
    private final MeterRegistry registry;
    private final DynamicTableGauges lags;

    private LakehouseMeters(MeterSource lake, MeterRegistry registry, DynamicTableGauges lags) {
        this.lake = lake;
        this.registry = registry;
        this.lags = lags;
    }

    public static LakehouseMeters bind(MeterSource lake, MeterRegistry registry) {
        Catalog catalog = lake.catalog();
        LakehouseMeters meters = new LakehouseMeters(lake, registry, DynamicTableGauges.bind(catalog, registry));
        lake.addRefreshListener(meters.listener);
        lake.commits()
                .forEach((outcome, count) -> FunctionCounter.builder("firn.commits", count, LongAdder::sum)
                        .description("Commits that were sent to the metastore")
                        .tag("outcome", outcome)
                        .register(registry));
        catalog.volumes()
                .cacheLookups()
                .forEach((result, count) -> FunctionCounter.builder("firn.cache.gets", count, LongAdder::sum)
                        .description("Remote files that were asked of the local cache")
                        .tag("result", result)
                        .register(registry));
        return meters;
    }

    /** Reads the dynamic tables now, so that a scrape that follows has every one. */
    public void update() {
        lags.update();
    }

    /** Stops counting refreshes, so that the lakehouse holds on to the registry no longer. */
    public void unbind() {
        lake.removeRefreshListener(listener);
    }

    private void record(RefreshReport report) {
        String table = report.table().toString();
        Timer.builder("firn.refreshes")
                .description("Refreshes of a dynamic table")
                .tags(
                        "table",
                        table,
                        "action",
                        report.result().map(result -> result.action().name()).orElse("FAILED"))
                .register(registry)
                .record(report.duration());
        report.result()
                .ifPresent(result -> Map.of(
                                "inserted",
                                result.rowsInserted(),
                                "updated",
                                result.rowsUpdated(),
                                "deleted",
                                result.rowsDeleted())
                        .forEach((change, rows) -> Counter.builder("firn.refresh.rows")
                                .description("Rows that refreshes changed")
                                .tags("table", table, "change", change)
                                .register(registry)
                                .increment((double) rows)));
    }
}
