package dev.firn.dynamic;

import dev.firn.api.FirnException;
import dev.firn.api.Name;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * A dynamic table as it stood at one instant: what SHOW DYNAMIC TABLES and the monitoring functions say of it. This
 * interface is for calling, not for implementing: it will gain methods.
 */
public interface DynamicTableStatus {
    /**
     * Something that the table's query names.
     *
     * @param kind TABLE, EXTERNAL_TABLE, VIEW or DYNAMIC_TABLE
     */
    record Input(Name name, String kind) {}

    /** Returns the table's full name. */
    Name name();

    /** Returns when this status was read, by the lakehouse's clock. */
    Instant asOf();

    /** Returns whether the table is on its schedule. A table shares the suspension of a dynamic table that it reads. */
    SchedulingState state();

    /** Returns the table whose suspension keeps this one off its schedule: itself, or one upstream. */
    Optional<Name> suspendedTable();

    /** Returns the point in time that the rows stand for; nothing before the first refresh. */
    Optional<Instant> dataTimestamp();

    /** Returns how stale the rows were at {@link #asOf}; nothing before the first refresh. */
    Optional<Duration> lag();

    /** Returns how stale the rows may get. */
    TargetLag targetLag();

    /** Returns how the table refreshes. AUTO is resolved to INCREMENTAL or FULL. */
    RefreshMode refreshMode();

    /** Returns what in the query made AUTO choose FULL. */
    Optional<String> refreshModeReason();

    /** Returns the tables and views that the query names. */
    List<Input> inputs();

    /** Returns the last attempt to refresh the table, if there was one in the last seven days. */
    Optional<RefreshReport> lastRefresh();

    /** Returns why the {@linkplain #lastRefresh last attempt} failed; nothing if it succeeded. */
    default Optional<FirnException> lastError() {
        return lastRefresh().flatMap(RefreshReport::failure);
    }

    /** Returns how many rows the table has; nothing if its storage cannot be reached. */
    Optional<Long> rows();

    /** Returns the size of the table's current files; nothing if its storage cannot be reached. */
    Optional<Long> bytes();

    /** Returns the CREATE statement as it was written, without what ALTER has changed since. */
    String text();
}
