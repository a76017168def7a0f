package dev.firn.dml.internal.describe;

import dev.firn.engine.internal.statement.Registry;
import dev.firn.engine.internal.statement.StatementHandler.Effect;
import dev.firn.sql.internal.syntax.Statement;

/** What describes relations of every kind. */
public final class Descriptions {
    private Descriptions() {}

    public static void install(Registry registry) {
        registry.statement(Statement.Show.class, Effect.READ, ShowRelations::objects, "SHOW OBJECT");
        registry.statement(Statement.Show.class, Effect.READ, ShowRelations::columns, "SHOW COLUMN");
        registry.statement(Statement.Show.class, Effect.READ, ShowRelations::primaryKeys, "SHOW PRIMARY KEY");
        registry.function(GetDdl.NAME, GetDdl::function);
        InformationSchema.install(registry);
    }
}
