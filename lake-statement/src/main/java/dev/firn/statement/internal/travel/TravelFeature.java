package dev.firn.statement.internal.travel;

import dev.firn.catalog.spi.object.Kinds;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Feature;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.StatementHandler;
import dev.firn.statement.spi.travel.Clones;
import dev.firn.statement.spi.travel.Undrop;
import dev.firn.statement.spi.travel.VersionStatements;
import java.util.List;

/** The statements that reach into the past of tables, schemas and databases. */
public final class TravelFeature implements Feature {
    private static final List<String> TABLES = List.of("TABLE", "ICEBERG TABLE");

    @Override
    public void install(Registry registry) {
        TABLES.forEach(kind -> registry.statement(
                Statement.Create.class, StatementHandler.Effect.DEFINE, Clones::table, "CLONE " + kind));
        VersionStatements.install(registry, Kinds.TABLE, TABLES, (object, table, snapshot, context) -> {});
        registry.tableFunction(TableVersions.NAME, TableVersions::rows);
        registry.procedure(FailSafeRecovery.NAME, FailSafeRecovery::run);
        Undrop.install(registry, Kinds.TABLE, TABLES);
    }
}
