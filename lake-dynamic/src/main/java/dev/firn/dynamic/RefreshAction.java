package dev.firn.dynamic;

/** How a refresh brought a table up to date. New constants may be added. */
public enum RefreshAction {
    /** No source had changed, so nothing was read or written. */
    NO_DATA,
    /** The changes of the sources were applied; also the first refresh of an incremental table. */
    INCREMENTAL,
    /** The query was run again. */
    FULL,
    /** The query was run again, because what the table was built from is no longer what it reads. */
    REINITIALIZE
}
