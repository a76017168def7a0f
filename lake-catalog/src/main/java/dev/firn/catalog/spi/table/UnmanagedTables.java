package dev.firn.catalog.spi.table;

import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds.ExternalVolume;
import dev.firn.catalog.spi.schema.NewTable;
import dev.firn.catalog.spi.schema.TableLayout;
import java.util.Optional;
import org.apache.iceberg.TableMetadata;

/** What {@link IcebergTables} leaves to others: the tables that an external catalog manages, or that a metadata file gives. */
public interface UnmanagedTables {
    /** Stages a new table if it belongs in an external catalog, as those of a catalog-linked database do. */
    Optional<IcebergTable> create(CatalogObject<?> owner, NewTable table, TableLayout layout);

    /** Fails if an object is in a catalog-linked database, which can hold no managed table. */
    void refuseInLinked(CatalogObject<?> owner);

    /** Loads the table that a pointer with an origin leads to. */
    IcebergTable open(CatalogObject<?> owner, CatalogObject<ExternalVolume> volume, TablePointer pointer, long version);

    /** Returns where an object's table comes from, without loading it; nothing for a managed table. */
    Optional<TableOrigin> origin(CatalogObject<?> owner);

    /** Returns the committed metadata of an object's table, even if the object was dropped; nothing for a managed table. */
    Optional<TableMetadata> metadata(CatalogObject<?> owner);

    /** Fails unless Firn may write to the table. */
    void checkWritable(IcebergTable table);

    /** Makes the commit fail if anyone has committed to the table in its catalog since it was loaded. */
    void requireUnmoved(IcebergTable table);
}
