package dev.firn.external.internal.table;

import dev.firn.external.ExternalTables;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.ddl.ObjectType;

/** The statements and the functions of external tables. */
public final class ExternalTableStatements {
    private ExternalTableStatements() {}

    public static void install(Registry registry) {
        ObjectType.of(new ExternalTableService(), new ExternalTableSql())
                .on("ALTER", Statement.Alter.class, AlterExternalTable::effect, AlterExternalTable::execute)
                .show(ExternalTableListings::show)
                .describe(ExternalTableListings::describe)
                .answersToTable()
                .queriedBy(ExternalTableSource::open)
                .clonedBy(new ExternalTableCloner())
                .api(ExternalTables.class, SessionExternalTables::new)
                .install(registry);
        registry.systemView("EXTERNAL_TABLES", ExternalTableListings::view);
        registry.tableFunction("EXTERNAL_TABLE_FILES", ExternalTableListings::files);
        registry.tableFunction("EXTERNAL_TABLE_ERRORS", ExternalTableListings::errors);
        registry.tableFunction(RegistrationHistory.FUNCTION, RegistrationHistory::rows);
        registry.function(ExternalTableListings.STATUS, ExternalTableListings::status);
    }
}
