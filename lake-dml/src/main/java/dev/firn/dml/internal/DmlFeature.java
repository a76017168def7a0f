package dev.firn.dml.internal;

import dev.firn.catalog.spi.object.Kinds;
import dev.firn.dml.internal.define.AlterTable;
import dev.firn.dml.internal.define.CreateTable;
import dev.firn.dml.internal.describe.DescribeTable;
import dev.firn.dml.internal.describe.Descriptions;
import dev.firn.dml.internal.describe.ShowTables;
import dev.firn.dml.internal.describe.TableDdl;
import dev.firn.dml.internal.describe.TableInformation;
import dev.firn.dml.internal.sample.SampleData;
import dev.firn.dml.internal.write.Delete;
import dev.firn.dml.internal.write.Insert;
import dev.firn.dml.internal.write.Merge;
import dev.firn.dml.internal.write.MultiInsert;
import dev.firn.dml.internal.write.Update;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Feature;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.StatementHandler.Effect;
import dev.firn.statement.spi.ddl.BareTables;
import dev.firn.statement.spi.ddl.Definitions;
import dev.firn.statement.spi.ddl.ObjectType;
import dev.firn.statement.spi.travel.Moments;

/** The statements of managed tables. */
public final class DmlFeature implements Feature {
    @Override
    public void install(Registry registry) {
        ObjectType.of(Kinds.TABLE, TableDdl::print)
                .alsoSpelled("ICEBERG TABLE")
                .queriedBy(Moments::open)
                .install(registry);
        for (String kind : new String[] {"TABLE", "ICEBERG TABLE"}) {
            registry.statement(Statement.Create.class, Effect.DEFINE, CreateTable::execute, "CREATE " + kind);
            registry.statement(
                    Statement.Alter.class, Effect.DEFINE, BareTables.alter(AlterTable::execute), "ALTER " + kind);
            registry.statement(
                    Statement.OnObject.class, Effect.DEFINE, BareTables.onObject(DmlFeature::drop), "DROP " + kind);
            registry.statement(
                    Statement.OnObject.class,
                    Effect.READ,
                    BareTables.onObject(DescribeTable::execute),
                    "DESCRIBE " + kind);
            registry.statement(Statement.OnObject.class, Effect.WRITE, Delete::truncate, "TRUNCATE " + kind);
        }
        registry.statement(Statement.Show.class, Effect.READ, ShowTables::all, "SHOW TABLE");
        registry.statement(Statement.Show.class, Effect.READ, ShowTables::iceberg, "SHOW ICEBERG TABLE");
        registry.supplier(new SampleData());
        Descriptions.install(registry);
        registry.function(TableInformation.NAME, TableInformation::function);

        registry.statement(Statement.Insert.class, Effect.WRITE, Insert::execute, "INSERT");
        registry.statement(Statement.MultiInsert.class, Effect.WRITE, MultiInsert::execute, "INSERT ALL");
        registry.statement(Statement.Update.class, Effect.WRITE, Update::execute, "UPDATE");
        registry.statement(Statement.Delete.class, Effect.WRITE, Delete::execute, "DELETE");
        registry.statement(Statement.Merge.class, Effect.WRITE, Merge::execute, "MERGE");
    }

    private static Result drop(Statement.OnObject drop, StatementContext context) {
        return Definitions.drop(Kinds.TABLE, drop, context, table -> {});
    }
}
