package dev.firn.catalog.internal.job;

import dev.firn.api.ErrorCode;
import dev.firn.catalog.internal.metastore.Metastore;
import dev.firn.catalog.internal.staging.Staging;
import dev.firn.catalog.internal.staging.StoredJson;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Runs jobs that are due, each under a lease in the metastore. Thread-safe. */
public final class Jobs {
    /** How long a dead holder keeps others from its job. */
    public static final Duration TERM = Duration.ofMinutes(15);

    private final Metastore metastore;
    private final StoredJson json;
    private final Clock clock;

    private record Holder(String id, Instant until) {}

    private record State(Optional<Instant> lastRun, Optional<Holder> holder) {
        static final State NEW = new State(Optional.empty(), Optional.empty());
    }

    public Jobs(Metastore metastore, StoredJson json, Clock clock) {
        this.metastore = metastore;
        this.json = json;
        this.clock = clock;
    }

    /** Runs a job, unless it is not due or another holds its lease, and tells whether it did. Its failure is thrown. */
    public boolean runIfDue(Job job) {
        Run run = new Run(job);
        if (!run.acquire()) {
            return false;
        }
        try (run) {
            job.run(run);
        }
        return true;
    }

    private final class Run implements Lease, AutoCloseable {
        private final Job job;
        private final String id = UUID.randomUUID().toString();
        private final Instant started = clock.instant();
        private Instant renewed = started;

        Run(Job job) {
            this.job = job;
        }

        boolean acquire() {
            return change(this::isFreeAndDue, state -> held(state, started));
        }

        private boolean isFreeAndDue(State state) {
            return state.holder()
                            .filter(other -> other.until().isAfter(started))
                            .isEmpty()
                    && job.nextDue(state.lastRun())
                            .filter(due -> !due.isAfter(started))
                            .isPresent();
        }

        @Override
        public void renew() {
            Instant now = clock.instant();
            if (now.isBefore(renewed.plus(TERM.dividedBy(10)))) {
                return;
            }
            if (!change(this::isMine, state -> held(state, now))) {
                throw ErrorCode.CANCELLED.error("Another process has taken over the job " + job.name());
            }
            renewed = now;
        }

        @Override
        public void close() {
            change(this::isMine, state -> new State(Optional.of(started), Optional.empty()));
        }

        private boolean isMine(State state) {
            return state.holder().filter(holder -> holder.id().equals(id)).isPresent();
        }

        private State held(State state, Instant now) {
            return new State(state.lastRun(), Optional.of(new Holder(id, now.plus(TERM))));
        }

        /** Changes the job's state if it passes a test, and nobody else changes it first. */
        private boolean change(Predicate<State> test, UnaryOperator<State> next) {
            String key = "job/" + job.name();
            try (Staging staging = new Staging(metastore, json)) {
                State state = staging.get(key, State.class).orElse(State.NEW);
                if (!test.test(state)) {
                    return false;
                }
                staging.put(key, next.apply(state), job.name());
                staging.releaseView();
                return staging.send(staging.conditions(), staging.changes()) == Metastore.Outcome.DONE;
            }
        }
    }
}
