package dev.firn.dynamic.internal.refresh;

import dev.firn.dynamic.RefreshAction;
import dev.firn.dynamic.RefreshResult;
import java.time.Instant;
import java.util.Optional;

/** A refresh that succeeded, as history stores it. */
public record RefreshOutcome(
        RefreshAction action,
        Optional<String> reason,
        Instant dataTimestamp,
        long rowsInserted,
        long rowsUpdated,
        long rowsDeleted)
        implements RefreshResult {}
