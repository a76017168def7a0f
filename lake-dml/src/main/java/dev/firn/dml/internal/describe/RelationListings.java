package dev.firn.dml.internal.describe;

import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.StatementHandler.Effect;

/** Registers the SHOW statements and INFORMATION_SCHEMA views that cover tables of every kind, and views. */
public final class RelationListings {
    private RelationListings() {}

    public static void install(Registry registry) {
        registry.statement(Statement.Show.class, Effect.READ, ShowRelations::objects, "SHOW OBJECT");
        registry.statement(Statement.Show.class, Effect.READ, ShowRelations::columns, "SHOW COLUMN");
        registry.statement(Statement.Show.class, Effect.READ, ShowRelations::primaryKeys, "SHOW PRIMARY KEY");
        InformationSchema.install(registry);
    }
}
