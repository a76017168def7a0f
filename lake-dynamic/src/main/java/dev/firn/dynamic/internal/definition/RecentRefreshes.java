package dev.firn.dynamic.internal.definition;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * How a table's recent refreshes went, which its schedule allows for.
 *
 * @param latency from a data timestamp to its commit, so with the wait for upstream tables: a maximum that fades
 * @param failures of scheduled refreshes, in a row
 * @param failedAt the data timestamp of the last of those, or of one that met an outage
 */
public record RecentRefreshes(Duration latency, int failures, Optional<Instant> failedAt) {
    public static final RecentRefreshes NEW = new RecentRefreshes(Duration.ZERO, 0, Optional.empty());

    private static final int FAILURES_TO_SUSPEND = 5;

    /** A refresh that had nothing to do says little about the next one that has. */
    public RecentRefreshes succeeded(Duration took, boolean idle) {
        Duration faded = latency.minus(latency.dividedBy(idle ? 50 : 5));
        return new RecentRefreshes(took.compareTo(faded) > 0 ? took : faded, 0, Optional.empty());
    }

    public RecentRefreshes failed(Instant dataTimestamp) {
        return new RecentRefreshes(latency, failures + 1, Optional.of(dataTimestamp));
    }

    /** An outage passes by itself, so it does not count towards a suspension. */
    public RecentRefreshes metOutage(Instant dataTimestamp) {
        return new RecentRefreshes(latency, failures, Optional.of(dataTimestamp));
    }

    public RecentRefreshes forgiven() {
        return new RecentRefreshes(latency, 0, Optional.empty());
    }

    public boolean suspends() {
        return failures >= FAILURES_TO_SUSPEND;
    }
}
