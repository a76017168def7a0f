package dev.firn.dml.spi.table;

import dev.firn.api.SqlType;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.catalog.spi.schema.SchemaDraft;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.statement.spi.StatementContext;
import java.util.Optional;

/** The changes that a load makes to a table with ENABLE_SCHEMA_EVOLUTION, so that the table fits what is loaded. */
public final class EvolvingTable {
    private final IcebergTable table;
    private final SchemaDraft draft;
    private boolean changed;

    private EvolvingTable(IcebergTable table) {
        this.table = table;
        this.draft = new SchemaDraft(table.metadata());
    }

    /** Returns nothing if the table does not enable schema evolution. */
    public static Optional<EvolvingTable> of(IcebergTable table) {
        return StorageProperties.evolvesSchema(table.metadata())
                ? Optional.of(new EvolvingTable(table))
                : Optional.empty();
    }

    /** Appends a nullable column. */
    public void add(String name, SqlType type) {
        draft.add(TableColumn.of(name, type), Optional.empty());
        changed = true;
    }

    /** Drops NOT NULL, if it has it, from a column of the table that some of the loaded data lacks. */
    public void allowMissing(int ordinal) {
        if (!table.columns().get(ordinal).nullable()) {
            draft.nullable(ordinal, true);
            changed = true;
        }
    }

    /** Stages the changes, which need the privilege EVOLVE SCHEMA, and tells whether there are any. */
    public boolean stage(StatementContext context) {
        if (changed) {
            context.rights().require(table.owner(), Privilege.EVOLVE_SCHEMA);
            context.transaction().tables().change(table, draft);
        }
        return changed;
    }
}
