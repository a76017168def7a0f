package dev.firn.dynamic.internal.refresh;

import dev.firn.api.Name;
import dev.firn.catalog.internal.History;
import dev.firn.dynamic.RefreshTrigger;
import dev.firn.dynamic.internal.table.Lag;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** One attempt to refresh one table. It has an outcome or a failure. */
public record RefreshEvent(
        Name table,
        RefreshTrigger trigger,
        String queryId,
        Lag lag,
        Instant dataTimestamp,
        Instant started,
        Instant ended,
        Optional<Outcome> outcome,
        Optional<Failure> failure) {
    public static final History.Topic<RefreshEvent> TOPIC =
            new History.Topic<>("refresh", RefreshEvent.class, Duration.ofDays(7));

    /**
     * Why there is no outcome.
     *
     * @param state FAILED, UPSTREAM_FAILED or CANCELLED
     */
    public record Failure(String state, String code, String message) {}
}
