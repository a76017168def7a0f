package dev.firn.catalog.spi.table;

import dev.firn.catalog.spi.iceberg.TableChange;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.expressions.Expressions;

/**
 * Makes an earlier snapshot the current one. The later ones stay in the metadata, so Time Travel still reads them. It
 * survives no other commit: expiry may have taken the snapshot, and the caller has checked its rows against the schema.
 */
public record Rollback(long snapshot) implements TableChange {
    /** Marks, in its summary, the snapshot that stands for a table before its first write. */
    private static final String TO_EMPTY = "firn.rolled-back-to-empty";

    public static boolean isToEmpty(Snapshot snapshot) {
        return snapshot.summary() != null && snapshot.summary().containsKey(TO_EMPTY);
    }

    @Override
    public void applyTo(Table table) {
        if (snapshot == Timelines.EMPTY) {
            table.newDelete()
                    .set(TO_EMPTY, "true")
                    .deleteFromRowFilter(Expressions.alwaysTrue())
                    .commit();
        } else {
            TableOperations operations = ((HasTableOperations) table).operations();
            operations.commit(operations.current(), IcebergTable.at(operations.current(), snapshot));
        }
    }
}
