package dev.firn.dynamic.internal.refresh;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.FirnException;
import dev.firn.api.Position;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.dynamic.RefreshTrigger;
import dev.firn.dynamic.internal.definition.DynamicTableDefinition;
import dev.firn.dynamic.internal.query.BoundQuery;
import dev.firn.dynamic.internal.query.Fingerprint;
import dev.firn.dynamic.internal.query.StoredQueryBinder;
import dev.firn.dynamic.internal.rows.StoredRows;
import dev.firn.engine.spi.scan.ScanSource;
import dev.firn.engine.spi.table.TableSource;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.sql.spi.plan.Relation;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.session.SessionState;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A materialized view as one statement reads it, which is always current. If its sources have changed, reading it first
 * refreshes it, in a commit of its own. Where that cannot be, the statement runs the view's query.
 */
public final class MaterializedViewRows implements ScanSource {
    private static final Logger LOG = LoggerFactory.getLogger(MaterializedViewRows.class);

    private final CatalogObject<DynamicTableDefinition> view;
    private final IcebergTable stored;
    private final StatementContext context;
    private @Nullable Relation current;

    public MaterializedViewRows(CatalogObject<DynamicTableDefinition> view, StatementContext context) {
        this.view = view;
        this.stored = context.transaction().tables().load(view);
        this.context = context.with(context.session().with(SessionState.Temporaries.HIDDEN));
    }

    /** Binds a view's query. Columns that {@code *} has come to stand for since its creation are left out. */
    static StoredQueryBinder.Bound bind(CatalogObject<DynamicTableDefinition> view, StoredQueryBinder graph) {
        List<Field> wanted = view.definition().query().columns();
        StoredQueryBinder.Bound bound =
                graph.bindAlone(view.name(), view.definition().query());
        if (BoundQuery.shape(bound.plan()).equals(wanted)) {
            return bound;
        }
        List<Field> shape = BoundQuery.shape(bound.plan());
        if (!wanted.stream().allMatch(field -> Collections.frequency(shape, field) == 1)) {
            throw ErrorCode.INVALID_STATE
                    .error("The query of " + view.name() + " no longer gives the columns that it was created with")
                    .on(view.name())
                    .withRemedy("Create the view again.");
        }
        List<Column> kept = wanted.stream()
                .map(field -> bound.plan().output().get(shape.indexOf(field)))
                .toList();
        return new StoredQueryBinder.Bound(Plans.select(bound.plan(), kept), bound.binder(), bound.inputs());
    }

    @Override
    public String name() {
        return view.name().toString();
    }

    @Override
    public List<Field> fields() {
        return stored.columns().stream()
                .map(column -> new Field(column.name(), column.type()))
                .toList();
    }

    @Override
    public Plan read(Plan.Scan scan, Workspace workspace) {
        if (current == null) {
            current = current(workspace);
        }
        Plan rows = Plan.Scan.of(current);
        return Plans.filter(
                Plans.as(Plans.select(rows, StoredRows.pick(rows, scan.ordinals())), scan.output()),
                Exprs.and(scan.pruning()));
    }

    @Override
    public boolean isTable() {
        return true;
    }

    @Override
    public Optional<Plan> share(Plan.Scan scan, Workspace workspace) {
        return Optional.of(read(scan, workspace));
    }

    /** Throws if the view cannot be read: it is suspended, or its query no longer binds. */
    public void check() {
        query();
    }

    private BoundQuery query() {
        if (view.definition().isSuspended()) {
            throw ErrorCode.INVALID_STATE
                    .error(view.title() + " is suspended")
                    .on(view.name())
                    .withRemedy("Run ALTER MATERIALIZED VIEW " + view.name() + " RESUME.");
        }
        StoredQueryBinder.Bound bound = bind(view, new StoredQueryBinder(context, Position.NONE));
        return new BoundQuery(bound.plan(), stored.columns(), bound.binder(), view.definition());
    }

    private boolean isCurrent(BoundQuery query) {
        Map<String, Long> versions = new HashMap<>();
        query.sources().forEach((id, source) -> versions.put(id, source.version()));
        return query.dependsOnSourcesAlone()
                && view.definition()
                        .frontier()
                        .filter(frontier -> frontier.sources().equals(versions)
                                && Fingerprint.matches(frontier.fingerprint(), Fingerprint.of(query, stored)))
                        .isPresent();
    }

    private Relation current(Workspace workspace) {
        BoundQuery query = query();
        if (isCurrent(query)) {
            return TableSource.of(stored);
        }
        // Rows that this transaction has written may yet be rolled back, so nothing that follows from them may commit.
        if (!context.transaction().tables().hasChanges()) {
            try {
                return TableSource.of(new RefreshRun(context, RefreshTrigger.MANUAL, Position.NONE)
                        .optional()
                        .refreshed(view)
                        .table());
            } catch (FirnException e) {
                // Another reader came first, or the storage is read-only. A fault of the query itself shows again
                // below.
                LOG.debug("{} was not refreshed", view.title(), e);
            }
        }
        return workspace.materialize(query.plan());
    }
}
