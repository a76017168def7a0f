package dev.firn.catalog.internal.table;

import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.expressions.Expressions;

/**
 * Makes an earlier snapshot the current one. The later ones stay in the metadata, so Time Travel still reads them. It
 * survives no other commit: expiry may have taken the snapshot, and the caller has checked its rows against the schema.
 */
public record Rollback(long snapshot) implements TableChange {
    @Override
    public void applyTo(Table table) {
        if (snapshot == Timelines.EMPTY) {
            table.newDelete().deleteFromRowFilter(Expressions.alwaysTrue()).commit();
        } else {
            TableOperations operations = ((HasTableOperations) table).operations();
            operations.commit(operations.current(), IcebergTable.at(operations.current(), snapshot));
        }
    }
}
