package dev.firn.dynamic.internal.refresh;

import dev.firn.dynamic.RefreshAction;
import dev.firn.dynamic.RefreshResult;
import dev.firn.dynamic.internal.cost.RefreshChoice;
import dev.firn.engine.spi.warehouse.ScanSize;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * A refresh that succeeded, as history stores it.
 *
 * @param choice absent unless both ways were open
 * @param read what its scans planned to read; earlier releases did not record it
 */
public record RefreshOutcome(
        RefreshAction action,
        Optional<String> reason,
        Instant dataTimestamp,
        long rowsInserted,
        long rowsUpdated,
        long rowsDeleted,
        Optional<RefreshChoice> choice,
        Optional<ScanSize> read)
        implements RefreshResult {
    @Override
    public Optional<Duration> incrementalEstimate() {
        return choice.map(RefreshChoice::incremental);
    }

    @Override
    public Optional<Duration> fullEstimate() {
        return choice.map(RefreshChoice::full);
    }

    @Override
    public Optional<String> choiceReason() {
        return choice.map(RefreshChoice::reason);
    }

    @Override
    public Optional<Long> rowsRead() {
        return read.map(ScanSize::rows);
    }

    @Override
    public Optional<Long> bytesRead() {
        return read.map(ScanSize::bytes);
    }
}
