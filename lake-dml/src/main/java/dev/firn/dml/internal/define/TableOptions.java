package dev.firn.dml.internal.define;

import dev.firn.dml.spi.table.StorageProperties;
import org.apache.iceberg.TableMetadata;

/** The options of a table that loads ask for. */
public final class TableOptions {
    private TableOptions() {}

    public static boolean evolvesSchema(TableMetadata metadata) {
        return StorageProperties.evolvesSchema(metadata);
    }
}
