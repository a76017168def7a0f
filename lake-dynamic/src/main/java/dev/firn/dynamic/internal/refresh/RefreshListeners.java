package dev.firn.dynamic.internal.refresh;

import dev.firn.dynamic.RefreshReport;
import dev.firn.statement.spi.LakehouseParts;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The listeners to the refreshes that this process makes in one lakehouse. Thread-safe. */
public final class RefreshListeners {
    private static final Logger LOG = LoggerFactory.getLogger(RefreshListeners.class);

    private final List<Consumer<RefreshReport>> listeners = new CopyOnWriteArrayList<>();

    public static RefreshListeners of(LakehouseParts engine) {
        return engine.registry().shared(RefreshListeners.class);
    }

    public void add(Consumer<RefreshReport> listener) {
        listeners.add(listener);
    }

    public void remove(Consumer<RefreshReport> listener) {
        listeners.remove(listener);
    }

    /** Calls every listener. It never throws, as the refresh may have committed. */
    void tell(RefreshReport report) {
        for (Consumer<RefreshReport> listener : listeners) {
            try {
                listener.accept(report);
            } catch (Exception | Error e) {
                LOG.warn("A listener failed on the refresh of {}", report.table(), e);
            }
        }
    }
}
