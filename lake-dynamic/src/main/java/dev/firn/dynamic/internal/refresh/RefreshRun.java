package dev.firn.dynamic.internal.refresh;

import dev.firn.api.Field;
import dev.firn.api.FirnException;
import dev.firn.api.Position;
import dev.firn.catalog.spi.Catalog;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.catalog.spi.schema.SchemaDraft;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.catalog.spi.session.QueryIds;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.catalog.spi.upkeep.OrphanGracePeriod;
import dev.firn.dml.spi.InlineUpkeep;
import dev.firn.dynamic.RefreshTrigger;
import dev.firn.dynamic.internal.definition.DynamicTableDefinition;
import dev.firn.dynamic.internal.query.BoundQuery;
import dev.firn.dynamic.internal.query.ColumnEvolution;
import dev.firn.dynamic.internal.query.FrozenRegion;
import dev.firn.dynamic.internal.query.StoredQueryBinder;
import dev.firn.engine.spi.table.TableSource;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.statement.spi.Failures;
import dev.firn.statement.spi.StatementContext;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;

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
    private final RefreshTrigger trigger;
    private final Position position;
    private final StoredQueryBinder graph;
    private final Map<String, CompletableFuture<TableRefresh.Done>> started = new HashMap<>();
    private final Set<String> forced = new HashSet<>();
    private final Instant dataTimestamp;
    private boolean optional;

    /** All that a refresh takes from the statement's view of the catalog, which only one thread may read. */
    private record Prepared(
            CatalogObject<DynamicTableDefinition> table,
            BoundQuery query,
            IcebergTable rows,
            Optional<SchemaDraft> evolution,
            FrozenRegion region,
            RefreshWarehouses warehouses,
            RefreshRecorder attempt) {}

    /** Starts a run. Errors that have no other place in the text of the statement are reported at the position. */
    public RefreshRun(StatementContext context, RefreshTrigger trigger, Position position) {
        this.context = context;
        this.catalog = context.engine().catalog();
        this.trigger = trigger;
        this.position = position;

        // Listing fixes the view. The clock is read after it, and never trusted to have moved on.
        List<CatalogObject<DynamicTableDefinition>> tables =
                context.transaction().objects().list(DynamicTableDefinition.KIND);
        Instant now = catalog.clock().instant().truncatedTo(ChronoUnit.MICROS);
        this.dataTimestamp = tables.stream()
                .flatMap(table -> table.definition().frontier().stream())
                .map(frontier -> frontier.dataTimestamp().plus(1, ChronoUnit.MICROS))
                .filter(now::isBefore)
                .max(Comparator.naturalOrder())
                .orElse(now);
        this.graph = new StoredQueryBinder(context.at(dataTimestamp), position);
    }

    /** Refreshes a table and commits it, unless this run already has. */
    public RefreshOutcome refresh(CatalogObject<DynamicTableDefinition> table) {
        return refreshed(table).outcome();
    }

    /**
     * Makes this run compute the whole query of a table, whatever has changed, unless it has refreshed the table
     * already.
     */
    public RefreshRun forcing(CatalogObject<DynamicTableDefinition> table) {
        forced.add(table.id());
        return this;
    }

    /**
     * Says that the statement can do without the refresh after a conflict, so the refresh takes no turn among writers.
     */
    RefreshRun optional() {
        optional = true;
        return this;
    }

    /** Returns how many tables this run has refreshed. */
    public int size() {
        return started.size();
    }

    /** Refreshes what a table reads, and stages the table's own rows in the statement's transaction. */
    public void initialize(CatalogObject<DynamicTableDefinition> table, Optional<Plan> backfill) {
        if (context.isDryRun()) {
            checkPrivileges(table, new HashSet<>());
        } else {
            stage(prepare(table, attempt(table)), backfill, context.transaction(), context.workspace());
        }
    }

    /** Makes the checks that refreshing a table and those upstream would, and refreshes nothing. */
    private void checkPrivileges(CatalogObject<DynamicTableDefinition> table, Set<String> checked) {
        RefreshWarehouses.of(table, context);
        if (table.is(DynamicTableDefinition.KIND)) {
            graph.bind(table.name(), table.definition().query(), upstream -> {
                if (checked.add(upstream.id())) {
                    context.rights().require(upstream, Privilege.OPERATE);
                    checkPrivileges(upstream, checked);
                }
                return TableSource.of(context.transaction().tables().load(upstream));
            });
        }
    }

    /**
     * Binds a table's query in this thread, waiting for the tables that it reads, and leaves the rest to an executor. If
     * the refresh fails, so does the future, with a {@link FirnException}.
     */
    public CompletableFuture<?> start(CatalogObject<DynamicTableDefinition> table, Executor executor) {
        return once(table, executor);
    }

    private CompletableFuture<TableRefresh.Done> once(CatalogObject<DynamicTableDefinition> table, Executor executor) {
        CompletableFuture<TableRefresh.Done> future = started.get(table.id());
        if (future == null) {
            context.rights().require(table, Privilege.OPERATE);
            RefreshRecorder attempt = attempt(table);
            try {
                Prepared prepared = prepare(table, attempt);
                future = CompletableFuture.supplyAsync(() -> tidied(commit(prepared), prepared), executor);
            } catch (RuntimeException | Error e) {
                future = CompletableFuture.failedFuture(attempt.failed(e).at(position));
            }
            started.put(table.id(), future);
        }
        return future;
    }

    private RefreshRecorder attempt(CatalogObject<DynamicTableDefinition> table) {
        return new RefreshRecorder(context.at(dataTimestamp), table, trigger);
    }

    TableRefresh.Done refreshed(CatalogObject<DynamicTableDefinition> table) {
        try {
            return once(table, Runnable::run).join();
        } catch (CompletionException e) {
            throw Failures.of(e);
        }
    }

    private TableRefresh.Done commit(Prepared prepared) {
        try (Workspace workspace =
                        context.engine().warehouse().open(context.workspace().cancellation());
                Transaction transaction = begin()) {
            workspace.cancellation().check();
            OrphanGracePeriod.of(transaction).start();
            QueryIds.of(transaction).attribute(context.queryId());
            transaction.tables().expectCommit();
            TableRefresh.Done result = stage(prepared, Optional.empty(), transaction, workspace);
            transaction.commit(workspace.cancellation()::check);
            return result;
        } catch (RuntimeException | Error e) {
            throw prepared.attempt().failed(e).at(position);
        }
    }

    private Transaction begin() {
        String role = context.session().role();
        return optional ? catalog.begin(role) : context.transaction().beginPart(role);
    }

    /**
     * Compacts the table if that is due. Tables downstream go on from the snapshot of the refresh, which has the same
     * rows.
     */
    private TableRefresh.Done tidied(TableRefresh.Done done, Prepared prepared) {
        if (done.table().version() != prepared.rows().version()) {
            InlineUpkeep.after(done.table(), context);
        }
        done.stateTables().forEach(state -> InlineUpkeep.after(state, context));
        return done;
    }

    private Prepared prepare(CatalogObject<DynamicTableDefinition> table, RefreshRecorder attempt) {
        DynamicTableDefinition definition = table.definition();
        RefreshWarehouses warehouses = RefreshWarehouses.of(table, context);
        StoredQueryBinder.Bound bound = table.is(DynamicTableDefinition.MATERIALIZED_VIEW)
                ? MaterializedViewRows.bind(table, graph)
                : graph.bind(
                        table.name(),
                        definition.query(),
                        upstream -> TableSource.of(attempt.after(upstream.name(), () -> refreshed(upstream))
                                .table()));
        attempt.bound(bound.plan());
        IcebergTable rows = context.transaction().tables().load(table);
        List<Field> shape = BoundQuery.shape(bound.plan());
        Optional<SchemaDraft> evolution = shape.equals(definition.query().columns())
                ? Optional.empty()
                : ColumnEvolution.change(
                        rows,
                        ColumnEvolution.following(
                                definition.query(), shape, bound.plan().output(), rows),
                        definition.frozen().isPresent());
        List<TableColumn> columns = evolution.map(SchemaDraft::columns).orElseGet(rows::columns);
        BoundQuery query = new BoundQuery(bound.plan(), columns, bound.binder(), definition);
        return new Prepared(
                table.withDefinition(definition
                        .withQuery(definition.query().giving(shape))
                        .withObstacle(query.obstacle().map(Object::toString))),
                query,
                rows,
                evolution,
                FrozenRegion.of(table, columns, context.at(dataTimestamp), position),
                warehouses,
                attempt);
    }

    private TableRefresh.Done stage(
            Prepared prepared, Optional<Plan> backfill, Transaction transaction, Workspace workspace) {
        IcebergTable rows = prepared.evolution()
                .map(draft -> transaction.tables().change(prepared.rows(), draft))
                .orElse(prepared.rows());
        TableRefresh.Done result = new TableRefresh(
                        prepared.table(),
                        rows,
                        prepared.query(),
                        prepared.region(),
                        backfill,
                        transaction,
                        prepared.warehouses().open(workspace, context),
                        context.engine())
                .stage(dataTimestamp, forced.contains(prepared.table().id()));
        prepared.attempt().succeeded(result, rows, transaction);
        return result;
    }
}
