package dev.firn.dynamic;

/** Which changes are shown. */
public enum StreamMode {
    /** The net change. */
    DEFAULT,
    /** Every row that was inserted, as it was then. */
    APPEND_ONLY,
    /** The rows of new files, in a table that others write. */
    INSERT_ONLY
}
