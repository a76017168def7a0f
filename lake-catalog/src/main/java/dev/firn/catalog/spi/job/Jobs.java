package dev.firn.catalog.spi.job;

import dev.firn.api.ErrorCode;
import dev.firn.catalog.spi.metastore.Metastore;
import dev.firn.catalog.spi.staging.Staging;
import dev.firn.catalog.spi.staging.StoredJson;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Timer;
import java.util.TimerTask;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs jobs that are due, each under a lease in the metastore. Thread-safe. */
public final class Jobs {
    private static final Logger LOG = LoggerFactory.getLogger(Jobs.class);

    /** How long a dead holder keeps others from its job. A live one renews its lease for as long as the job runs. */
    public static final Duration TERM = Duration.ofSeconds(30);

    private static final Duration RENEWAL = TERM.dividedBy(3);

    private final Metastore metastore;
    private final StoredJson json;
    private final Clock clock;
    private final Map<String, Hold> holds = new HashMap<>();

    private record Holder(String id, Instant until) {}

    private record State(Optional<Instant> lastRun, Optional<Holder> holder) {
        static final State NEW = new State(Optional.empty(), Optional.empty());
    }

    public Jobs(Metastore metastore, StoredJson json, Clock clock) {
        this.metastore = metastore;
        this.json = json;
        this.clock = clock;
    }

    /** Returns a number that grows with every commit, so the jobs and their due times are unchanged while it is. */
    public long version() {
        try (Metastore.View view = metastore.view()) {
            return view.version();
        }
    }

    /** Returns when a job can next be run here: when it is due, and no lease stands in the way. */
    public Optional<Instant> nextDue(Job job) {
        State state;
        try (Staging staging = new Staging(metastore, json)) {
            state = staging.get(key(job), State.class).orElse(State.NEW);
        }
        return nextDue(job, state);
    }

    private Optional<Instant> nextDue(Job job, State state) {
        Instant free = state.holder()
                .filter(holder -> joinable(job).filter(hold -> hold.isIn(state)).isEmpty())
                .map(Holder::until)
                .orElse(Instant.MIN);
        return job.nextDue(state.lastRun()).map(due -> due.isBefore(free) ? free : due);
    }

    private synchronized Optional<Hold> joinable(Job job) {
        return Optional.ofNullable(holds.get(job.name())).filter(hold -> job.overlaps());
    }

    /** Runs a job, unless it is not due or another holds its lease, and tells whether it did. Its failure is thrown. */
    public boolean runIfDue(Job job) {
        return runIfDue(job, warning -> {});
    }

    /** Runs a job as {@link #runIfDue(Job)} does, and passes its warnings on. */
    public boolean runIfDue(Job job, Consumer<String> warnings) {
        Optional<Hold> taken = acquire(job);
        if (taken.isEmpty()) {
            return false;
        }
        try (Hold hold = taken.get()) {
            job.run(hold, warnings);
        }
        return true;
    }

    private synchronized Optional<Hold> acquire(Job job) {
        Optional<Hold> own = joinable(job);
        Hold hold = own.orElseGet(() -> new Hold(job));
        Instant now = clock.instant();
        Predicate<State> isDue =
                state -> nextDue(job, state).filter(due -> !due.isAfter(now)).isPresent();
        if (!change(job, isDue, state -> hold.extended(state, now))) {
            return Optional.empty();
        }
        hold.enter(now);
        return Optional.of(hold);
    }

    /** Changes a job's state if it passes a test, and nobody else changes it first. */
    private boolean change(Job job, Predicate<State> test, UnaryOperator<State> next) {
        try (Staging staging = new Staging(metastore, json)) {
            State state = staging.get(key(job), State.class).orElse(State.NEW);
            if (!test.test(state)) {
                return false;
            }
            staging.put(key(job), next.apply(state), job.name());
            staging.releaseView();
            return staging.send(staging.conditions(), staging.changes()) == Metastore.Outcome.DONE;
        }
    }

    private static String key(Job job) {
        return "job/" + job.name();
    }

    /** A lease, and the runs under it. Its thread lives no longer than they do. */
    private final class Hold implements Lease, AutoCloseable {
        private final Job job;
        private final String id = UUID.randomUUID().toString();
        private @Nullable Timer heartbeat;
        private Instant started = Instant.MIN;
        private volatile Instant renewed = Instant.MIN;
        private int runs;

        Hold(Job job) {
            this.job = job;
        }

        void enter(Instant now) {
            started = now;
            renewed = now;
            if (runs++ == 0) {
                holds.put(job.name(), this);
                heartbeat = new Timer("firn-lease", true);
                heartbeat.schedule(new Beat(), RENEWAL.toMillis(), RENEWAL.toMillis() / 4);
            }
        }

        @Override
        public void renew() {
            Instant now = clock.instant();
            if (now.isBefore(renewed.plus(RENEWAL))) {
                return;
            }
            synchronized (Jobs.this) {
                if (!change(job, this::isIn, state -> extended(state, now))) {
                    throw ErrorCode.CANCELLED.error("Another process has taken over the job " + job.name());
                }
                renewed = now;
            }
        }

        @Override
        public void close() {
            synchronized (Jobs.this) {
                if (--runs == 0) {
                    holds.remove(job.name(), this);
                    Objects.requireNonNull(heartbeat).cancel();
                    change(job, this::isIn, state -> new State(Optional.of(started), Optional.empty()));
                }
            }
        }

        boolean isIn(State state) {
            return state.holder().filter(holder -> holder.id().equals(id)).isPresent();
        }

        State extended(State state, Instant now) {
            return new State(state.lastRun(), Optional.of(new Holder(id, now.plus(TERM))));
        }

        private final class Beat extends TimerTask {
            @Override
            public void run() {
                try {
                    renew();
                } catch (RuntimeException e) {
                    // The job learns of it from its own next renewal.
                    LOG.debug("The lease of {} was not renewed", job.name(), e);
                }
            }
        }
    }
}
