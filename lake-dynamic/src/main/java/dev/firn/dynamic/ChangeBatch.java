package dev.firn.dynamic;

import dev.firn.api.Rows;

/** The changes of a stream between two fixed points. It holds no resource, and may simply be forgotten. */
public interface ChangeBatch {
    /**
     * Reads the changes: the source's columns, then METADATA$ACTION, METADATA$ISUPDATE and METADATA$ROW_ID. Every call
     * gives the same rows, in no order. They stream, and must be closed.
     */
    Rows rows();

    /**
     * Moves the stream's offset past this batch. Inside a transaction the move commits with the transaction's writes, so
     * they apply each change exactly once. It fails if another consumer has moved the offset since the batch was taken.
     */
    void advance();
}
