package dev.firn.engine.internal.result;

import dev.firn.api.Field;
import dev.firn.api.FirnException;
import dev.firn.api.Row;
import dev.firn.api.Rows;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** The rows of a query that a warehouse is running, fetched from its JDBC result as they are read. */
public abstract class ResultRows implements Rows {
    private final List<Field> fields;
    private final ResultSet results;
    private @Nullable Row next;
    private boolean ended;

    protected ResultRows(List<Field> fields, ResultSet results) {
        this.fields = fields;
        this.results = results;
    }

    /** Moves the result to its next row, and tells whether there is one. It must notice a cancellation. */
    protected abstract boolean advance(ResultSet results) throws SQLException;

    /** Returns a value of the current row. The ordinal counts from 0. */
    protected abstract @Nullable Object value(ResultSet results, int ordinal) throws SQLException;

    protected abstract FirnException explain(SQLException failure);

    /** Stops the query. */
    protected abstract void release();

    @Override
    public final List<Field> fields() {
        return fields;
    }

    @Override
    public final Iterator<Row> iterator() {
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                return peek() != null;
            }

            @Override
            public Row next() {
                Row row = peek();
                if (row == null) {
                    throw new NoSuchElementException();
                }
                next = null;
                return row;
            }
        };
    }

    /** Returns the next row without taking it, or null at the end. */
    protected final @Nullable Row peek() {
        if (next == null && !ended) {
            try {
                ended = !advance(results);
                next = ended ? null : read();
            } catch (SQLException e) {
                throw explain(e);
            }
        }
        return next;
    }

    private Row read() throws SQLException {
        @Nullable Object[] values = new Object[fields.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = value(results, i);
        }
        return Row.wrap(fields, values);
    }

    @Override
    public final void close() {
        ended = true;
        release();
    }
}
