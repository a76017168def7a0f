package dev.firn.dynamic.internal.stream;

/** Which changes are shown. */
enum Mode {
    /** The net change. */
    DEFAULT,
    /** Every row that was inserted, as it was then. */
    APPEND_ONLY,
    /** The rows of new files, in a table that others write. */
    INSERT_ONLY
}
