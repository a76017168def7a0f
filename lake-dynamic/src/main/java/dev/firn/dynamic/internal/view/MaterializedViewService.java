package dev.firn.dynamic.internal.view;

import dev.firn.api.ErrorCode;
import dev.firn.api.Lifetime;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.object.ObjectParameter;
import dev.firn.catalog.spi.object.Traits;
import dev.firn.catalog.spi.schema.TableLayout;
import dev.firn.dml.spi.table.TableStorage;
import dev.firn.dynamic.DynamicTableSpec;
import dev.firn.dynamic.RefreshMode;
import dev.firn.dynamic.RefreshTrigger;
import dev.firn.dynamic.TargetLag;
import dev.firn.dynamic.internal.definition.DynamicTableDefinition;
import dev.firn.dynamic.internal.query.ColumnEvolution;
import dev.firn.dynamic.internal.refresh.RefreshRun;
import dev.firn.dynamic.internal.table.DefiningQuery;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.Declaration;
import dev.firn.statement.spi.ddl.ObjectService;
import java.util.Map;
import java.util.Optional;

/** Creates and changes materialized views. */
final class MaterializedViewService implements ObjectService<DynamicTableDefinition, DynamicTableSpec> {
    private static final String WHAT = "materialized view";

    @Override
    public ObjectKind<DynamicTableDefinition> kind() {
        return DynamicTableDefinition.MATERIALIZED_VIEW;
    }

    /** A view has no past to read, and its rows can always be computed again. */
    @Override
    public Traits traits(Traits declared) {
        return new Traits(Lifetime.TRANSIENT, Map.of(ObjectParameter.DATA_RETENTION_TIME_IN_DAYS, "0"));
    }

    @Override
    public void create(Declaration<DynamicTableDefinition, DynamicTableSpec> declaration) {
        StatementContext context = declaration.context();
        TableLayout layout = TableStorage.layout(declaration.spec(), declaration.source(), context);
        DefiningQuery query = DefiningQuery.of(declaration, WHAT, TargetLag.MANUAL);
        if (!query.query().dependsOnSourcesAlone()) {
            throw ErrorCode.INVALID_STATEMENT.error(
                    "A materialized view cannot read the clock, the session or a random value");
        }
        query.query().obstacle().ifPresent(reason -> {
            throw ErrorCode.INVALID_STATEMENT
                    .error(reason + ", which a materialized view cannot have")
                    .withRemedy("Use a view, or a dynamic table.");
        });
        CatalogObject<DynamicTableDefinition> view = declaration.create(new DynamicTableDefinition(
                query.stored(),
                declaration.text(new MaterializedViewSql()),
                false,
                new DynamicTableDefinition.Schedule(TargetLag.MANUAL, Optional.empty(), Optional.empty()),
                RefreshMode.AUTO,
                Optional.empty(),
                Optional.empty(),
                query.status(context.now())));
        context.transaction().tables().create(view, query.columns(), layout);
        new RefreshRun(context, RefreshTrigger.CREATION, declaration.source().name())
                .initialize(view, Optional.empty());
    }

    /** The query and the columns are fixed. The comment and the way that files are stored can change. */
    @Override
    public void alter(
            CatalogObject<DynamicTableDefinition> view,
            Declaration<DynamicTableDefinition, DynamicTableSpec> declaration) {
        DefiningQuery query = DefiningQuery.of(declaration, WHAT, TargetLag.MANUAL);
        TableStorage storage = new TableStorage(view, declaration.context());
        if (!query.stored().unlisted().isSameAs(view.definition().query().unlisted())
                || ColumnEvolution.change(storage.table(), query.columns(), false)
                        .isPresent()) {
            throw declaration.cannotAlter("the query or the columns of");
        }
        if (storage.conform(declaration.spec(), declaration.source(), () -> {})) {
            declaration.markChanged();
        }
        declaration.update(view, view.definition());
    }

    @Override
    public DynamicTableSpec describe(CatalogObject<DynamicTableDefinition> view, StatementContext context) {
        return DefiningQuery.describe(view, context);
    }
}
