package dev.firn.dml.spi;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Rows;
import dev.firn.catalog.spi.job.Lease;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.dml.Upkeep;
import dev.firn.dml.Upkeep.Step;
import dev.firn.dml.UpkeepResult;
import dev.firn.dml.internal.upkeep.ClaimFilesProcedure;
import dev.firn.dml.internal.upkeep.SessionUpkeep;
import dev.firn.dml.internal.upkeep.UpkeepJob;
import dev.firn.dml.internal.upkeep.UpkeepRequest;
import dev.firn.dml.internal.upkeep.UpkeepRun;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Feature;
import dev.firn.statement.spi.Listing;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.StatementHandler;
import dev.firn.statement.spi.ddl.ObjectTypes;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The statements, jobs and typed API of upkeep. It is installed after the features that define kinds of table. */
public final class UpkeepFeature implements Feature {
    private static final Listing<UpkeepResult> RESULTS = new Listing<UpkeepResult>()
            .text("target", UpkeepResult::target)
            .text("step", result -> result.step().name().replace('_', ' '))
            .number("removed", UpkeepResult::removed)
            .number("added", UpkeepResult::added)
            .number("bytes", UpkeepResult::bytes)
            .text("note", result -> result.failure().map(FirnException::problem).or(result::note));

    @Override
    public void install(Registry registry) {
        Stream<String> tables =
                registry.shared(ObjectTypes.class).spellings().stream().filter(kind -> kind.endsWith("TABLE"));
        registry.statement(
                Statement.Maintain.class,
                StatementHandler.Effect.ALONE,
                UpkeepFeature::execute,
                Stream.concat(Stream.of("ACCOUNT"), tables)
                        .map(kind -> "MAINTAIN " + kind)
                        .toArray(String[]::new));
        registry.procedure(ClaimFilesProcedure.NAME, (arguments, context) -> {
            arguments.declare();
            return ClaimFilesProcedure.run(context);
        });
        registry.jobs(UpkeepJob::all);
        registry.api(Upkeep.class, SessionUpkeep::new);
    }

    /** Returns results as the statements and the command line show them. */
    public static Rows rows(List<UpkeepResult> results) {
        return RESULTS.result(results).rows();
    }

    private static Result execute(Statement.Maintain statement, StatementContext context) {
        UpkeepRequest request =
                UpkeepRequest.ROUTINE.on(statement.table().stream().toList());
        if (statement.table().isPresent()
                && !exists(statement, statement.table().get(), context)) {
            return Result.done();
        }
        if (!statement.action().equals("MAINTAIN")) {
            request = request.only(Set.of(Step.valueOf(statement.action().replace(' ', '_'))));
        }
        List<UpkeepResult> results =
                new UpkeepRun(context, statement.dryRun() ? request.dry() : request, Lease.NONE).run();
        UpkeepRun.throwFailures(results);
        return RESULTS.result(results);
    }

    /** Refuses a table of the wrong kind, which under plain ALTER TABLE none is. Returns false if IF EXISTS finds no table. */
    private static boolean exists(Statement.Maintain statement, ObjectName name, StatementContext context) {
        String kind = statement.kind().replace("ICEBERG ", "");
        Optional<CatalogObject<?>> found = context.findAny(Kinds.TABLE, name);
        if (found.isPresent()
                && !kind.equals("TABLE")
                && !kind.equals(found.get().kind())) {
            throw found.get()
                    .error(ErrorCode.WRONG_OBJECT_KIND, "is not of the kind " + kind)
                    .at(name.position());
        }
        return found.isPresent() || !statement.ifExists();
    }
}
