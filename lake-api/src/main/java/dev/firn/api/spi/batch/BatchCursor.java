package dev.firn.api.spi.batch;

/** The place of a reader in a result that arrives in batches. */
public interface BatchCursor {
    /** Tells whether there is another row, and fetches its batch if need be. */
    boolean hasRow();

    /** Tells whether the result had rows, and a reader has come to their end. */
    boolean isSpent();

    /** Returns the batch of the row that {@link #hasRow} has found. */
    RowBatch batch();

    /** Returns how many rows of that batch are left, the row that {@link #hasRow} has found among them. */
    int rowsLeftInBatch();

    /** Moves past the next row of the batch, and returns its index there. */
    int takeRow();
}
