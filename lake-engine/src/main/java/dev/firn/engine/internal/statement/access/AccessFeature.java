package dev.firn.engine.internal.statement.access;

import dev.firn.engine.internal.statement.Feature;
import dev.firn.engine.internal.statement.Registry;
import dev.firn.engine.internal.statement.StatementHandler;
import dev.firn.sql.internal.syntax.Statement;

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
