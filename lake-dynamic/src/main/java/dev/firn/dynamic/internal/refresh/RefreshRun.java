package dev.firn.dynamic.internal.refresh;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Position;
import dev.firn.catalog.internal.Catalog;
import dev.firn.catalog.internal.Transaction;
import dev.firn.catalog.internal.object.CatalogObject;
import dev.firn.catalog.internal.table.IcebergTable;
import dev.firn.dynamic.internal.table.Definition;
import dev.firn.engine.internal.statement.StatementContext;
import dev.firn.engine.internal.table.TableSource;
import dev.firn.engine.internal.warehouse.Workspace;
import dev.firn.sql.internal.plan.Plan;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Refreshes tables, and first all that they read, at one point in time. Every base table comes from the one view of the
 * catalog that the statement has, and every upstream table is read as this run left it, so a diamond is consistent.
 *
 * <p>Each table commits on its own. If another run got there first, the commit conflicts, and the statement starts again
 * from a newer view: so data timestamps never go back.
 */
public final class RefreshRun {
    private final StatementContext context;
    private final Catalog catalog;
    private final RefreshEvent.Trigger trigger;
    private final Position position;
    private final Graph graph;
    private final Map<String, Refresh.Done> done = new HashMap<>();
    private final Instant dataTimestamp;
    private boolean failed;

    /** Errors that have no other place in the statement's text point at the position. */
    public RefreshRun(StatementContext context, RefreshEvent.Trigger trigger, Position position) {
        this.context = context;
        this.catalog = context.engine().catalog();
        this.trigger = trigger;
        this.position = position;

        // Listing fixes the view. The clock is read after it, and never trusted to have moved on.
        List<CatalogObject<Definition>> tables = context.objects().list(Definition.KIND);
        Instant now = catalog.clock().instant().truncatedTo(ChronoUnit.MICROS);
        this.dataTimestamp = tables.stream()
                .flatMap(table -> table.definition().frontier().stream())
                .map(frontier -> frontier.dataTimestamp().plus(1, ChronoUnit.MICROS))
                .filter(now::isBefore)
                .max(Comparator.naturalOrder())
                .orElse(now);
        this.graph = new Graph(context.at(dataTimestamp), position);
    }

    /** Refreshes a table and commits it, unless this run already has. */
    public Outcome refresh(CatalogObject<Definition> table) {
        return refreshed(table).outcome();
    }

    /** Returns how many tables this run has refreshed. */
    public int size() {
        return done.size();
    }

    /** Refreshes what a table reads, and stages the table's own first rows in the statement's transaction. */
    public void initialize(CatalogObject<Definition> table, Optional<Plan> backfill) {
        stage(table, bind(table), backfill, context.transaction(), context.workspace());
    }

    private Refresh.Done refreshed(CatalogObject<Definition> table) {
        Refresh.Done result = done.get(table.id());
        if (result == null) {
            result = recordingFailure(table, () -> commit(table));
            done.put(table.id(), result);
        }
        return result;
    }

    private Refresh.Done commit(CatalogObject<Definition> table) {
        BoundQuery query = bind(table);
        try (Workspace workspace =
                        context.engine().warehouse().open(context.workspace().cancellation());
                Transaction transaction = catalog.begin(context.session().role())) {
            transaction.grace().start();
            transaction.statements().attribute(context.queryId());
            Refresh.Done result = stage(table, query, Optional.empty(), transaction, workspace);
            transaction.commit();
            return result;
        }
    }

    private BoundQuery bind(CatalogObject<Definition> table) {
        Definition.StoredQuery query = table.definition().query();
        Graph.Bound bound = graph.bind(
                table.name(),
                query,
                upstream -> TableSource.of(refreshed(upstream).table()));
        if (!BoundQuery.shape(bound.plan()).equals(query.columns())) {
            throw ErrorCode.INVALID_STATE
                    .error("The query of " + table.name() + " no longer gives the columns that it was created with")
                    .on(table.name())
                    .withRemedy("Run its CREATE OR REPLACE again.");
        }
        return new BoundQuery(
                bound.plan(),
                load(table).columns(),
                bound.binder(),
                table.definition().fullReason().isPresent());
    }

    private IcebergTable load(CatalogObject<Definition> table) {
        return context.transaction().tables().load(table);
    }

    private Refresh.Done stage(
            CatalogObject<Definition> table,
            BoundQuery query,
            Optional<Plan> backfill,
            Transaction transaction,
            Workspace workspace) {
        Instant started = catalog.clock().instant();
        IcebergTable stored = load(table);
        Region region = Region.of(table, stored.columns(), context.at(dataTimestamp), position);
        Refresh.Done result =
                new Refresh(table, stored, query, region, backfill, transaction, workspace).stage(dataTimestamp);
        record(transaction, table, started, Optional.of(result.outcome()), Optional.empty());
        return result;
    }

    private Refresh.Done recordingFailure(CatalogObject<Definition> table, Supplier<Refresh.Done> refresh) {
        Instant started = catalog.clock().instant();
        try {
            return refresh.get();
        } catch (FirnException e) {
            if (e.code() != ErrorCode.CONFLICT && e.code() != ErrorCode.COMMIT_UNKNOWN) {
                String state = e.code() == ErrorCode.CANCELLED ? "CANCELLED" : failed ? "UPSTREAM_FAILED" : "FAILED";
                failed = true;
                try (Transaction transaction = catalog.begin(context.session().role())) {
                    RefreshEvent.Failure failure =
                            new RefreshEvent.Failure(state, e.code().name(), e.problem());
                    record(transaction, table, started, Optional.empty(), Optional.of(failure));
                    transaction.commit();
                } catch (FirnException unrecorded) {
                    e.addSuppressed(unrecorded);
                }
            }
            throw e.on(table.name()).at(position);
        }
    }

    private void record(
            Transaction transaction,
            CatalogObject<Definition> table,
            Instant started,
            Optional<Outcome> outcome,
            Optional<RefreshEvent.Failure> failure) {
        RefreshEvent event = new RefreshEvent(
                table.name(),
                trigger,
                context.queryId(),
                table.definition().lag(),
                dataTimestamp,
                started,
                catalog.clock().instant(),
                outcome,
                failure);
        transaction.history().append(RefreshEvent.TOPIC, table.id(), event);
    }
}
