package dev.firn.dynamic;

import dev.firn.api.ObjectCollection;
import java.time.Instant;
import java.util.List;

/** The dynamic tables of a lakehouse. Reading a table's spec, status or history takes the privilege MONITOR. */
public interface DynamicTables extends ObjectCollection<DynamicTableSpec, DynamicTable> {
    /** Returns the status of every table that the session may monitor, as of one instant, in the order of their names. */
    List<DynamicTableStatus> statuses();

    /**
     * Returns the latest attempts to refresh the tables that the session may monitor, newest first. Those of dropped and
     * replaced tables are among them. A history is kept for seven days.
     *
     * @param since the earliest data timestamp
     */
    List<RefreshReport> history(Instant since, int limit);

    /** As {@link #history(Instant, int)}, for the tables that have, or last had, one name. */
    List<RefreshReport> history(String table, Instant since, int limit);
}
