package dev.firn.external.internal.pipe;

import static dev.firn.external.internal.pipe.PipeDefinition.KIND;
import static dev.firn.statement.spi.StatementHandler.Effect.DEFINE;

import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.api.SqlType;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.external.Pipes;
import dev.firn.external.internal.ObjectLink;
import dev.firn.sql.spi.function.SqlFunction;
import dev.firn.sql.spi.json.Json;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Cloner;
import dev.firn.statement.spi.Cloner.Original;
import dev.firn.statement.spi.Listing;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.DdlStatements;
import dev.firn.statement.spi.ddl.ObjectType;
import dev.firn.statement.spi.ddl.ShowFilter;
import java.util.List;
import java.util.Optional;

/** The statements and the function of pipes. */
public final class PipeStatements {
    private static final String STATUS = "SYSTEM$PIPE_STATUS";

    private PipeStatements() {}

    public static void install(Registry registry) {
        ObjectType.of(new PipeService(), new PipeSql())
                .on("CREATE", Statement.class, DEFINE, PipeSql::create)
                .alter(PipeStatements::alter)
                .operatedBy(AlterPipe::operates)
                .show((show, context) -> listing(context).result(ShowFilter.objects(KIND, show, context)))
                .describe(
                        (describe, context) -> listing(context).result(List.of(context.require(KIND, describe.name()))))
                .clonedBy(new Cloner() {
                    /** A clone may name the same table as its original, and must not start loading unasked. */
                    @Override
                    public void finish(Original original, CatalogObject<?> copy, Cloned all, StatementContext context) {
                        CatalogObject<PipeDefinition> pipe = context.objects().as(KIND, copy);
                        if (pipe.definition().autoIngest()) {
                            context.objects()
                                    .update(pipe.withDefinition(
                                            pipe.definition().paused(List.of())));
                        }
                    }
                })
                .api(Pipes.class, SessionPipes::new)
                .install(registry);
        registry.systemView("PIPES", PipeStatements::view);
        registry.function(STATUS, PipeStatements::status);
    }

    private static Result alter(Statement.Alter alter, StatementContext context) {
        return DdlStatements.find(KIND, alter.name(), alter.ifExists(), context)
                .map(pipe -> new AlterPipe(pipe, alter, context).run())
                .orElseGet(Result::done);
    }

    private static Listing<CatalogObject<PipeDefinition>> listing(StatementContext context) {
        return ShowFilter.<PipeDefinition>inSchema()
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
                .text("invalid_reason", pipe -> new PipeControl(pipe, context).obstacle());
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

    private static SqlFunction status(StatementContext context) {
        return SqlFunction.scalar(STATUS + "(pipe_name)", "Returns JSON text that says how a pipe fares.", call -> {
            Name name = Name.parse(call.constant(0, SqlType.VARCHAR, String.class));
            return Exprs.of(Json.text(new PipeControl(context.require(KIND, name), context).status()));
        });
    }
}
