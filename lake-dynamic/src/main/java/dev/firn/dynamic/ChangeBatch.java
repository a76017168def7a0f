package dev.firn.dynamic;

import dev.firn.api.Row;
import dev.firn.api.Rows;
import dev.firn.api.TypedRows;
import java.util.Objects;
import java.util.function.Function;

/** The changes of a stream between two fixed points. It holds no resource, and may simply be forgotten. */
public interface ChangeBatch {
    /**
     * Reads the changes: the source's columns, then METADATA$ACTION, METADATA$ISUPDATE and METADATA$ROW_ID. Every call
     * gives the same rows, in no order. They stream, and must be closed.
     */
    Rows rows();

    /** Reads the changes with each row as a record, a bean or a map, which is made as by {@link Rows#as}. */
    default <T> TypedRows<RowChange<T>> as(Class<T> type) {
        Rows rows = rows();
        int action = rows.fields().size() - 3;
        Function<Row, T> mapper;
        try {
            mapper = Row.mapper(rows.fields().subList(0, action), type);
        } catch (RuntimeException e) {
            rows.close();
            throw e;
        }
        return rows.map(row -> new RowChange<>(
                RowChange.Action.valueOf(Objects.requireNonNull(row.getString(action))),
                row.getBoolean(action + 1),
                Objects.requireNonNull(row.getString(action + 2)),
                mapper.apply(row)));
    }

    /**
     * Moves the stream's offset past this batch. Inside a transaction the move commits with the transaction's writes, so
     * they apply each change exactly once. It fails if another consumer has moved the offset since the batch was taken.
     */
    void advance();
}
