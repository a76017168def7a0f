package dev.firn.dynamic.internal.cost;

/**
 * What the two ways to refresh would take, in nanoseconds, before any correction by history.
 *
 * @param changedRows the rows of the sources that came or went
 * @param sourceRows all their rows
 * @param cancelling the part of the incremental way that finds the sources' net change
 * @param difference what the whole query costs more if only its difference from the stored rows is written
 * @param isTopInDoubt whether the operators above the state may do better to run whole, once the state has changed
 */
record Estimate(
        Cost incremental,
        Cost full,
        long changedRows,
        long sourceRows,
        double cancelling,
        double difference,
        boolean isTopInDoubt) {
    /** The time that grows with the data, and the number of statements. */
    record Cost(double work, int statements) {
        double total() {
            return work + statements * UnitCosts.STATEMENT;
        }
    }
}
