package dev.firn.engine.spi.warehouse;

import dev.firn.api.ErrorCode;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The request, from any thread, that one statement stop. */
public final class Cancellation {
    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
    private volatile boolean requested;

    public void request() {
        requested = true;
        listeners.forEach(Runnable::run);
    }

    /** Runs an action at each later request. */
    public void onRequest(Runnable listener) {
        listeners.add(listener);
    }

    public boolean isRequested() {
        return requested;
    }

    /** Throws if the statement should stop. */
    public void check() {
        if (requested) {
            throw ErrorCode.CANCELLED.error("The statement was cancelled");
        }
    }
}
