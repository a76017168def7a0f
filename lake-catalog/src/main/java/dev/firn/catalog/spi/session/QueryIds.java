package dev.firn.catalog.spi.session;

import dev.firn.catalog.spi.CommitAttempt;
import dev.firn.catalog.spi.Participant;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.history.HistoryPoint;
import dev.firn.catalog.spi.metastore.Change;
import dev.firn.catalog.spi.metastore.Metastore;
import dev.firn.catalog.spi.staging.Staging;
import java.nio.charset.StandardCharsets;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;

/**
 * Query ids, and the points in history that they stand for. An id holds the time at which its statement began and the
 * last commit that it saw, so one that only reads leaves no record. A commit records the statements that it comes from.
 */
public final class QueryIds implements Participant {
    private static final Duration KEPT = Duration.ofDays(14);
    private static final Pattern FORM = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    /** The high half of an id is milliseconds and a check; the low half is a commit and a serial number. */
    private static final int CHECK_BITS = 20;

    private static final int SERIAL_BITS = 26;
    private static final AtomicLong SERIAL = new AtomicLong(new SecureRandom().nextLong());

    private final Staging staging;
    private final Clock clock;
    /** It goes into the check, so that another lakehouse's query ids are not taken for this one's. */
    private final String lakehouseId;

    private final List<String> authors = new ArrayList<>();

    private record Committed(Instant on) {}

    public QueryIds(Transaction transaction) {
        this.staging = transaction.staging();
        this.clock = transaction.catalog().clock();
        this.lakehouseId = transaction.catalog().id();
    }

    /** Returns the query ids of a transaction. */
    public static QueryIds of(Transaction transaction) {
        return transaction.participant(QueryIds.class);
    }

    /** Returns the id for a statement that begins now, and fixes the view that it reads. */
    public String newId() {
        long low = (staging.view().version() << SERIAL_BITS) | lowest(SERIAL.incrementAndGet(), SERIAL_BITS);
        return id(clock.millis(), low).toString();
    }

    /** Records a statement as an author of this transaction's commit, so that AT and BEFORE can name the commit by it. */
    public void attribute(String queryId) {
        authors.add(queryId);
    }

    @Override
    public void addChanges(CommitAttempt attempt) {
        Instant time = attempt.time();
        String event = staging.json().write(new Committed(time));
        authors.forEach(
                author -> attempt.records().add(new Change.Append(topic(author), event, time, time.plus(KEPT))));
    }

    /**
     * Returns the point just after all that a statement committed, or just before any of it. For one that committed
     * nothing, both are the state that it read. There is none for an id that is unknown or older than 14 days.
     */
    public Optional<HistoryPoint> point(String queryId, boolean before) {
        if (!FORM.matcher(queryId).matches()) {
            return Optional.empty();
        }
        UUID id = UUID.fromString(queryId);
        List<Metastore.Entry> commits = staging.view().history(topic(id.toString()), clock.instant());
        if (!commits.isEmpty()) {
            Metastore.Entry commit = commits.get(before ? 0 : commits.size() - 1);
            Instant time = staging.json().read(commit.value(), Committed.class).on();
            return Optional.of(new HistoryPoint(time, OptionalLong.of(commit.version() - (before ? 1 : 0))));
        }
        Instant began = Instant.ofEpochMilli(id.getMostSignificantBits() >> CHECK_BITS);
        long seen = id.getLeastSignificantBits() >>> SERIAL_BITS;
        boolean known = id.equals(id(began.toEpochMilli(), id.getLeastSignificantBits()))
                && seen <= staging.view().version()
                && !began.plus(KEPT).isBefore(clock.instant());
        return known ? Optional.of(new HistoryPoint(began, OptionalLong.of(seen))) : Optional.empty();
    }

    private UUID id(long millis, long low) {
        UUID digest = UUID.nameUUIDFromBytes((lakehouseId + " " + millis + " " + low).getBytes(StandardCharsets.UTF_8));
        return new UUID((millis << CHECK_BITS) | lowest(digest.getLeastSignificantBits(), CHECK_BITS), low);
    }

    private static long lowest(long value, int bits) {
        return value & ((1L << bits) - 1);
    }

    private static String topic(String queryId) {
        return "statement/" + queryId;
    }
}
