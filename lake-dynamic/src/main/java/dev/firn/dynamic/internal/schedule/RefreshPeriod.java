package dev.firn.dynamic.internal.schedule;

import java.time.Duration;
import java.time.Instant;

/**
 * When a table with a target lag must be refreshed. Periods come from one ladder, on which each is twice the one below,
 * and are counted from the epoch. So whenever a table falls due, so do those with shorter periods, in every process,
 * and they share a data timestamp.
 *
 * @param latency how long after a data timestamp the table's rows are expected to commit
 */
public record RefreshPeriod(Duration lag, Duration latency) {
    /** The ladder goes on to 48 seconds, which suits a lag of a minute. */
    private static final long LOWEST_RUNG_MILLIS = 375;

    /**
     * Returns how old the rows may be when a refresh starts. A tenth of the lag and half the latency again are kept in
     * hand. A table that is too slow for its lag is not hurried beyond a quarter of it.
     */
    private long budget() {
        long spare = lag.toMillis() / 10 * 9 - latency.toMillis() * 3 / 2;
        return Math.max(LOWEST_RUNG_MILLIS, Math.max(spare, lag.toMillis() / 4));
    }

    public Duration period() {
        return Duration.ofMillis(LOWEST_RUNG_MILLIS * Long.highestOneBit(budget() / LOWEST_RUNG_MILLIS));
    }

    /** Returns the last tick at which a refresh keeps rows of this data timestamp within the lag. */
    public Instant due(Instant dataTimestamp) {
        return tickUpTo(dataTimestamp.plusMillis(budget()));
    }

    /**
     * As {@link #due}, for a caller who comes back at an unknown time. If that is at regular intervals that the lag has room
     * for, rows that are left alone at less than half their time will last until the next call.
     */
    public Instant dueOnce(Instant dataTimestamp) {
        return dataTimestamp.plusMillis(budget() / 2);
    }

    public Instant tickAfter(Instant time) {
        return tickUpTo(time.plus(period()));
    }

    private Instant tickUpTo(Instant time) {
        return Instant.ofEpochMilli(time.toEpochMilli() - Math.floorMod(time.toEpochMilli(), period().toMillis()));
    }
}
