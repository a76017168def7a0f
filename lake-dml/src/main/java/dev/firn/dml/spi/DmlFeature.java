package dev.firn.dml.spi;

import dev.firn.dml.internal.describe.RelationListings;
import dev.firn.dml.internal.describe.TableInformation;
import dev.firn.dml.internal.sample.SampleData;
import dev.firn.dml.internal.table.TableStatements;
import dev.firn.dml.internal.write.Delete;
import dev.firn.dml.internal.write.Insert;
import dev.firn.dml.internal.write.Merge;
import dev.firn.dml.internal.write.MultiInsert;
import dev.firn.dml.internal.write.Update;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Feature;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.StatementHandler.Effect;

/** Tables, the statements that change their rows, and the listings of relations. */
public final class DmlFeature implements Feature {
    @Override
    public void install(Registry registry) {
        TableStatements.install(registry);
        registry.supplier(new SampleData());
        RelationListings.install(registry);
        registry.function(TableInformation.NAME, TableInformation::function);

        registry.statement(Statement.Insert.class, Effect.WRITE, Insert::execute, "INSERT");
        registry.statement(Statement.MultiInsert.class, Effect.WRITE, MultiInsert::execute, "INSERT ALL");
        registry.statement(Statement.Update.class, Effect.WRITE, Update::execute, "UPDATE");
        registry.statement(Statement.Delete.class, Effect.WRITE, Delete::execute, "DELETE");
        registry.statement(Statement.Merge.class, Effect.WRITE, Merge::execute, "MERGE");
    }
}
