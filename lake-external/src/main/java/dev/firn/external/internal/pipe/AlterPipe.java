package dev.firn.external.internal.pipe;

import dev.firn.api.ErrorCode;
import dev.firn.api.SqlType;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.external.internal.load.FileLoad;
import dev.firn.external.internal.load.LoadReports;
import dev.firn.sql.spi.function.CallSite;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.sql.spi.syntax.Alteration;
import dev.firn.sql.spi.syntax.Identifier;
import dev.firn.sql.spi.syntax.Option;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.AlterStatements;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Objects;

/** One run of ALTER PIPE. */
final class AlterPipe {
    private static final String PAUSED = "PIPE_EXECUTION_PAUSED";

    private final CatalogObject<PipeDefinition> object;
    private final PipeDefinition pipe;
    private final Statement.Alter alter;
    private final StatementContext context;

    AlterPipe(CatalogObject<PipeDefinition> object, Statement.Alter alter, StatementContext context) {
        this.object = object;
        this.pipe = object.definition();
        this.alter = alter;
        this.context = context;
    }

    /** Tells whether OPERATE covers an action. */
    static boolean operates(Alteration action) {
        return action instanceof Alteration.Refresh
                || (action instanceof Alteration.Set set
                        && set.options().stream().map(Option::name).allMatch(PAUSED::equals));
    }

    Result run() {
        Alteration action = alter.action();
        if (action instanceof Alteration.RefreshWith refresh) {
            return refresh(new Options(refresh.options(), alter.position()));
        } else if (action instanceof Alteration.Refresh refresh) {
            if (refresh.path().isPresent()) {
                throw ErrorCode.SYNTAX_ERROR
                        .error("A pipe's REFRESH takes no bare path")
                        .at(alter.position())
                        .withRemedy("Write REFRESH PREFIX = '...'.");
            }
            return refresh(new Options(List.of(), alter.position()));
        } else if (action instanceof Alteration.Set set) {
            Options options = new Options(set.options(), alter.position());
            PipeDefinition changed =
                    pipe.autoIngest() ? pipe.with(pipe.subscription().with(options, context)) : pipe;
            CatalogObject<PipeDefinition> updated =
                    AlterStatements.set(object.withDefinition(changed), options, List.of(), context);
            boolean paused = options.flag(PAUSED).orElse(pipe.paused());
            options.finish();
            new PipeControl(updated, context).setPaused(paused);
        } else if (action instanceof Alteration.Unset unset) {
            unset(unset.names());
        } else {
            AlterStatements.move(PipeDefinition.KIND, object, alter, context);
        }
        return Result.done();
    }

    private void unset(List<Identifier> names) {
        CatalogObject<PipeDefinition> updated = object;
        boolean paused = pipe.paused();
        for (Identifier name : names) {
            switch (name.name()) {
                case "COMMENT" -> updated = updated.withComment("");
                case PAUSED -> paused = false;
                default ->
                    throw ErrorCode.INVALID_OPTION
                            .error("Option " + name.name() + " of a pipe cannot be unset")
                            .at(name.position());
            }
        }
        new PipeControl(updated, context).setPaused(paused);
    }

    private Result refresh(Options options) {
        PipeDefinition.Selection selection = new PipeDefinition.Selection(
                options.text("PREFIX").orElse(""),
                options.text("MODIFIED_AFTER").map(text -> instant(text, options)));
        options.finish();
        List<FileLoad> outcomes = new PipeControl(object, context).refresh(selection);
        return pipe.paused()
                ? Result.status("Pipe " + object.name().last() + " is paused. The files load when it is resumed.")
                : LoadReports.outcomes(outcomes);
    }

    private Instant instant(String text, Options options) {
        CallSite site = context.binder().site(options.position("MODIFIED_AFTER"));
        Plan value = Plans.oneRow(Assignment.of("AT", site.cast(Exprs.of(text), SqlType.TIMESTAMP_LTZ)));
        return ((OffsetDateTime) Objects.requireNonNull(
                        context.workspace().query(value).toList().get(0).get(0)))
                .toInstant();
    }
}
