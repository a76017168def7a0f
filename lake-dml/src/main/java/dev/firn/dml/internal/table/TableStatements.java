package dev.firn.dml.internal.table;

import dev.firn.catalog.spi.object.Kinds;
import dev.firn.dml.Tables;
import dev.firn.dml.internal.describe.DescribeTable;
import dev.firn.dml.internal.describe.ShowTables;
import dev.firn.dml.internal.write.Delete;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.StatementHandler.Effect;
import dev.firn.statement.spi.ddl.DdlStatements;
import dev.firn.statement.spi.ddl.ObjectType;
import dev.firn.statement.spi.ddl.TableKeyword;
import dev.firn.statement.spi.travel.Clones;
import dev.firn.statement.spi.travel.TimeTravel;
import dev.firn.statement.spi.travel.VersionStatements;

/** Registers the statements that act on a table as an object. */
public final class TableStatements {
    private TableStatements() {}

    public static void install(Registry registry) {
        TableService service = new TableService();
        ObjectType<Kinds.Table> type = ObjectType.of(service, new TableSql())
                .alsoSpelled(TableService.ICEBERG_TABLE)
                .alter(TableKeyword.alter(AlterTable::execute))
                .on(
                        "DROP",
                        Statement.OnObject.class,
                        Effect.DEFINE,
                        TableKeyword.onObject((drop, context) -> DdlStatements.drop(service, drop, context)))
                .undroppable()
                .on(
                        "CLONE",
                        Statement.Create.class,
                        Effect.DEFINE,
                        (create, context) -> Clones.table(service, create, context))
                .on("TRUNCATE", Statement.OnObject.class, Effect.WRITE, Delete::truncate)
                .describe(TableKeyword.onObject(DescribeTable::execute))
                .show(ShowTables::execute)
                .queriedBy(TimeTravel::open)
                .api(Tables.class, SessionTables::new);
        type.install(registry);
        VersionStatements.install(registry, Kinds.TABLE, type.spellings(), (object, table, snapshot, context) -> {});
    }
}
