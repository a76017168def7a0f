package dev.firn.external.internal.table;

import static dev.firn.external.internal.table.ExternalTableDefinition.KIND;
import static dev.firn.statement.spi.StatementHandler.Effect.DEFINE;
import static dev.firn.statement.spi.StatementHandler.Effect.READ;

import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.ddl.Definitions;

/** The statements and the functions of external tables. */
public final class ExternalTableStatements {
    private ExternalTableStatements() {}

    public static void install(Registry registry) {
        registry.statement(
                Statement.Create.class,
                DEFINE,
                (create, context) -> new CreateExternalTable(create, context).run(),
                "CREATE EXTERNAL TABLE");
        registry.statement(
                Statement.Alter.class, AlterExternalTable::effect, AlterExternalTable::execute, "ALTER EXTERNAL TABLE");
        registry.statement(
                Statement.OnObject.class,
                DEFINE,
                (drop, context) -> Definitions.drop(KIND, drop, context, table -> {}),
                "DROP EXTERNAL TABLE");
        registry.statement(Statement.Show.class, READ, ExternalTableListings::show, "SHOW EXTERNAL TABLE");
        registry.statement(Statement.OnObject.class, READ, ExternalTableListings::describe, "DESCRIBE EXTERNAL TABLE");
        registry.relation(KIND, ExternalTableSource::open);
        registry.bareTable(KIND);
        registry.systemView("EXTERNAL_TABLES", ExternalTableListings::view);
        registry.tableFunction("EXTERNAL_TABLE_FILES", ExternalTableListings::files);
        registry.tableFunction("EXTERNAL_TABLE_ERRORS", ExternalTableListings::errors);
        registry.tableFunction(RegistrationHistory.FUNCTION, RegistrationHistory::rows);
        registry.function(ExternalTableListings.STATUS, ExternalTableListings::status);
    }
}
