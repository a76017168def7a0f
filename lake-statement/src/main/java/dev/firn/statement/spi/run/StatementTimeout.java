package dev.firn.statement.spi.run;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.engine.spi.warehouse.Cancellation;
import java.time.Duration;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Cancels a statement when its time is up. Its thread lives no longer than the statement. */
final class StatementTimeout implements AutoCloseable {
    private final Duration timeout;
    private final @Nullable Timer timer;
    private volatile boolean passed;

    /** A timeout of zero never passes. */
    StatementTimeout(Duration timeout, Cancellation cancellation) {
        this.timeout = timeout;
        this.timer = timeout.isZero() ? null : new Timer("firn-timeout", true);
        if (timer != null) {
            TimerTask cancel = new TimerTask() {
                @Override
                public void run() {
                    passed = true;
                    cancellation.request();
                }
            };
            timer.schedule(cancel, timeout.toMillis());
        }
    }

    /** Says so if it was this deadline that cancelled the statement. */
    FirnException explain(FirnException error) {
        return passed && error.code() == ErrorCode.CANCELLED
                ? ErrorCode.CANCELLED
                        .error("The statement was cancelled at its timeout of " + timeout.toSeconds() + " s")
                        .causedBy(new TimeoutException())
                : error;
    }

    @Override
    public void close() {
        if (timer != null) {
            timer.cancel();
        }
    }
}
