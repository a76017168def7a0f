package dev.firn.engine.internal.statement.travel;

import dev.firn.catalog.internal.object.Kinds;
import dev.firn.catalog.internal.object.ObjectKind;
import dev.firn.engine.internal.statement.Feature;
import dev.firn.engine.internal.statement.Registry;
import dev.firn.engine.internal.statement.StatementHandler;
import dev.firn.sql.internal.syntax.Statement;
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
        registry.procedure(Recovery.NAME, Recovery::run);
        Undrop.install(registry, Kinds.TABLE, TABLES);
        for (ObjectKind<?> kind : List.of(Kinds.SCHEMA, Kinds.DATABASE, Kinds.EXTERNAL_VOLUME)) {
            Undrop.install(registry, kind, List.of(kind.label()));
        }
    }
}
