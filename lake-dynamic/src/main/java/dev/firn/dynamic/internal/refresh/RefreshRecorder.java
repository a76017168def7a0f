package dev.firn.dynamic.internal.refresh;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.access.ValueSource;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.dynamic.DynamicTableStatus.Input;
import dev.firn.dynamic.RefreshAction;
import dev.firn.dynamic.RefreshResult;
import dev.firn.dynamic.RefreshState;
import dev.firn.dynamic.RefreshTrigger;
import dev.firn.dynamic.internal.definition.DynamicTableDefinition;
import dev.firn.dynamic.internal.definition.Frontier;
import dev.firn.dynamic.internal.definition.GraphRevision;
import dev.firn.dynamic.internal.definition.RecentRefreshes;
import dev.firn.dynamic.internal.definition.Suspension;
import dev.firn.dynamic.internal.query.StoredQueryBinder;
import dev.firn.engine.spi.scan.VersionedSource;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.sql.spi.plan.Relation;
import dev.firn.statement.spi.Failures;
import dev.firn.statement.spi.StatementContext;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.iceberg.Snapshot;

/**
 * Records one attempt to refresh a dynamic table: in its history, in its {@link RecentRefreshes}, and with the
 * listeners. Nothing is recorded for a materialized view.
 */
final class RefreshRecorder {
    private final StatementContext context;
    private final CatalogObject<DynamicTableDefinition> table;
    private final RefreshTrigger trigger;
    private final Clock clock;
    private Instant started;
    private boolean upstreamFailed;
    private Optional<Name> lastDependency = Optional.empty();
    private Optional<Plan> query = Optional.empty();

    /**
     * Starts a record. The context's time is the data timestamp. The context's transaction is not used, so any thread
     * may finish the record.
     */
    RefreshRecorder(StatementContext context, CatalogObject<DynamicTableDefinition> table, RefreshTrigger trigger) {
        this.context = context;
        this.table = table;
        this.trigger = trigger;
        this.clock = context.engine().catalog().clock();
        this.started = clock.instant();
    }

    /**
     * Waits for the refresh of a table upstream. The wait does not count as this table's work, and a failure is
     * recorded as UPSTREAM_FAILED.
     */
    <T> T after(Name name, Supplier<T> upstream) {
        upstreamFailed = true;
        T result = upstream.get();
        upstreamFailed = false;
        lastDependency = Optional.of(name);
        started = clock.instant();
        return result;
    }

    /** Notes the bound query, so that an error is attributed to its sources and not to those of the whole run. */
    void bound(Plan plan) {
        query = Optional.of(plan);
    }

    private List<ValueSource> sources(Plan plan) {
        List<Relation> scanned = new ArrayList<>();
        Plans.walk(plan, each -> {
            if (each instanceof Plan.Scan scan) {
                scanned.add(scan.relation());
            }
        });
        List<ValueSource> all = context.reads().all();
        List<ValueSource> own = new ArrayList<>();
        for (Relation relation : scanned) {
            if (!(relation instanceof VersionedSource source)) {
                return all;
            }
            own.add(all.stream()
                    .filter(read -> read.id().equals(source.objectId()))
                    .findFirst()
                    .orElse(new ValueSource(source.objectId(), "")));
        }
        if (table.definition().frozen().isPresent()) {
            own.add(ValueSource.of(table));
        }
        return own;
    }

    /** Adds the record to the transaction that has staged the refresh. */
    void succeeded(TableRefresh.Done done, IcebergTable before, Transaction transaction) {
        if (table.is(DynamicTableDefinition.MATERIALIZED_VIEW)) {
            return;
        }
        RefreshOutcome outcome = done.outcome();
        CatalogObject<DynamicTableDefinition> staged = transaction
                .objects()
                .byId(DynamicTableDefinition.KIND, table.id())
                .orElseThrow();
        Map<String, String> summary = done.table()
                .snapshot()
                .filter(snapshot -> snapshot.snapshotId() != before.version())
                .map(Snapshot::summary)
                .orElse(Map.of());
        RefreshEvent.Success success = new RefreshEvent.Success(
                outcome,
                changedInputs(staged.definition(), transaction),
                Long.parseLong(summary.getOrDefault("added-data-files", "0")),
                Long.parseLong(summary.getOrDefault("deleted-data-files", "0")),
                Optional.of(done.placement()));
        RefreshEvent event = event(Optional.of(success), Optional.empty());
        transaction.history().append(RefreshEvent.TOPIC, table.id(), event);
        RecentRefreshes track = staged.definition()
                .track()
                .succeeded(Duration.between(context.now(), event.ended()), outcome.action() == RefreshAction.NO_DATA);
        transaction.objects().update(staged.withDefinition(staged.definition().withTrack(track)));
        transaction.afterCommit(() -> tell(RefreshState.SUCCEEDED, Optional.of(outcome), Optional.empty()));
    }

    private List<Input> changedInputs(DynamicTableDefinition refreshed, Transaction transaction) {
        Map<String, Long> before =
                table.definition().frontier().map(Frontier::sources).orElse(Map.of());
        return refreshed.frontier().orElseThrow().sources().entrySet().stream()
                .filter(source -> !source.getValue().equals(before.get(source.getKey())))
                .flatMap(source -> transaction.objects().byId(source.getKey()).stream())
                .map(StoredQueryBinder::input)
                .sorted(Comparator.comparing(input -> input.name().toString()))
                .toList();
    }

    /**
     * Records a failure in a commit of its own, and returns it. A conflict is not recorded, as the refresh is tried
     * again.
     */
    FirnException failed(Throwable thrown) {
        FirnException error = Failures.of(thrown).on(table.name());
        query.ifPresent(plan -> context.reads().narrow(error, sources(plan)));
        if (error.code() == ErrorCode.CONFLICT || table.is(DynamicTableDefinition.MATERIALIZED_VIEW)) {
            return error;
        }
        context.transaction().giveUpTurn();
        try {
            if (error.code() != ErrorCode.COMMIT_UNKNOWN) {
                context.engine()
                        .catalog()
                        .autocommit(context.session().role(), transaction -> record(error, transaction));
            }
        } catch (FirnException unrecorded) {
            error.addSuppressed(unrecorded);
        }
        tell(stateAfter(error), Optional.empty(), Optional.of(error));
        return error;
    }

    private RefreshState stateAfter(FirnException error) {
        if (error.code() == ErrorCode.CANCELLED) {
            return RefreshState.CANCELLED;
        }
        return upstreamFailed ? RefreshState.UPSTREAM_FAILED : RefreshState.FAILED;
    }

    private RefreshEvent record(FirnException error, Transaction transaction) {
        RefreshState state = stateAfter(error);
        RefreshEvent event = event(
                Optional.empty(),
                Optional.of(new RefreshEvent.Failure(
                        state,
                        error.code().name(),
                        error.problem(),
                        Optional.of(context.reads().behind(error)))));
        transaction.history().append(RefreshEvent.TOPIC, table.id(), event);
        if (trigger == RefreshTrigger.SCHEDULED && state == RefreshState.FAILED) {
            transaction
                    .objects()
                    .byId(DynamicTableDefinition.KIND, table.id())
                    .ifPresent(now -> GraphRevision.update(
                            now, now.withDefinition(charged(now.definition(), error)), transaction, clock.instant()));
        }
        return event;
    }

    private DynamicTableDefinition charged(DynamicTableDefinition definition, FirnException error) {
        RecentRefreshes track = definition.track();
        boolean outage = error.code() == ErrorCode.STORAGE_FAILURE || error.code() == ErrorCode.WAREHOUSE_FAILURE;
        DynamicTableDefinition charged =
                definition.withTrack(outage ? track.metOutage(context.now()) : track.failed(context.now()));
        return charged.track().suspends() && !charged.isSuspended()
                ? charged.withSuspension(Suspension.since(clock.instant(), Suspension.Reason.SUSPENDED_DUE_TO_ERRORS))
                : charged;
    }

    private RefreshEvent event(Optional<RefreshEvent.Success> success, Optional<RefreshEvent.Failure> failure) {
        DynamicTableDefinition definition = table.definition();
        Optional<Instant> target = definition
                .frontier()
                .flatMap(last -> definition.lag().seconds().map(last.dataTimestamp()::plusSeconds));
        return new RefreshEvent(
                trigger,
                context.queryId(),
                definition.lag(),
                context.now(),
                started,
                clock.instant(),
                target,
                definition.status().revision().validFrom(),
                lastDependency,
                success,
                failure);
    }

    private void tell(RefreshState state, Optional<RefreshResult> result, Optional<FirnException> failure) {
        RefreshListeners.of(context.engine())
                .tell(new RefreshAttempt(table.name(), trigger, state, started, clock.instant(), result, failure));
    }
}
