package dev.firn.dml;

import dev.firn.api.Name;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;

/**
 * A table whose metadata Firn keeps. Each call looks the name up anew, and works as a statement of the session that
 * made this handle. This interface is for calling, not for implementing: it will gain methods.
 *
 * <pre>{@code
 * ManagedTable orders = session.table("orders");
 * Record order = GenericRecord.create(orders.schema()).copy("id", 7L, "sku", "A");
 * orders.append(List.of(order));
 * }</pre>
 */
public interface ManagedTable {
    /** Returns the table's full name. */
    Name name();

    /** Returns the current Iceberg schema, in which column names are in lower case. */
    Schema schema();

    /**
     * Adds rows in one commit, and returns how many. If one is refused, none is added.
     *
     * <p>The records all have the same fields, which match columns by name; a column that they leave out takes its
     * default. Values are those of Iceberg's generic records, and a semi-structured column also takes JSON text.
     *
     * @param records read once, as a stream; and once more only if the table is replaced or altered meanwhile
     */
    long append(Iterable<? extends Record> records);

    /** Returns the table as it is now, for Iceberg's own API. It never shows later commits, and cannot commit. */
    Table iceberg();

    /** Returns the location of the current metadata file, by which any Iceberg engine can open the table. */
    String metadataLocation();
}
