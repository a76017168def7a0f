package dev.firn.external.internal.table;

import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.external.ExternalTable;
import dev.firn.external.ExternalTableSpec;
import dev.firn.external.ExternalTables;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.StatementRunner;
import dev.firn.statement.spi.ddl.SessionObjects;

/** The external tables as one session reaches them. */
final class SessionExternalTables extends SessionObjects<ExternalTableDefinition, ExternalTableSpec, ExternalTable>
        implements ExternalTables {
    SessionExternalTables(StatementRunner runner) {
        super(new ExternalTableService(), runner);
    }

    @Override
    protected ExternalTable handle(CatalogObject<ExternalTableDefinition> table, StatementContext context) {
        return new SessionExternalTable(table.name(), runner());
    }
}
