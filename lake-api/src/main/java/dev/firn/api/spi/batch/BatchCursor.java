package dev.firn.api.spi.batch;

/** The place of a reader in a result that arrives in batches. */
public interface BatchCursor {
    /** Tells whether there is another row, and fetches its batch if need be. */
    boolean hasRow();

    /** Tells whether the result had rows, and a reader has come to their end. */
    boolean isSpent();

    /** Returns the batch of the row that {@link #hasRow} has found. */
    RowBatch batch();

    /** Moves past the row that {@link #hasRow} has found, and returns its index in its batch. */
    int takeRow();
}
