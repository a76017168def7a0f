package dev.firn.catalog.spi.history;

import java.time.Instant;
import java.util.OptionalLong;

/**
 * A place in the lakehouse's history, between two commits.
 *
 * @param commit the number of the last commit before it, where that is known; the time then only says how old it is
 */
public record HistoryPoint(Instant time, OptionalLong commit) {
    /** Returns the point after all that was committed up to an instant, and at it. */
    public static HistoryPoint at(Instant time) {
        return new HistoryPoint(time, OptionalLong.empty());
    }

    public boolean isBefore(HistoryPoint other) {
        return (commit.isPresent() && other.commit.isPresent())
                ? commit.getAsLong() < other.commit.getAsLong()
                : time.isBefore(other.time);
    }

    /** Tells whether a commit came before this point. */
    public boolean includes(long number, Instant committedOn) {
        return commit.isPresent() ? number <= commit.getAsLong() : !committedOn.isAfter(time);
    }
}
