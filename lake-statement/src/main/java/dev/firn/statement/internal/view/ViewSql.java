package dev.firn.statement.internal.view;

import dev.firn.api.ErrorCode;
import dev.firn.sql.spi.syntax.Fragment;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.ViewSpec;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.DdlWriter;
import dev.firn.statement.spi.ddl.SqlAdapter;

/** CREATE VIEW, read and written. */
final class ViewSql implements SqlAdapter<ViewSpec> {
    @Override
    public ViewSpec read(Statement.Create create, Options options, StatementContext context) {
        if (!create.primaryKey().isEmpty()) {
            throw ErrorCode.INVALID_STATEMENT.error("A view has no primary key");
        }
        // Changes are always tracked.
        options.flag("CHANGE_TRACKING");
        ViewSpec spec = ViewSpec.named(create.name().name().toString()).columns(SqlAdapter.columns(create));
        return create.query().map(Fragment::text).map(spec::query).orElse(spec);
    }

    @Override
    public void write(ViewSpec spec, DdlWriter ddl) {
        ddl.columns(spec.columns()).as(spec.query().orElseThrow());
    }
}
