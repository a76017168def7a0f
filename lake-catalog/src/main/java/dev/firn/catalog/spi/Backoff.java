package dev.firn.catalog.spi;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;

/** The pause before a writer that has lost a race tries again. It is random, so that rivals drift apart. */
final class Backoff {
    private Backoff() {}

    /** Waits for up to one step for each loss so far, and never longer than a limit. */
    static void pause(int losses, Duration step, Duration limit) {
        long longest = Math.min(losses * step.toNanos(), limit.toNanos());
        LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(longest + 1));
    }
}
