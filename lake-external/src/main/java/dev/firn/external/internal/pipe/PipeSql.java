package dev.firn.external.internal.pipe;

import dev.firn.api.ErrorCode;
import dev.firn.external.PipeSpec;
import dev.firn.external.internal.notification.Subscription;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.DdlStatements;
import dev.firn.statement.spi.ddl.DdlWriter;
import dev.firn.statement.spi.ddl.SqlAdapter;

/** CREATE PIPE, read and written. */
final class PipeSql implements SqlAdapter<PipeSpec> {
    /** Runs the statement, which has a shape of its own because its body is another statement. */
    static Result create(Statement statement, StatementContext context) {
        if (!(statement instanceof Statement.CreatePipe create)) {
            throw ErrorCode.SYNTAX_ERROR
                    .error("Syntax error: CREATE PIPE must end in AS COPY INTO")
                    .at(statement.position());
        }
        PipeService service =
                new PipeService(new PipeCopy(create.body().text(), create.body().syntax()));
        PipeSpec head = DdlStatements.spec(service, new PipeSql(), create.head(), context);
        return DdlStatements.create(service, head.copy(create.body().text()), create.head(), context);
    }

    @Override
    public PipeSpec read(Statement.Create create, Options options, StatementContext context) {
        options.unsupported("ERROR_INTEGRATION");
        PipeSpec spec = PipeSpec.named(create.name().name().toString())
                .autoIngest(options.flag("AUTO_INGEST").orElse(false));
        return PipeService.subscribed(spec, Subscription.POLLING.with(options, context), context);
    }

    @Override
    public void write(PipeSpec spec, DdlWriter ddl) {
        ddl.option("AUTO_INGEST", spec.autoIngest() ? true : null);
        Subscription.write(spec.notificationIntegration(), spec.pollInterval(), ddl);
        ddl.as(spec.copy().orElseThrow());
    }
}
