package dev.firn.dynamic.internal.view;

import dev.firn.dynamic.DynamicTableSpec;
import dev.firn.dynamic.internal.table.DynamicTableSql;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.DdlWriter;
import dev.firn.statement.spi.ddl.SqlAdapter;

/** CREATE MATERIALIZED VIEW, read and written. Its spec is a dynamic table's, without the options of refreshing. */
final class MaterializedViewSql implements SqlAdapter<DynamicTableSpec> {
    @Override
    public DynamicTableSpec read(Statement.Create create, Options options, StatementContext context) {
        return DynamicTableSql.readQuery(create, options);
    }

    @Override
    public void write(DynamicTableSpec spec, DdlWriter ddl) {
        DynamicTableSql.writeQuery(spec, ddl);
    }
}
