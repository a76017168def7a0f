package dev.firn.dml;

import org.apache.iceberg.expressions.Expression;

/**
 * The ways to write records of one Java type to a table. Each call is one statement of its session: it takes effect
 * wholly or not at all, inside the open transaction if there is one. This interface is for calling, not for implementing.
 *
 * <p><b>Records</b> have fields that match columns by name. In a new row, a column that they leave out takes its default.
 * A field without a column is refused, unless the table has ENABLE_SCHEMA_EVOLUTION and so gains the column. Records are
 * read as a stream, and read again if a concurrent commit makes the write run again. If they cannot be, the write fails
 * and changes nothing.
 *
 * <p><b>Filters</b> name top-level columns, or transforms of them. NULL is treated as in SQL: it passes no comparison,
 * {@code notEqual} and {@code notIn} included.
 *
 * @param <T> the type of the records
 */
public interface TypedWrites<T> {
    /**
     * Adds rows, and returns how many. Unless it evolves the table, it runs again only if the table is replaced or altered
     * meanwhile.
     */
    long append(Iterable<? extends T> records);

    /** Replaces all rows by these, and returns how many it added. */
    long overwrite(Iterable<? extends T> records);

    /** Replaces the rows that pass a filter by these, which need not pass it, and returns how many it added. */
    long overwrite(Iterable<? extends T> records, Expression filter);

    /** Deletes the rows that pass a filter, and returns how many. A file that holds no others is dropped unread. */
    long delete(Expression filter);

    /** Applies change data by key, and returns how many rows it inserted, updated and deleted. */
    long upsert(Iterable<? extends T> changes, Upsert how);
}
