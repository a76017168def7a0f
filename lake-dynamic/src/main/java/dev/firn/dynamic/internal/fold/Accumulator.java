package dev.firn.dynamic.internal.fold;

/** How one aggregate takes a change. */
@FunctionalInterface
interface Accumulator {
    /** Sets the new values of the aggregate and of its own state, and says when they cannot be trusted. */
    void fold(FoldStep step);
}
