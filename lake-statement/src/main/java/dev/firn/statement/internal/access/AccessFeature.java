package dev.firn.statement.internal.access;

import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Feature;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.StatementHandler;

/** Users, roles and grants. */
public final class AccessFeature implements Feature {
    @Override
    public void install(Registry registry) {
        RoleStatements.install(registry);
        UserStatements.install(registry);
        GrantStatements.install(registry);
        registry.statement(Statement.Access.class, StatementHandler.Effect.READ, ShowGrants::execute, "SHOW GRANTS");
    }
}
