package dev.firn.dynamic.internal.refresh;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.catalog.spi.access.Rights;
import dev.firn.catalog.spi.access.ValueSource;
import dev.firn.catalog.spi.history.History;
import dev.firn.dynamic.DynamicTableStatus.Input;
import dev.firn.dynamic.RefreshReport;
import dev.firn.dynamic.RefreshResult;
import dev.firn.dynamic.RefreshState;
import dev.firn.dynamic.RefreshTrigger;
import dev.firn.dynamic.TargetLag;
import dev.firn.statement.spi.ErrorValues;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * One attempt to refresh one table. It is a success or a failure.
 *
 * @param completionTarget when the rows that it found would miss their lag
 * @param revision when the table's {@link Revision} began
 * @param lastDependency the upstream table that it waited for last
 */
public record RefreshEvent(
        RefreshTrigger trigger,
        String queryId,
        TargetLag lag,
        Instant dataTimestamp,
        Instant started,
        Instant ended,
        Optional<Instant> completionTarget,
        Instant revision,
        Optional<Name> lastDependency,
        Optional<Success> success,
        Optional<Failure> failure) {
    public static final History.Topic<RefreshEvent> TOPIC =
            new History.Topic<>("refresh", RefreshEvent.class, Duration.ofDays(7));

    /** What was committed, which sources had changed, and where the work was done. */
    public record Success(
            RefreshOutcome outcome,
            List<Input> changedInputs,
            long filesAdded,
            long filesRemoved,
            Optional<WarehouseUsage> placement) {}

    /**
     * Why there is no outcome.
     *
     *  @param sources what the refresh that failed had read; format 1 did not record it
     */
    public record Failure(RefreshState state, String code, String message, Optional<List<ValueSource>> sources) {
        public String shownTo(Rights reader) {
            return ErrorValues.shown(ErrorCode.valueOf(code), message, sources, reader);
        }
    }

    public Optional<RefreshOutcome> outcome() {
        return success.map(Success::outcome);
    }

    public Optional<WarehouseUsage> placement() {
        return success.flatMap(Success::placement);
    }

    public RefreshState state() {
        return failure.map(Failure::state).orElse(RefreshState.SUCCEEDED);
    }

    /** Returns this event for the typed API, with an error that quotes only values which the reader may see. */
    public RefreshReport report(Name table, Rights reader) {
        return new RefreshAttempt(
                table,
                trigger,
                state(),
                started,
                ended,
                outcome().map(RefreshResult.class::cast),
                failure.map(stored -> ErrorCode.valueOf(stored.code())
                        .error(stored.shownTo(reader))
                        .on(table)));
    }
}
