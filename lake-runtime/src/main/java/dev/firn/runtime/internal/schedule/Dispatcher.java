package dev.firn.runtime.internal.schedule;

import dev.firn.JobResult;
import dev.firn.catalog.spi.Catalog;
import dev.firn.catalog.spi.job.Job;
import dev.firn.catalog.spi.job.Jobs;
import dev.firn.runtime.internal.session.OpenSession;
import dev.firn.statement.spi.Failures;
import dev.firn.statement.spi.Registry.JobSource;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Finds the jobs that are due, and runs each in a session of its own. Thread-safe. */
public final class Dispatcher implements AutoCloseable {
    /** The name under which a failure to find the jobs is reported. */
    static final String ITSELF = "scheduler";

    /** The limit is for each source, so that many slow jobs of one feature cannot hold up another's. */
    private static final int RUNS_PER_SOURCE = 4;

    private static final Duration GRACE = Duration.ofSeconds(5);

    private final Jobs jobs;
    private final Clock clock;
    private final List<JobSource> sources;
    private final Supplier<OpenSession> sessions;
    private final Set<Run> running = new HashSet<>();
    private boolean closed;

    /**
     * What one pass over the jobs found.
     *
     * @param next the first time at which a job that is not running will be due; {@link Instant#MAX} if none will
     */
    public record Pass(boolean started, Instant next) {}

    private record Run(JobSource source, String name, OpenSession session) {}

    public Dispatcher(Catalog catalog, List<JobSource> sources, Supplier<OpenSession> sessions) {
        this.jobs = catalog.jobs();
        this.clock = catalog.clock();
        this.sources = sources;
        this.sessions = sessions;
    }

    /** Runs what is due, one job after the other. A source is asked for its jobs once those before it have run. */
    public List<JobResult> runDue() {
        List<JobResult> results = new ArrayList<>();
        for (JobSource source : sources) {
            admit(source, ITSELF, true).ifPresent(run -> {
                try {
                    for (Job job : list(source, run.session(), results::add)) {
                        attempt(job.name(), warnings -> !isClosed() && jobs.runIfDue(job.once(), warnings))
                                .ifPresent(results::add);
                    }
                } finally {
                    end(run);
                }
            });
        }
        return results;
    }

    /** Hands each job that is due to an executor. The listener hears of it once it has run, and freed its lease. */
    public Pass pass(Executor executor, Consumer<JobResult> listener) {
        boolean started = false;
        Instant next = Instant.MAX;
        try (OpenSession session = sessions.get()) {
            for (JobSource source : sources) {
                for (Job job : list(source, session, listener)) {
                    Instant due = nextDue(job, listener);
                    if (due.isAfter(clock.instant())) {
                        next = due.isBefore(next) ? due : next;
                    } else {
                        Optional<Run> run = admit(source, job.name(), job.overlaps());
                        run.ifPresent(
                                admitted -> executor.execute(() -> run(admitted).ifPresent(listener)));
                        started |= run.isPresent();
                    }
                }
            }
        }
        return new Pass(started, next);
    }

    private Instant nextDue(Job job, Consumer<JobResult> listener) {
        try {
            return jobs.nextDue(job).orElse(Instant.MAX);
        } catch (RuntimeException | Error e) {
            listener.accept(failure(job.name(), e));
            return Instant.MAX;
        }
    }

    private static List<Job> list(JobSource source, OpenSession session, Consumer<JobResult> listener) {
        try {
            return source.jobs(session);
        } catch (RuntimeException | Error e) {
            listener.accept(failure(ITSELF, e));
            return List.of();
        }
    }

    /** A job uses the session that listed it, so the job is listed again in the session of this run. */
    private Optional<JobResult> run(Run run) {
        try {
            return attempt(
                    run.name(),
                    warnings -> run.source().jobs(run.session()).stream()
                            .filter(job -> job.name().equals(run.name()))
                            .anyMatch(job -> jobs.runIfDue(job, warnings)));
        } finally {
            end(run);
        }
    }

    private static Optional<JobResult> attempt(String name, Predicate<Consumer<String>> work) {
        List<String> warnings = new ArrayList<>();
        try {
            return work.test(warnings::add)
                    ? Optional.of(new JobResult(name, Optional.empty(), warnings))
                    : Optional.empty();
        } catch (RuntimeException | Error e) {
            return Optional.of(failure(name, e));
        }
    }

    static JobResult failure(String name, Throwable thrown) {
        return new JobResult(name, Optional.of(Failures.of(thrown)));
    }

    private synchronized Optional<Run> admit(JobSource source, String name, boolean overlaps) {
        List<String> others = running.stream()
                .filter(run -> run.source().equals(source))
                .map(Run::name)
                .toList();
        if (closed || (!overlaps && (others.contains(name) || others.size() >= RUNS_PER_SOURCE))) {
            return Optional.empty();
        }
        Run run = new Run(source, name, sessions.get());
        running.add(run);
        return Optional.of(run);
    }

    private void end(Run run) {
        run.session().close();
        synchronized (this) {
            running.remove(run);
            notifyAll();
        }
    }

    synchronized boolean isIdle() {
        return running.isEmpty();
    }

    private synchronized boolean isClosed() {
        return closed;
    }

    /** Gives the running jobs some time to end, and then cancels them. It waits for them, as each has a lease to free. */
    @Override
    public void close() {
        List<Run> late = awaitEnd();
        if (!late.isEmpty()) {
            late.forEach(run -> run.session().cancel());
            late.forEach(run -> run.session().close());
            awaitEnd();
        }
    }

    private synchronized List<Run> awaitEnd() {
        closed = true;
        long deadline = System.nanoTime() + GRACE.toNanos();
        try {
            while (!running.isEmpty() && deadline - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return List.copyOf(running);
    }
}
