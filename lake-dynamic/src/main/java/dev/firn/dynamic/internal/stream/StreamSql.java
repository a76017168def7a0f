package dev.firn.dynamic.internal.stream;

import dev.firn.dynamic.StreamMode;
import dev.firn.dynamic.StreamSpec;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.sql.spi.text.Spelling;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.DdlWriter;
import dev.firn.statement.spi.ddl.SqlAdapter;

/** CREATE STREAM, read and written. */
final class StreamSql implements SqlAdapter<StreamSpec> {
    @Override
    public StreamSpec read(Statement.Create create, Options options, StatementContext context) {
        SqlAdapter.requireOptionsOnly(create);
        options.unsupported("ON STAGE");
        boolean appendOnly = options.flag("APPEND_ONLY").orElse(false);
        boolean insertOnly = options.flag("INSERT_ONLY").orElse(false);
        if (appendOnly && insertOnly) {
            throw options.invalid("INSERT_ONLY", "cannot be combined with APPEND_ONLY");
        }
        String kind = StreamService.SOURCE_KINDS.stream()
                .filter(each -> options.remaining().contains("ON " + each))
                .findFirst()
                .orElseThrow(StreamService::noSource);
        return StreamSpec.named(create.name().name().toString())
                .on(kind, options.source("ON " + kind).orElseThrow().name().name())
                .mode(appendOnly ? StreamMode.APPEND_ONLY : insertOnly ? StreamMode.INSERT_ONLY : StreamMode.DEFAULT)
                .showInitialRows(options.flag("SHOW_INITIAL_ROWS").orElse(false));
    }

    @Override
    public void write(StreamSpec spec, DdlWriter ddl) {
        ddl.clause("ON " + spec.sourceKind().orElseThrow() + " "
                        + Spelling.name(ddl.relative(spec.source().orElseThrow())))
                .option(spec.mode().name(), spec.mode() == StreamMode.DEFAULT ? null : true)
                .option("SHOW_INITIAL_ROWS", spec.showInitialRows() ? true : null);
    }
}
