package dev.firn.dml.internal.describe;

import dev.firn.api.ErrorCode;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.statement.spi.StatementContext;
import java.util.Optional;

/** Finds the relations whose rows are those of an Iceberg table that they own: tables and dynamic tables. */
public final class StoredTables {
    private StoredTables() {}

    /** Returns the table of an object, unless it has none or, like an external table, keeps something else in it. */
    static Optional<IcebergTable> of(CatalogObject<?> object, StatementContext context) {
        return context.objects().kinds().has(object, ObjectKind.Flag.STORED_ROWS)
                ? context.transaction().tables().find(object)
                : Optional.empty();
    }

    /** Returns the table that a name stands for, or fails at the name's position. */
    public static IcebergTable require(ObjectName name, StatementContext context) {
        return name.position().locate(() -> {
            CatalogObject<?> object = context.requireAny(Kinds.TABLE, name);
            return of(object, context)
                    .orElseThrow(() -> object.error(ErrorCode.WRONG_OBJECT_KIND, "is not an Iceberg table"));
        });
    }
}
