package dev.firn.catalog.spi.session;

import dev.firn.api.ErrorCode;
import dev.firn.catalog.spi.metastore.Change;
import dev.firn.catalog.spi.metastore.Condition;
import dev.firn.catalog.spi.metastore.Metastore;
import dev.firn.catalog.spi.staging.Staging;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Tells live sessions from dead ones where processes share no disk: by a lease in the metastore, which the session's own
 * statements renew, as a library runs nothing in the background.
 */
final class SessionLeases implements Liveness {
    /** How long a session may be idle and keep its temporary objects. */
    public static final Duration TERM = Duration.ofDays(3);

    private static final Duration RENEWAL = Duration.ofHours(1);

    private final Supplier<Staging> stagings;
    private final Clock clock;
    private final Map<String, Instant> renewed = new ConcurrentHashMap<>();

    private record Term(Instant until) {}

    SessionLeases(Supplier<Staging> stagings, Clock clock) {
        this.stagings = stagings;
        this.clock = clock;
    }

    @Override
    public void hold(String session) {
        if (!isHeldHere(session)) {
            extend(session, List.of());
        }
    }

    @Override
    public boolean isHeldHere(String session) {
        return renewed.containsKey(session);
    }

    /** A session whose lease has expired must fail: the name of a temporary table may now stand for the table that it hid. */
    @Override
    public void renew(String session) {
        Instant last = renewed.get(session);
        if (last != null
                && !clock.instant().isBefore(last.plus(RENEWAL))
                && !extend(session, List.of(new Condition.Present(key(session))))) {
            throw ErrorCode.INVALID_STATE
                    .error("The session was idle for more than " + TERM.toDays()
                            + " days, and has lost its temporary objects")
                    .withRemedy("Open a new session.");
        }
    }

    private boolean extend(String session, List<Condition> conditions) {
        Instant now = clock.instant();
        Term term = new Term(now.plus(RENEWAL).plus(TERM));
        boolean done;
        try (Staging staging = stagings.get()) {
            Change put = new Change.Put(key(session), staging.json().write(term));
            done = staging.send(conditions, List.of(put)) == Metastore.Outcome.DONE;
        }
        if (done) {
            renewed.put(session, now);
        }
        return done;
    }

    @Override
    public boolean isLive(String session) {
        return lease(session).filter(this::isRunning).isPresent();
    }

    @Override
    public boolean giveUp(String session) {
        return lease(session)
                .map(lease -> !isRunning(lease)
                        && send(
                                List.of(new Condition.AtVersion(key(session), lease.version())),
                                new Change.Delete(key(session))))
                .orElse(true);
    }

    @Override
    public void release(String session) {
        if (renewed.remove(session) != null) {
            send(List.of(), new Change.Delete(key(session)));
        }
    }

    private Optional<Staging.Versioned<Term>> lease(String session) {
        try (Staging staging = stagings.get()) {
            return staging.versioned(key(session), Term.class);
        }
    }

    private boolean isRunning(Staging.Versioned<Term> lease) {
        return lease.value().until().isAfter(clock.instant());
    }

    private boolean send(List<Condition> conditions, Change change) {
        try (Staging staging = stagings.get()) {
            return staging.send(conditions, List.of(change)) == Metastore.Outcome.DONE;
        }
    }

    private static String key(String session) {
        return "session/" + session;
    }
}
