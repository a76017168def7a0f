package dev.firn.external.internal.format;

import dev.firn.external.FileFormatSpec;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.DdlWriter;
import dev.firn.statement.spi.ddl.SqlAdapter;

/** CREATE FILE FORMAT, read and written. */
final class FileFormatSql implements SqlAdapter<FileFormatSpec> {
    @Override
    public FileFormatSpec read(Statement.Create create, Options options, StatementContext context) {
        SqlAdapter.requireOptionsOnly(create);
        return FormatOptions.spec(FormatOptions.read(options))
                .name(create.name().name().toString());
    }

    @Override
    public void write(FileFormatSpec spec, DdlWriter ddl) {
        ddl.clause(spec.sql());
    }
}
