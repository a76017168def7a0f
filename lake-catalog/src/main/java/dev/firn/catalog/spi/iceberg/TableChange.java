package dev.firn.catalog.spi.iceberg;

import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;

/** A change to one table that a transaction can apply again when another commit gets there first. */
@FunctionalInterface
public interface TableChange {
    /** Runs and commits Iceberg operations on a table that only buffers them. It may be called more than once. */
    void applyTo(Table table);

    /**
     * Tells whether the change is still right after the commits of others. By default it is not.
     *
     * @param read the committed state that the change was worked out from
     * @param now the committed state that it would be applied to
     */
    default boolean survives(TableMetadata read, TableOperations now) {
        return false;
    }
}
