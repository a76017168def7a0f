package dev.firn.dml;

import dev.firn.api.TypedRows;
import org.apache.iceberg.expressions.Expression;

/**
 * A managed table whose rows are the job's own objects. This interface is for calling, not for implementing.
 *
 * <pre>{@code
 * record Order(long id, String sku, int units, Instant placedAt) {}
 *
 * TypedTable<Order> orders = session.table("orders").as(Order.class);
 * orders.append(List.of(new Order(1, "A", 2, Instant.now())));
 * List<Order> large = orders.scan(Expressions.greaterThan("units", 1)).toList();
 * }</pre>
 *
 * <p>A property matches the column whose name is the same but for case and underscores. A value that its column cannot
 * hold fails the whole write, with the number of its record.
 *
 * @param <T> the type of the rows
 */
public interface TypedTable<T> extends TypedWrites<T> {
    /** Returns the means to make one write that {@linkplain ManagedTable#batch takes effect once}. */
    TypedWrites<T> batch(String id);

    /** Returns all rows. Only the columns that the type has are read. */
    TypedRows<T> scan();

    /** Returns the rows that pass a {@linkplain TypedWrites filter}. */
    TypedRows<T> scan(Expression filter);
}
