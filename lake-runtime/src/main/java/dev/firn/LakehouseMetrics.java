package dev.firn;

import dev.firn.runtime.spi.metrics.LakehouseMeters;
import dev.firn.runtime.spi.metrics.MeterSource;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;

/**
 * Reports a lakehouse's lags, refreshes, commits and cache to Micrometer, whose {@code micrometer-core} the caller puts
 * on the class path.
 *
 * <pre>{@code
 * LakehouseMetrics.of(lake).bindTo(registry);
 * }</pre>
 *
 * <p>Lags are read from the metastore, so they are right whichever process refreshes. The rest counts this process's work.
 */
public final class LakehouseMetrics implements MeterBinder {
    private final MeterSource lake;

    private LakehouseMetrics(MeterSource lake) {
        this.lake = lake;
    }

    /** Returns the meters of a lakehouse, which last as long as it is open. */
    public static LakehouseMetrics of(Lakehouse lake) {
        return new LakehouseMetrics((MeterSource) lake);
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        LakehouseMeters.bind(lake, registry);
    }
}
