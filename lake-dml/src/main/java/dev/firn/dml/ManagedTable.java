package dev.firn.dml;

import dev.firn.api.Name;
import dev.firn.api.Rows;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.jspecify.annotations.Nullable;

/**
 * A table of {@link Tables}. Each call looks the name up anew, and works as a statement of the session that
 * made this handle. This interface is for calling, not for implementing: it will gain methods.
 *
 * <pre>{@code
 * ManagedTable orders = session.table("orders");
 * orders.as(Order.class).append(List.of(new Order(7, "A")));
 * orders.append(List.of(GenericRecord.create(orders.schema()).copy("id", 8L, "sku", "B")));
 * }</pre>
 */
public interface ManagedTable extends TableWrites {
    /** Returns the table's full name. */
    Name name();

    /** Returns the spec that would create the table as it is now, with no rows. */
    TableSpec spec();

    /** Returns the current Iceberg schema, in which column names are in lower case. */
    Schema schema();

    /**
     * Returns the means to make one write that takes effect once, however often and from however many processes it is
     * tried. A repeat reads no record, changes nothing and returns 0. The table remembers the id for as long as it exists,
     * unless a rollback takes the write back.
     *
     * <pre>{@code
     * orders.batch("orders-2026-03-01").append(records);
     * }</pre>
     *
     * @param id up to 256 characters that no other write to this table uses
     */
    TableWrites batch(String id);

    /** Tells whether a batch has been written, so that a job can skip the work of preparing it. */
    boolean hasBatch(String id);

    /**
     * Returns this table with rows of a Java record or bean class, which need not be public. With {@code Row.class}, it
     * takes the rows of a result.
     */
    <T> TypedTable<T> as(Class<T> type);

    /**
     * Returns this table with maps for rows. A key names a column exactly, or failing that as a property does. The maps of
     * one write may have different keys, except in an upsert.
     */
    TypedTable<Map<String, @Nullable Object>> asMaps();

    /** Returns all rows, which stream and must be closed. */
    Rows scan();

    /**
     * Returns the rows that pass a {@linkplain TypedWrites filter}, which stream and must be closed.
     *
     * @param columns named as in the {@link #schema}; all if none is given
     */
    Rows scan(Expression filter, String... columns);

    /** Returns the table as it is now, for Iceberg's own API. It never shows later commits, and cannot commit. */
    Table iceberg();

    /** Returns the location of the current metadata file, by which any Iceberg engine can open the table. */
    String metadataLocation();
}
