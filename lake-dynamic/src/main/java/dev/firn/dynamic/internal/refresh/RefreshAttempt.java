package dev.firn.dynamic.internal.refresh;

import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.dynamic.RefreshReport;
import dev.firn.dynamic.RefreshResult;
import dev.firn.dynamic.RefreshState;
import dev.firn.dynamic.RefreshTrigger;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** One attempt to refresh one table, as the typed API shows it. */
record RefreshAttempt(
        Name table,
        RefreshTrigger trigger,
        RefreshState state,
        Instant started,
        Instant ended,
        Optional<RefreshResult> result,
        Optional<FirnException> failure)
        implements RefreshReport {
    @Override
    public Duration duration() {
        return Duration.between(started, ended);
    }
}
