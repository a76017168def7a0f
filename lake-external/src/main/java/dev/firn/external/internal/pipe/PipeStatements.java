package dev.firn.external.internal.pipe;

import static dev.firn.external.internal.pipe.PipeDefinition.KIND;
import static dev.firn.statement.spi.StatementHandler.Effect.DEFINE;
import static dev.firn.statement.spi.StatementHandler.Effect.READ;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.api.SqlType;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.external.internal.Listings;
import dev.firn.external.internal.ObjectLink;
import dev.firn.external.internal.notification.Inbox;
import dev.firn.sql.spi.function.SqlFunction;
import dev.firn.sql.spi.json.Json;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Cloner;
import dev.firn.statement.spi.Cloner.Original;
import dev.firn.statement.spi.Listing;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.Definitions;
import dev.firn.statement.spi.ddl.Shown;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;

/** The statements and the function of pipes. */
public final class PipeStatements {
    private static final String STATUS = "SYSTEM$PIPE_STATUS";

    private PipeStatements() {}

    public static void install(Registry registry) {
        registry.statement(Statement.class, DEFINE, PipeStatements::create, "CREATE PIPE");
        registry.statement(Statement.Alter.class, DEFINE, PipeStatements::alter, "ALTER PIPE");
        registry.statement(
                Statement.OnObject.class,
                DEFINE,
                (drop, context) -> Definitions.drop(KIND, drop, context, pipe -> {}),
                "DROP PIPE");
        registry.statement(
                Statement.Show.class,
                READ,
                (show, context) -> listing(context).result(Shown.objects(KIND, show, context)),
                "SHOW PIPE");
        registry.statement(
                Statement.OnObject.class,
                READ,
                (describe, context) -> listing(context).result(List.of(context.require(KIND, describe.name()))),
                "DESCRIBE PIPE");
        registry.systemView("PIPES", PipeStatements::view);
        registry.function(STATUS, PipeStatements::status);
        registry.cloner(KIND, new Cloner() {
            /** A clone may name the same table as its original, and must not start loading unasked. */
            @Override
            public void finish(Original original, CatalogObject<?> copy, Cloned all, StatementContext context) {
                CatalogObject<PipeDefinition> pipe = context.objects().as(KIND, copy);
                if (pipe.definition().autoIngest()) {
                    context.objects()
                            .update(pipe.withDefinition(pipe.definition().paused(List.of())));
                }
            }
        });
    }

    private static Result create(Statement statement, StatementContext context) {
        if (statement instanceof Statement.CreatePipe create) {
            return new CreatePipe(create, context).run();
        }
        throw ErrorCode.SYNTAX_ERROR
                .error("Syntax error: CREATE PIPE must end in AS COPY INTO")
                .at(statement.position());
    }

    private static Result alter(Statement.Alter alter, StatementContext context) {
        return Definitions.find(KIND, alter.name(), alter.ifExists(), context)
                .map(pipe -> new AlterPipe(pipe, alter, context).run())
                .orElseGet(Result::done);
    }

    private static Listing<CatalogObject<PipeDefinition>> listing(StatementContext context) {
        return Listings.<PipeDefinition>inSchema()
                .text("definition", pipe -> pipe.definition().copy())
                .text("owner", CatalogObject::owner)
                .text(
                        "notification_channel",
                        pipe -> pipe.definition().subscription().channel(context.objects()))
                .text("comment", CatalogObject::comment)
                .text(
                        "integration",
                        pipe -> pipe.definition().subscription().integration().map(ObjectLink::name))
                .text("pattern", PipeStatements::pattern)
                .text("owner_role_type", pipe -> "ROLE")
                .text("invalid_reason", pipe -> obstacle(pipe, context).map(FirnException::problem));
    }

    private static Plan view(Name database, StatementContext context) {
        return new Listing<CatalogObject<PipeDefinition>>()
                .text("PIPE_CATALOG", pipe -> database.last())
                .text("PIPE_SCHEMA", pipe -> pipe.name().parts().get(1))
                .text("PIPE_NAME", pipe -> pipe.name().last())
                .text("PIPE_OWNER", CatalogObject::owner)
                .text("DEFINITION", pipe -> pipe.definition().copy())
                .text("IS_AUTOINGEST_ENABLED", pipe -> pipe.definition().autoIngest() ? "YES" : "NO")
                .text(
                        "NOTIFICATION_CHANNEL_NAME",
                        pipe -> pipe.definition().subscription().channel(context.objects()))
                .instant("CREATED", CatalogObject::createdOn)
                .text("COMMENT", pipe -> pipe.comment().isEmpty() ? null : pipe.comment())
                .text("PATTERN", PipeStatements::pattern)
                .plan(context.objects().list(KIND, database));
    }

    private static Optional<String> pattern(CatalogObject<PipeDefinition> pipe) {
        return new Options(pipe.definition().statement().options(), Position.NONE).text("PATTERN");
    }

    /** Returns why a pipe's COPY cannot run, as when its table has been dropped. */
    private static Optional<FirnException> obstacle(CatalogObject<PipeDefinition> pipe, StatementContext context) {
        try {
            OpenPipe.check(pipe, context);
            return Optional.empty();
        } catch (FirnException e) {
            return Optional.of(e);
        }
    }

    private static SqlFunction status(StatementContext context) {
        return SqlFunction.scalar(STATUS + "(pipe_name)", "Returns JSON text that says how a pipe fares.", call -> {
            CatalogObject<PipeDefinition> pipe = context.require(
                    KIND, new ObjectName(Name.parse(call.constant(0, SqlType.VARCHAR, String.class)), Position.NONE));
            Optional<FirnException> obstacle = obstacle(pipe, context);
            String state = pipe.definition().paused()
                    ? "PAUSED"
                    : obstacle.isPresent() ? "STALLED_COMPILATION_ERROR" : "RUNNING";
            SortedMap<String, Object> status = Inbox.of(pipe, context)
                    .status(state, pipe.definition().subscription().channel(context.objects()));
            obstacle.ifPresent(e -> status.put("fault", e.problem()));
            if (status.containsKey("error") && !OpenPipe.showsValues(pipe, context)) {
                status.put(
                        "error",
                        "A file was not wholly loaded. The reason is shown only to a role that may read its stage or its table.");
            }
            return Exprs.of(Json.text(status));
        });
    }
}
