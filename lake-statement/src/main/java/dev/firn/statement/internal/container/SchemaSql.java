package dev.firn.statement.internal.container;

import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.SchemaSpec;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.DdlWriter;
import dev.firn.statement.spi.ddl.SqlAdapter;

/** CREATE SCHEMA, which has nothing but what every container has. */
final class SchemaSql implements SqlAdapter<SchemaSpec> {
    @Override
    public SchemaSpec read(Statement.Create create, Options options, StatementContext context) {
        SqlAdapter.requireOptionsOnly(create);
        options.unsupported("DEFAULT_DDL_COLLATION", "STORAGE_SERIALIZATION_POLICY");
        return SchemaSpec.named(create.name().name().toString());
    }

    @Override
    public void write(SchemaSpec spec, DdlWriter ddl) {}
}
