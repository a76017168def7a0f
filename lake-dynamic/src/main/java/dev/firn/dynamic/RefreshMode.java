package dev.firn.dynamic;

/** How a dynamic table is refreshed: REFRESH_MODE. New constants may be added. */
public enum RefreshMode {
    /** Incrementally if the query allows it, but in full when that is estimated to be cheaper. */
    AUTO,
    /** Always by applying the sources' changes. A query that does not allow it is refused. */
    INCREMENTAL,
    /** As {@link #INCREMENTAL}, but the table is rebuilt when that is estimated to be cheaper. */
    ADAPTIVE,
    /** Always by running the whole query. */
    FULL
}
