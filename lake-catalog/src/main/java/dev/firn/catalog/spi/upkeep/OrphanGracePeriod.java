package dev.firn.catalog.spi.upkeep;

import dev.firn.api.ErrorCode;
import dev.firn.catalog.spi.Participant;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.metastore.Condition;
import dev.firn.catalog.spi.staging.Staging;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * The time that a reader or writer has before upkeep may delete files that no committed table refers to.
 *
 * <p>A clock alone cannot stop a writer that stalls between reading it and committing. So before upkeep deletes a file
 * that it found unreferenced, it raises a fence to the metastore's version at that finding, and every transaction that
 * had begun by then, among them the file's writer, can no longer commit.
 */
public final class OrphanGracePeriod implements Participant {
    public static final Duration PERIOD = Duration.ofDays(1);

    private static final String FENCE = "fence";

    private final Staging staging;
    private final Clock clock;
    private final Instant began;

    private record Fence(long version) {}

    public OrphanGracePeriod(Transaction transaction) {
        this.staging = transaction.staging();
        this.clock = transaction.catalog().clock();
        this.began = clock.instant();
    }

    /** Returns the grace period that began with a transaction. */
    public static OrphanGracePeriod of(Transaction transaction) {
        return transaction.participant(OrphanGracePeriod.class);
    }

    /** Tells whether a whole grace period lies between two times. */
    public static boolean hasPassed(Instant since, Instant now) {
        return !now.isBefore(since.plus(PERIOD));
    }

    /** Reads the metastore once, so that the fence applies to a transaction that writes files before it reads anything. */
    public void start() {
        staging.view();
        staging.releaseView();
    }

    /** Shuts out, from this commit on, every transaction that first read the metastore at this version or before. */
    public void fence(long version) {
        if (version > fence()) {
            staging.put(FENCE, new Fence(version), "The lakehouse");
        }
    }

    /** Fails if the transaction is too old to commit, and adds the condition that the fence stays where it is. */
    @Override
    public void addConditions(List<Condition> conditions) {
        long fence = staging.view()
                .get(FENCE)
                .map(entry -> staging.json().read(entry.value(), Fence.class).version())
                .orElse(-1L);
        if (staging.firstVersion() <= fence || hasPassed(began, clock.instant())) {
            throw ErrorCode.LIMIT_EXCEEDED
                    .error("The transaction has been open for more than a day, and upkeep may have removed its files")
                    .withRemedy("Nothing was committed; run it again, in smaller parts if need be.");
        }
        conditions.add(Condition.AtVersion.asIn(staging.view(), FENCE));
    }

    private long fence() {
        return staging.get(FENCE, Fence.class).map(Fence::version).orElse(-1L);
    }
}
