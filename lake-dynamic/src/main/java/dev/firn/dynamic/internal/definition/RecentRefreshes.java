package dev.firn.dynamic.internal.definition;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * How long a table's recent refreshes took and whether they failed. The scheduler plans the next refresh by it.
 *
 * @param latency a decaying maximum of the time from a data timestamp to its commit, the wait for upstream tables included
 * @param failures how many scheduled refreshes in a row have failed
 * @param failedAt the data timestamp of the last failed refresh, or of one that met an outage
 */
public record RecentRefreshes(Duration latency, int failures, Optional<Instant> failedAt) {
    public static final RecentRefreshes NEW = new RecentRefreshes(Duration.ZERO, 0, Optional.empty());

    private static final int FAILURES_TO_SUSPEND = 5;

    /** Records a success. The latency fades more slowly after an idle refresh, which says little about a busy one. */
    public RecentRefreshes succeeded(Duration took, boolean idle) {
        Duration faded = latency.minus(latency.dividedBy(idle ? 50 : 5));
        return new RecentRefreshes(took.compareTo(faded) > 0 ? took : faded, 0, Optional.empty());
    }

    public RecentRefreshes failed(Instant dataTimestamp) {
        return new RecentRefreshes(latency, failures + 1, Optional.of(dataTimestamp));
    }

    /**
     * Records an outage of the storage or the warehouse. It passes by itself, so it does not count towards a
     * suspension.
     */
    public RecentRefreshes metOutage(Instant dataTimestamp) {
        return new RecentRefreshes(latency, failures, Optional.of(dataTimestamp));
    }

    public RecentRefreshes withoutFailures() {
        return new RecentRefreshes(latency, 0, Optional.empty());
    }

    public boolean suspends() {
        return failures >= FAILURES_TO_SUSPEND;
    }
}
