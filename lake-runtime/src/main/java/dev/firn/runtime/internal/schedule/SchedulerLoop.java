package dev.firn.runtime.internal.schedule;

import dev.firn.JobResult;
import dev.firn.Scheduler;
import dev.firn.catalog.spi.Catalog;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The thread that wakes when a job falls due. It also polls, since another process may define a job, free a lease or
 * die, and since the lakehouse's clock need not be the one that it sleeps by.
 */
public final class SchedulerLoop implements Scheduler {
    private static final Logger LOG = LoggerFactory.getLogger(Scheduler.class);
    private static final Duration SHORTEST_POLL = Duration.ofMillis(50);
    private static final Duration LONGEST_POLL = Duration.ofMillis(500);

    /** The longest time between two passes while nothing is committed, as a job can fall due without a commit. */
    private static final Duration PASS_TERM = Duration.ofSeconds(10);

    /** After so many failures in a row the metastore itself is likely at fault, and jobs are tried less often. */
    private static final int FAILURES_TO_SLOW_DOWN = 10;

    private final Catalog catalog;
    private final Dispatcher dispatcher;
    private final Consumer<JobResult> listener;
    private final Consumer<Scheduler> onClose;
    private final ExecutorService workers = Executors.newCachedThreadPool(task -> thread(task, "firn-job"));
    private final Thread loop = thread(this::loop, "firn-scheduler");
    private final Semaphore wakeUps = new Semaphore(0);
    private final AtomicInteger failures = new AtomicInteger();
    private volatile boolean closed;

    private long seenVersion = -1;
    private Instant nextPass = Instant.MIN;
    private Duration poll = LONGEST_POLL;

    public SchedulerLoop(
            Catalog catalog, Dispatcher dispatcher, Consumer<JobResult> listener, Consumer<Scheduler> onClose) {
        this.catalog = catalog;
        this.dispatcher = dispatcher;
        this.listener = listener;
        this.onClose = onClose;
    }

    private static Thread thread(Runnable task, String name) {
        Thread thread = new Thread(task, name);
        thread.setDaemon(false);
        return thread;
    }

    /** The listener of a scheduler that was given none. */
    public static void log(JobResult result) {
        result.failure().ifPresent(failure -> LOG.warn("The job {} failed: {}", result.name(), failure.getMessage()));
    }

    public void start() {
        loop.start();
    }

    private void loop() {
        try {
            while (!closed) {
                if (wakeUps.tryAcquire(step().toNanos(), TimeUnit.NANOSECONDS)) {
                    wakeUps.drainPermits();
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Starts what is due, and returns how long to sleep. */
    private Duration step() {
        try {
            long version = catalog.jobs().version();
            Instant now = catalog.clock().instant();
            poll = min(poll.multipliedBy(2), LONGEST_POLL);
            if (version != seenVersion || !now.isBefore(nextPass)) {
                boolean settled = dispatcher.isIdle();
                Dispatcher.Pass pass = dispatcher.pass(workers, this::ended);
                // While a job runs, what is due can change without a commit.
                seenVersion = settled && !pass.started() ? version : -1;
                nextPass = min(pass.next(), now.plus(PASS_TERM));
                poll = pass.started() && failures.get() < FAILURES_TO_SLOW_DOWN ? SHORTEST_POLL : poll;
            }
            return min(poll, Duration.between(catalog.clock().instant(), nextPass));
        } catch (RuntimeException | Error e) {
            tell(Dispatcher.failure(Dispatcher.ITSELF, e));
            return LONGEST_POLL.multipliedBy(2);
        }
    }

    private static <T extends Comparable<T>> T min(T one, T other) {
        return one.compareTo(other) <= 0 ? one : other;
    }

    /** Only a success wakes the loop. A failed job may still be due, and would otherwise be retried without a pause. */
    private void ended(JobResult result) {
        if (result.failure().isEmpty()) {
            failures.set(0);
            wakeUps.release();
        } else {
            failures.incrementAndGet();
        }
        tell(result);
    }

    private void tell(JobResult result) {
        try {
            if (!closed || result.failure().isEmpty()) {
                listener.accept(result);
            }
        } catch (Exception | Error e) {
            LOG.warn("The scheduler's listener failed", e);
        }
    }

    @Override
    public void close() {
        closed = true;
        wakeUps.release();
        try {
            if (!Thread.currentThread().equals(loop)) {
                loop.join();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        dispatcher.close();
        workers.shutdown();
        onClose.accept(this);
    }
}
