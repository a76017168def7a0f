package dev.firn.catalog.spi.staging;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.catalog.spi.metastore.Change;
import dev.firn.catalog.spi.metastore.Condition;
import dev.firn.catalog.spi.metastore.Metastore;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.Timer;
import java.util.TimerTask;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lets a writer that keeps losing races go first. Commits are optimistic, so a slow writer would lose to a quick one for ever.
 * After a few losses it puts a ticket in the metastore, naming the keys that it lost on, and those who come later to
 * change them wait until it has committed. Tickets are served in order, so nobody waits in a circle.
 *
 * <p>A ticket only orders writers: every commit still has its own conditions. It ends by itself if its process dies, and
 * is given up if its writer takes much longer than before, as that writer may be waiting for one that the ticket holds up.
 *
 * <p>One object serves all the runs of one piece of work. Always close it.
 */
public final class WriterTurn implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(WriterTurn.class);

    /** How long the ticket of a dead process holds others up. */
    public static final Duration TERM = Duration.ofSeconds(10);

    private static final String PREFIX = "turn/";
    private static final long RENEWAL_MILLIS = TERM.toMillis() / 4;
    private static final long MAX_POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(200);
    private static final int LOST_RUNS = 2;
    private static final int REFUSED_ATTEMPTS = 3;
    private static final int ALLOWED_SLOWDOWN = 4;
    private static final int MAX_OVERRUNS = 3;

    private final Metastore metastore;
    private final StoredJson json;
    private final Clock clock;
    private final Set<String> contested = new TreeSet<>();
    private @Nullable Ticket ticket;
    private @Nullable Timer heartbeat;
    private boolean waiting;
    private boolean lostLastRun;
    private int losses;
    private int overruns;
    private long runStarted = System.nanoTime();
    private long runEnded;
    private long longestRun;

    /**
     * A place in the queue.
     *
     * @param rank the version of the metastore when it was taken
     * @param stopsInserts whether plain inserts wait too. They do not conflict with DML, so at first they go on.
     */
    private record Ticket(String id, long rank, List<String> keys, boolean stopsInserts, Instant until) {
        static final Comparator<Ticket> ORDER =
                Comparator.comparingLong(Ticket::rank).thenComparing(Ticket::id);

        String key() {
            return PREFIX + id;
        }

        /** A ticket that ends far in the future was written by a wrong clock, and is ignored. */
        boolean isLive(Instant now) {
            return now.isBefore(until) && until.isBefore(now.plus(TERM.multipliedBy(3)));
        }
    }

    /**
     * The keys that a commit changes.
     *
     * @param withoutInserts those of them that it changes by more than a plain insert
     */
    public record Writes(Set<String> all, Set<String> withoutInserts) {}

    public WriterTurn(Metastore metastore, StoredJson json, Clock clock) {
        this.metastore = metastore;
        this.json = json;
        this.clock = clock;
    }

    /**
     * Comes before each run of the work. If the last runs lost, it takes a ticket and waits for those ahead.
     *
     * @param cancellation throws if the wait should end
     */
    public void beforeRun(Runnable cancellation) {
        Ticket own = ticketForRun();
        if (own != null) {
            Set<String> keys = Set.copyOf(own.keys());
            try (Staging staging = new Staging(metastore, json)) {
                await(staging, new Writes(keys, keys), cancellation);
            }
        }
        startRun();
    }

    private synchronized @Nullable Ticket ticketForRun() {
        // Work that runs again much later does not count as a retry.
        if (!lostLastRun || System.nanoTime() - runEnded > TERM.toNanos()) {
            contested.clear();
            losses = 0;
            overruns = 0;
            longestRun = 0;
        } else if (++losses >= LOST_RUNS) {
            take(losses > LOST_RUNS);
        }
        lostLastRun = false;
        return ticket;
    }

    private synchronized void startRun() {
        runStarted = System.nanoTime();
    }

    /** Notes that this run has met a conflict on some keys. */
    public synchronized void lost(Set<String> keys) {
        lostLastRun = true;
        endRun(keys);
    }

    /**
     * Notes that the metastore refused an attempt at a commit, which can be made again without running the work.
     *
     * @return whether this has stopped its rivals, so that the next attempt needs no pause
     */
    public synchronized boolean refused(int attempt, Collection<String> keys) {
        if (attempt < REFUSED_ATTEMPTS || (ticket != null && ticket.stopsInserts())) {
            return false;
        }
        endRun(keys);
        take(true);
        startRun();
        return ticket != null;
    }

    private void endRun(Collection<String> keys) {
        contested.addAll(keys);
        runEnded = System.nanoTime();
        if (overruns == 0) {
            longestRun = Math.max(longestRun, runEnded - runStarted);
        }
    }

    /** Waits until no earlier ticket stands in the way of a commit, and leaves the staging on a view that shows so. */
    public void await(Staging staging, Writes writes, Runnable cancellation) {
        staging.releaseView();
        long arrival = staging.view().version();
        long since = System.nanoTime();
        try {
            while (isHeldUp(staging.scan(PREFIX, Ticket.class), writes, arrival)) {
                staging.releaseView();
                cancellation.run();
                if (Thread.currentThread().isInterrupted()) {
                    throw ErrorCode.CANCELLED.error("The wait for another writer was interrupted");
                }
                LockSupport.parkNanos(Math.min((System.nanoTime() - since) / 4 + 1_000_000, MAX_POLL_NANOS));
            }
        } finally {
            resume(System.nanoTime() - since);
        }
    }

    private synchronized boolean isHeldUp(List<Ticket> tickets, Writes writes, long arrival) {
        Ticket own = ticket;
        waiting = tickets.stream()
                .filter(other -> own == null ? other.rank() < arrival : Ticket.ORDER.compare(other, own) < 0)
                .filter(other -> other.isLive(clock.instant()))
                .anyMatch(other -> !Collections.disjoint(
                        other.stopsInserts() ? writes.all() : writes.withoutInserts(), other.keys()));
        return waiting;
    }

    private synchronized void resume(long waited) {
        waiting = false;
        runStarted += waited;
    }

    /**
     * Makes a commit delete this writer's ticket. A writer without a ticket gets the condition that no other writer has
     * taken one meanwhile.
     *
     * @param last whether the commit ends the work; if not, the ticket stays
     */
    public synchronized void prepare(Staging staging, List<Condition> conditions, List<Change> changes, boolean last) {
        if (ticket == null) {
            conditions.add(new Condition.NothingNewer(PREFIX, staging.view().version()));
        } else if (last) {
            changes.add(new Change.Delete(ticket.key()));
        }
    }

    /** Notes that the commit has landed, and taken the ticket with it. */
    public synchronized void won() {
        lostLastRun = false;
        forgetTicket();
    }

    /** Notes that a commit of one part of the work has landed, whose keys others need not wait for any longer. */
    public synchronized void wonPart(Set<String> keys) {
        if (ticket == null || Collections.disjoint(ticket.keys(), keys)) {
            return;
        }
        List<String> left =
                ticket.keys().stream().filter(key -> !keys.contains(key)).toList();
        if (left.isEmpty()) {
            close();
        } else {
            store(ticket.id(), ticket.rank(), left, ticket.stopsInserts());
        }
    }

    private void take(boolean stopsInserts) {
        if (contested.isEmpty() || overruns >= MAX_OVERRUNS) {
            return;
        }
        Ticket old = ticket;
        if (old != null) {
            store(old.id(), old.rank(), contested, stopsInserts || old.stopsInserts());
            return;
        }
        long rank;
        try (Metastore.View view = metastore.view()) {
            rank = view.version();
        }
        store(UUID.randomUUID().toString(), rank, contested, stopsInserts);
        heartbeat = new Timer("firn-turn", true);
        heartbeat.schedule(new Renewal(), RENEWAL_MILLIS, RENEWAL_MILLIS);
    }

    private void store(String id, long rank, Collection<String> keys, boolean stopsInserts) {
        ticket = new Ticket(
                id, rank, List.copyOf(keys), stopsInserts, clock.instant().plus(TERM));
        send(new Change.Put(ticket.key(), json.write(ticket)));
    }

    private void send(Change change) {
        try (Staging staging = new Staging(metastore, json)) {
            staging.send(List.of(), List.of(change));
        } catch (FirnException e) {
            // Nothing depends on a ticket, and its outcome must not be taken for that of the writer's own commit.
            LOG.debug("A ticket was not stored", e);
        }
    }

    private void forgetTicket() {
        ticket = null;
        if (heartbeat != null) {
            heartbeat.cancel();
            heartbeat = null;
        }
    }

    /** Hands back the ticket, if there is one. The losses still count towards the next run. */
    @Override
    public synchronized void close() {
        if (ticket != null) {
            send(new Change.Delete(ticket.key()));
            forgetTicket();
        }
    }

    private final class Renewal extends TimerTask {
        @Override
        public void run() {
            synchronized (WriterTurn.this) {
                if (ticket == null) {
                    return;
                }
                if (waiting || System.nanoTime() - runStarted < (longestRun * ALLOWED_SLOWDOWN) << overruns) {
                    store(ticket.id(), ticket.rank(), ticket.keys(), ticket.stopsInserts());
                } else {
                    overruns++;
                    close();
                }
            }
        }
    }
}
