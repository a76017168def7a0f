package dev.firn.dynamic.internal.schedule;

import java.time.Duration;
import java.time.Instant;

/**
 * TARGET_LAG is how stale a table may get. This works out when the table must be refreshed to stay within it.
 *
 * <p>Every period is 375 ms times a power of two, and its ticks are counted from the epoch. So whenever a table falls
 * due, so do those with shorter periods, in every process, and they share a data timestamp.
 *
 * @param latency how long after a data timestamp the table's rows are expected to commit
 */
public record RefreshPeriod(Duration lag, Duration latency) {
    /** Doubling it leads to 48 seconds, which suits a lag of a minute. */
    private static final long SHORTEST_MILLIS = 375;

    /**
     * Returns how old, in milliseconds, the rows may be when a refresh starts. It leaves a margin of a tenth of the lag
     * and one and a half times the latency. It is at least a quarter of the lag, so that a slow table is not refreshed
     * without pause.
     */
    private long budget() {
        long spare = lag.toMillis() / 10 * 9 - latency.toMillis() * 3 / 2;
        return Math.max(SHORTEST_MILLIS, Math.max(spare, lag.toMillis() / 4));
    }

    Duration period() {
        return Duration.ofMillis(SHORTEST_MILLIS * Long.highestOneBit(budget() / SHORTEST_MILLIS));
    }

    /** Returns the last tick at which a refresh keeps rows of this data timestamp within the lag. */
    Instant due(Instant dataTimestamp) {
        return tickUpTo(dataTimestamp.plusMillis(budget()));
    }

    /**
     * As {@link #due}, for a caller such as a cron job, which comes back at an unknown time. It refreshes at half the
     * age, so that rows which are left alone last until the next of some regular calls.
     */
    Instant dueOnce(Instant dataTimestamp) {
        return dataTimestamp.plusMillis(budget() / 2);
    }

    Instant tickAfter(Instant time) {
        return tickUpTo(time.plus(period()));
    }

    private Instant tickUpTo(Instant time) {
        return Instant.ofEpochMilli(time.toEpochMilli() - Math.floorMod(time.toEpochMilli(), period().toMillis()));
    }
}
