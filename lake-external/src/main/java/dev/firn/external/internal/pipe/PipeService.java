package dev.firn.external.internal.pipe;

import dev.firn.api.ErrorCode;
import dev.firn.api.Row;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.external.PipeSpec;
import dev.firn.external.internal.notification.Subscription;
import dev.firn.external.internal.stage.StagedPath;
import dev.firn.sql.spi.text.Spelling;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.Declaration;
import dev.firn.statement.spi.ddl.ObjectService;
import java.util.List;
import java.util.Optional;

/** Creates and changes pipes. */
final class PipeService implements ObjectService<PipeDefinition, PipeSpec> {
    private final Optional<PipeCopy> parsed;

    PipeService() {
        this.parsed = Optional.empty();
    }

    /** Returns the service for one CREATE PIPE, whose errors then point into that statement. */
    PipeService(PipeCopy parsed) {
        this.parsed = Optional.of(parsed);
    }

    @Override
    public ObjectKind<PipeDefinition> kind() {
        return PipeDefinition.KIND;
    }

    @Override
    public void create(Declaration<PipeDefinition, PipeSpec> declaration) {
        StatementContext context = declaration.context();
        PipeCopy copy = copy(declaration);
        StagedPath source = copy.check(declaration.name(), context);
        source.files().pin(context);
        boolean auto = declaration.spec().autoIngest();
        CatalogObject<PipeDefinition> pipe = declaration.create(new PipeDefinition(
                copy.text(),
                OpenPipe.location(source),
                auto,
                subscription(declaration, Optional.empty()),
                false,
                List.of()));
        PipeLoadHistory.create(pipe, context);
        if (auto && !context.isDryRun()) {
            OpenPipe open = new OpenPipe(pipe, context);
            List<Row> earlier = open.list("");
            open.passOver(earlier);
            if (!earlier.isEmpty()) {
                declaration.note(" To load the files that are there already (" + earlier.size() + "), run ALTER PIPE "
                        + Spelling.name(pipe.name()) + " REFRESH.");
            }
        }
    }

    @Override
    public void alter(CatalogObject<PipeDefinition> existing, Declaration<PipeDefinition, PipeSpec> declaration) {
        PipeDefinition before = existing.definition();
        PipeCopy copy = copy(declaration);
        copy.check(declaration.name(), declaration.context());
        Subscription subscription = subscription(declaration, Optional.of(before.subscription()));
        if (!copy.isSameAs(before.copy())
                || before.autoIngest() != declaration.spec().autoIngest()) {
            throw ErrorCode.INVALID_STATEMENT
                    .error("Neither the COPY statement nor AUTO_INGEST of pipe " + existing.name() + " can be altered")
                    .on(existing.name())
                    .withRemedy("Use CREATE OR REPLACE PIPE.");
        }
        declaration.update(existing, before.with(subscription));
    }

    private PipeCopy copy(Declaration<PipeDefinition, PipeSpec> declaration) {
        return parsed.orElseGet(() -> PipeCopy.parse(declaration
                .spec()
                .copy()
                .map(declaration.source()::stored)
                .orElseThrow(() -> ErrorCode.INVALID_STATEMENT
                        .error("A pipe needs a COPY statement")
                        .withRemedy("Call copyInto or copy on its spec."))));
    }

    private static Subscription subscription(
            Declaration<PipeDefinition, PipeSpec> declaration, Optional<Subscription> old) {
        PipeSpec spec = declaration.spec();
        Subscription subscription =
                Subscription.of(spec.notificationIntegration(), spec.pollInterval(), old, declaration.context());
        if (!spec.autoIngest() && !subscription.equals(Subscription.POLLING)) {
            throw declaration
                    .source()
                    .invalid(
                            subscription.integration().isPresent() ? "INTEGRATION" : "POLL_INTERVAL_SECONDS",
                            "needs AUTO_INGEST = TRUE");
        }
        return subscription;
    }

    @Override
    public PipeSpec describe(CatalogObject<PipeDefinition> object, StatementContext context) {
        PipeDefinition pipe = object.definition();
        return subscribed(PipeSpec.named(object.name().toString()), pipe.subscription(), context)
                .copy(pipe.copy())
                .autoIngest(pipe.autoIngest());
    }

    static PipeSpec subscribed(PipeSpec spec, Subscription subscription, StatementContext context) {
        PipeSpec polled = subscription.pollInterval().map(spec::pollInterval).orElse(spec);
        return subscription
                .integrationName(context)
                .map(polled::notificationIntegration)
                .orElse(polled);
    }
}
