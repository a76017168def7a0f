package dev.firn.runtime.spi.metrics;

import dev.firn.catalog.spi.Catalog;
import dev.firn.dynamic.RefreshReport;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;

/** What the meters read from an open lakehouse. */
public interface MeterSource {
    Catalog catalog();

    /** Returns the running counts of this process's commits, by their outcome. */
    Map<String, LongAdder> commits();

    void addRefreshListener(Consumer<RefreshReport> listener);

    void removeRefreshListener(Consumer<RefreshReport> listener);
}
