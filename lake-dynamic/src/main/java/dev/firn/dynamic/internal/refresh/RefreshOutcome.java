package dev.firn.dynamic.internal.refresh;

import dev.firn.dynamic.RefreshAction;
import dev.firn.dynamic.RefreshResult;
import dev.firn.engine.spi.warehouse.ScanSize;
import java.time.Instant;
import java.util.Optional;

/**
 * A refresh that succeeded, as history stores it.
 *
 * @param read what its scans planned to read; earlier releases did not record it
 */
public record RefreshOutcome(
        RefreshAction action,
        Optional<String> reason,
        Instant dataTimestamp,
        long rowsInserted,
        long rowsUpdated,
        long rowsDeleted,
        Optional<ScanSize> read)
        implements RefreshResult {
    @Override
    public Optional<Long> rowsRead() {
        return read.map(ScanSize::rows);
    }

    @Override
    public Optional<Long> bytesRead() {
        return read.map(ScanSize::bytes);
    }
}
