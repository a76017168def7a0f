package dev.firn.dynamic;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** What one refresh of a dynamic table did. This interface is for calling, not for implementing. */
public interface RefreshResult {
    /** Returns how the table was brought up to date. */
    RefreshAction action();

    /** Returns why the query had to be run again, if it had to. */
    Optional<String> reason();

    /** Returns the point in time that the table's rows now stand for. */
    Instant dataTimestamp();

    /** Returns how many rows are new. */
    long rowsInserted();

    /** Returns how many rows changed while their key, the GROUP BY columns, stayed. */
    long rowsUpdated();

    /** Returns how many rows are gone. */
    long rowsDeleted();

    /**
     * Returns how long an incremental refresh was expected to take. It is absent if the refresh had no change to follow,
     * or could not have followed it.
     */
    Optional<Duration> incrementalEstimate();

    /** Returns how long running the whole query was expected to take. It is present when the other estimate is. */
    Optional<Duration> fullEstimate();

    /** Returns why those estimates led to this {@link #action}. */
    Optional<String> choiceReason();

    /**
     * Returns how many rows the refresh's scans planned to read from data files, after pruning. A row that two scans
     * read counts twice. It is absent for a refresh that an earlier release made.
     */
    Optional<Long> rowsRead();

    /** Returns the stored size of those rows, in the columns that the scans needed. */
    Optional<Long> bytesRead();
}
