package dev.firn.dynamic;

/** Whether a dynamic table or a task is on its schedule, and if not, why. New constants may be added. */
public enum SchedulingState {
    /** A scheduler runs it when it is due. */
    RUNNING,
    /** A user suspended it. A task is also in this state when it is new, or has lost its last predecessor. */
    SUSPENDED,
    /** Firn suspended it, because too many scheduled runs in a row failed. */
    SUSPENDED_BY_FAILURES,
    /** The dynamic table is a clone, and has not been resumed. */
    SUSPENDED_AS_CLONE
}
