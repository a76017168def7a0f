package dev.firn.dynamic.internal.refresh;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.catalog.internal.Transaction;
import dev.firn.catalog.internal.object.CatalogObject;
import dev.firn.dynamic.RefreshAction;
import dev.firn.dynamic.RefreshResult;
import dev.firn.dynamic.RefreshTrigger;
import dev.firn.dynamic.internal.table.Definition;
import dev.firn.dynamic.internal.table.Suspension;
import dev.firn.dynamic.internal.table.Track;
import dev.firn.engine.internal.statement.Failures;
import dev.firn.engine.internal.statement.StatementContext;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;

/** The record of one table's part in a run: in history, in the table's {@link Track}, and with the listeners. */
final class Attempt {
    private final StatementContext context;
    private final CatalogObject<Definition> table;
    private final RefreshTrigger trigger;
    private final Clock clock;
    private Instant started;
    private boolean upstreamFailed;

    /** The context's time is the data timestamp. Its transaction is left alone, so any thread may go on with this. */
    Attempt(StatementContext context, CatalogObject<Definition> table, RefreshTrigger trigger) {
        this.context = context;
        this.table = table;
        this.trigger = trigger;
        this.clock = context.engine().catalog().clock();
        this.started = clock.instant();
    }

    /** Waits for a table upstream. That time is not this table's, and nor is a failure. */
    <T> T after(Supplier<T> upstream) {
        upstreamFailed = true;
        T result = upstream.get();
        upstreamFailed = false;
        started = clock.instant();
        return result;
    }

    /** Adds the record to the transaction that has staged the refresh. */
    void succeeded(Outcome outcome, Transaction transaction) {
        RefreshEvent event = event(Optional.of(outcome), Optional.empty());
        transaction.history().append(RefreshEvent.TOPIC, table.id(), event);
        CatalogObject<Definition> staged =
                Definition.of(transaction.objects().byId(table.id()).orElseThrow(), transaction.objects());
        Track track = staged.definition()
                .track()
                .succeeded(Duration.between(context.now(), event.ended()), outcome.action() == RefreshAction.NO_DATA);
        transaction.objects().update(staged.withDefinition(staged.definition().withTrack(track)));
        transaction.afterCommit(() -> tell(Optional.of(outcome), Optional.empty()));
    }

    /** Records a failure in a commit of its own, and returns it. A conflict is none: the refresh is tried again. */
    FirnException failed(Throwable thrown) {
        FirnException error = Failures.of(thrown).on(table.name());
        if (error.code() == ErrorCode.CONFLICT) {
            return error;
        }
        try {
            if (error.code() != ErrorCode.COMMIT_UNKNOWN) {
                context.engine()
                        .catalog()
                        .autocommit(context.session().role(), transaction -> record(error, transaction));
            }
        } catch (FirnException unrecorded) {
            error.addSuppressed(unrecorded);
        }
        tell(Optional.empty(), Optional.of(error));
        return error;
    }

    private RefreshEvent record(FirnException error, Transaction transaction) {
        boolean cancelled = error.code() == ErrorCode.CANCELLED;
        String state = cancelled ? "CANCELLED" : upstreamFailed ? "UPSTREAM_FAILED" : "FAILED";
        RefreshEvent event = event(
                Optional.empty(),
                Optional.of(new RefreshEvent.Failure(state, error.code().name(), error.problem())));
        transaction.history().append(RefreshEvent.TOPIC, table.id(), event);
        if (trigger == RefreshTrigger.SCHEDULED && !cancelled && !upstreamFailed) {
            transaction
                    .objects()
                    .byId(table.id())
                    .map(now -> Definition.of(now, transaction.objects()))
                    .ifPresent(now -> transaction.objects().update(now.withDefinition(charged(now.definition()))));
        }
        return event;
    }

    private Definition charged(Definition definition) {
        Definition charged = definition.withTrack(definition.track().failed(context.now()));
        return charged.track().suspends() && !charged.isSuspended()
                ? charged.withSuspension(Suspension.since(clock.instant(), Suspension.Reason.SUSPENDED_DUE_TO_ERRORS))
                : charged;
    }

    private RefreshEvent event(Optional<Outcome> outcome, Optional<RefreshEvent.Failure> failure) {
        return new RefreshEvent(
                table.name(),
                trigger,
                context.queryId(),
                table.definition().lag(),
                context.now(),
                started,
                clock.instant(),
                outcome,
                failure);
    }

    private void tell(Optional<RefreshResult> result, Optional<FirnException> failure) {
        RefreshListeners.of(context.engine())
                .tell(new RefreshListeners.Report(
                        table.name(), trigger, Duration.between(started, clock.instant()), result, failure));
    }
}
