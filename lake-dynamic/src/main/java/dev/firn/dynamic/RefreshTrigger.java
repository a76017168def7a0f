package dev.firn.dynamic;

/** What started a refresh. New constants may be added. */
public enum RefreshTrigger {
    /** The CREATE of the table, or of one that reads it. */
    CREATION,
    /** A statement or a call. */
    MANUAL,
    /** A target lag. */
    SCHEDULED
}
