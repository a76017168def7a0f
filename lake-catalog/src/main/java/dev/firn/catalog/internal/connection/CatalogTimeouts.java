package dev.firn.catalog.internal.connection;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.api.spi.Causes;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a catalog that hangs from costing each of its callers a whole timeout. Once a request has timed out, the next
 * ones go out only after the catalog has answered a probe, which is waited for briefly. Thread-safe.
 */
final class CatalogTimeouts {
    private static final Duration PROBE_WAIT = Duration.ofSeconds(2);

    /** A probe that nobody waits for still takes a thread, until its own timeout. */
    private static final int MAX_PROBES = 32;

    private final Name integration;
    private final Runnable probe;
    private @Nullable Throwable unanswered;
    private int probes;

    /** Marks the failure of a request that was not sent, as the whole catalog is silent. */
    private static final class Silence extends RuntimeException {
        private static final long serialVersionUID = 1;

        Silence(Throwable timeout) {
            super("No answer to a probe", timeout);
        }
    }

    /** The probe is any cheap request. A refusal is an answer too. */
    CatalogTimeouts(Name integration, Runnable probe) {
        this.integration = integration;
        this.probe = probe;
    }

    static boolean isSilence(FirnException failure) {
        return failure.getCause() instanceof Silence;
    }

    /** Takes note of what a request threw. */
    synchronized void failed(Throwable thrown) {
        timeout(thrown).ifPresent(timeout -> unanswered = timeout);
    }

    private static Optional<SocketTimeoutException> timeout(Throwable thrown) {
        return Causes.find(thrown, SocketTimeoutException.class);
    }

    /** Throws if the catalog has let a request time out, and does not answer now either. */
    synchronized void requireAnswering() {
        if (unanswered != null && probes < MAX_PROBES) {
            Thread thread = new Thread(this::probe, "firn-catalog-probe");
            thread.setDaemon(true);
            thread.start();
            probes++;
        }
        long deadline = System.nanoTime() + PROBE_WAIT.toNanos();
        while (unanswered != null) {
            if (probes == 0 || deadline - System.nanoTime() <= 0) {
                throw ErrorCode.STORAGE_FAILURE
                        .error("The catalog of " + integration
                                + " failed: a request timed out, and it still does not answer")
                        .on(integration)
                        .causedBy(new Silence(unanswered));
            }
            try {
                TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw ErrorCode.CANCELLED.error("The wait for the catalog of " + integration + " was interrupted");
            }
        }
    }

    private void probe() {
        boolean answered = true;
        try {
            probe.run();
        } catch (RuntimeException | LinkageError e) {
            answered = timeout(e).isEmpty();
        } finally {
            ended(answered);
        }
    }

    private synchronized void ended(boolean answered) {
        probes--;
        if (answered) {
            unanswered = null;
        }
        notifyAll();
    }
}
