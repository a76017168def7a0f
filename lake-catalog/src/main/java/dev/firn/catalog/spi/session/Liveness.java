package dev.firn.catalog.spi.session;

/** Tells live sessions from dead ones, across all the processes of a lakehouse. Thread-safe. */
interface Liveness {
    /** Marks a session of this process as live, if it is not yet. */
    void hold(String session);

    boolean isHeldHere(String session);

    /** Keeps a session that is held here live, and fails if it has been given up for dead. */
    default void renew(String session) {}

    boolean isLive(String session);

    /** Removes the mark of a session unless it is live, and tells whether it is now dead for good. */
    boolean giveUp(String session);

    /** Removes the mark of a session of this process that has ended. */
    void release(String session);
}
