package dev.firn.dynamic;

/** How an attempt to refresh a table ended. New constants may be added. */
public enum RefreshState {
    /** The rows were committed. */
    SUCCEEDED,
    /** The table's own refresh failed. */
    FAILED,
    /** The refresh of a dynamic table that it reads failed. */
    UPSTREAM_FAILED,
    /** The statement or the scheduler was stopped. */
    CANCELLED
}
