package dev.firn.external.internal.pipe;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.api.Row;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.external.OnError;
import dev.firn.external.internal.load.TableCopy;
import dev.firn.external.internal.notification.Subscription;
import dev.firn.external.internal.stage.StagedPath;
import dev.firn.sql.spi.syntax.Fragment;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.Place;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.sql.spi.text.Spelling;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.Definitions;
import dev.firn.statement.spi.session.SessionState;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One run of CREATE PIPE. */
final class CreatePipe {
    /** What makes sense only for a COPY that somebody watches, or would load a file twice. */
    private static final List<String> NOT_FOR_PIPES = List.of(
            "FILES", "SIZE_LIMIT", "PURGE", "FORCE", "RETURN_FAILED_ONLY", "VALIDATION_MODE", "LOAD_UNCERTAIN_FILES");

    private final Statement.Create create;
    private final Fragment<Statement> body;
    private final StatementContext context;
    private final Name name;
    private final Options options;

    CreatePipe(Statement.CreatePipe statement, StatementContext context) {
        this.create = statement.head();
        this.body = statement.body();
        this.context = context;
        this.name = context.qualify(PipeDefinition.KIND, create.name());
        this.options = Definitions.optionsOnly(create);
    }

    Result run() {
        options.unsupported("ERROR_INTEGRATION");
        boolean auto = options.flag("AUTO_INGEST").orElse(false);
        StagedPath source = bind().source();
        source.files().pin(context);
        PipeDefinition pipe = new PipeDefinition(
                body.text(),
                OpenPipe.location(source),
                auto,
                Subscription.POLLING.with(options, context),
                false,
                List.of());
        if (!auto && !pipe.subscription().equals(Subscription.POLLING)) {
            throw options.invalid(
                    pipe.subscription().integration().isPresent() ? "INTEGRATION" : "POLL_INTERVAL_SECONDS",
                    "needs AUTO_INGEST = TRUE");
        }
        try {
            pipe.statement();
        } catch (FirnException e) {
            throw invalid("cannot hold bind parameters or session variables").causedBy(e);
        }
        if (create.existing() != Statement.Existing.ALTER) {
            return create(create, pipe);
        }
        return context.objects()
                .find(PipeDefinition.KIND, name)
                .map(old -> alter(old, pipe))
                .orElseGet(() -> create(
                        new Statement.Create(
                                create.kind(),
                                create.name(),
                                Statement.Existing.FAIL,
                                create.lifetime(),
                                List.of(),
                                List.of(),
                                create.options(),
                                Optional.empty(),
                                create.text(),
                                create.position()),
                        pipe));
    }

    private TableCopy bind() {
        if (!(body.syntax() instanceof Statement.CopyIntoTable statement)) {
            throw invalid("must be a COPY INTO a table");
        } else if (statement.from().filter(Place.Url.class::isInstance).isPresent()) {
            // The text is stored and shown, and a URL comes with its keys.
            throw invalid("must load from a stage");
        }
        Options written = new Options(statement.options(), statement.position());
        NOT_FOR_PIPES.stream().filter(written.remaining()::contains).findFirst().ifPresent(option -> {
            throw written.invalid(option, "is not allowed in a pipe");
        });
        if (OnError.read(written).equals(Optional.of(OnError.ABORT))) {
            throw written.invalid("ON_ERROR", "cannot be ABORT_STATEMENT in a pipe")
                    .withRemedy("Use SKIP_FILE or CONTINUE.");
        }
        return new TableCopy(
                statement,
                context.with(
                        context.session().with(SessionState.Temporaries.HIDDEN).beside(name)));
    }

    private FirnException invalid(String complaint) {
        return ErrorCode.INVALID_STATEMENT
                .error("The statement of a pipe " + complaint)
                .at(body.syntax().position());
    }

    private Result create(Statement.Create head, PipeDefinition pipe) {
        List<Row> earlier = new ArrayList<>();
        Result created = Definitions.create(PipeDefinition.KIND, head, options, pipe, context, object -> {
            Ledger.create(object, context);
            if (pipe.autoIngest()) {
                OpenPipe open = new OpenPipe(object, context);
                earlier.addAll(open.list(""));
                open.passOver(earlier);
            }
        });
        return earlier.isEmpty()
                ? created
                : Result.status(
                        "Pipe " + name.last() + " successfully created. To load the files that are there already ("
                                + earlier.size() + "), run ALTER PIPE " + Spelling.name(name) + " REFRESH.");
    }

    private Result alter(CatalogObject<PipeDefinition> old, PipeDefinition wanted) {
        if (!old.definition().copy().equals(wanted.copy()) || old.definition().autoIngest() != wanted.autoIngest()) {
            throw ErrorCode.INVALID_STATEMENT
                    .error("Neither the COPY statement nor AUTO_INGEST of pipe " + name + " can be altered")
                    .on(name)
                    .withRemedy("Use CREATE OR REPLACE PIPE.");
        }
        context.objects()
                .update(old.withDefinition(old.definition().with(wanted.subscription()))
                        .withComment(options.text("COMMENT").orElse("")));
        options.finish();
        return Result.done();
    }
}
