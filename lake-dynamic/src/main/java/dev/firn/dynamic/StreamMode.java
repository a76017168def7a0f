package dev.firn.dynamic;

/** Which changes a stream shows. New constants may be added. */
public enum StreamMode {
    /** The net change: inserts, deletes, and updates as a pair of them. */
    DEFAULT,
    /** Every row that was inserted into a managed table, as it was then. */
    APPEND_ONLY,
    /** The rows of the new files of an external or externally managed table. */
    INSERT_ONLY
}
