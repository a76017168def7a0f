package dev.firn.dynamic;

import dev.firn.api.Name;
import java.util.List;
import org.apache.iceberg.Table;

/**
 * A table that holds the result of its query as of its last refresh. Each call looks the name up anew, and works as a
 * statement of the session that made this handle. This interface is for calling, not for implementing: it will gain
 * methods.
 */
public interface DynamicTable {
    /** Returns the table's full name. */
    Name name();

    /** Returns the spec that would create the table as it is now. */
    DynamicTableSpec spec();

    /**
     * Brings this table, and first every dynamic table that it reads, up to one point in time. If that fails, each
     * table is either refreshed or as it was.
     */
    RefreshResult refresh();

    /**
     * As {@link #refresh}, but runs this table's whole query, whatever has changed, and writes the rows that differ.
     * Frozen rows stay.
     */
    RefreshResult refreshFull();

    /** Takes this table, and with it all that read it, off the schedule. It can still be refreshed by hand. */
    void suspend();

    /** Puts the table back on its schedule, and forgets its failures. It fails while a table upstream is suspended. */
    void resume();

    /** Returns how the table stands now. Like the spec and the histories, this takes the privilege MONITOR. */
    DynamicTableStatus status();

    /** Returns the refreshes that succeeded in the last seven days, oldest first. */
    List<RefreshResult> history();

    /** Returns every attempt to refresh the table in the last seven days, oldest first. */
    List<RefreshReport> historyWithFailures();

    /** Returns the table as it is now, for Iceberg's own API. It never shows later commits, and cannot commit. */
    Table iceberg();

    /** Returns the location of the current metadata file, by which any Iceberg engine can open the table. */
    String metadataLocation();
}
