package dev.firn.dynamic.internal.table;

import dev.firn.api.FirnException;
import dev.firn.api.Position;
import dev.firn.api.spi.CreateMode;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.dml.spi.table.TableListings;
import dev.firn.dynamic.DynamicTableSpec;
import dev.firn.dynamic.DynamicTables;
import dev.firn.dynamic.internal.definition.DynamicTableDefinition;
import dev.firn.dynamic.internal.delta.SizeThreshold;
import dev.firn.dynamic.internal.monitor.DynamicTablesFunction;
import dev.firn.dynamic.internal.monitor.GraphHistoryFunction;
import dev.firn.dynamic.internal.monitor.RefreshHistoryFunction;
import dev.firn.dynamic.internal.monitor.ShowDynamicTables;
import dev.firn.dynamic.internal.query.FrozenRegion;
import dev.firn.dynamic.internal.query.FrozenRows;
import dev.firn.dynamic.internal.query.UninitializedTable;
import dev.firn.dynamic.internal.refresh.RefreshExplanation;
import dev.firn.dynamic.internal.refresh.RefreshListeners;
import dev.firn.dynamic.internal.schedule.RefreshJobs;
import dev.firn.engine.spi.scan.VersionedSource;
import dev.firn.engine.spi.table.TableSource;
import dev.firn.sql.spi.plan.Relation;
import dev.firn.sql.spi.resolve.Resolver;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Feature;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.StatementHandler.Effect;
import dev.firn.statement.spi.ddl.DdlStatements;
import dev.firn.statement.spi.ddl.Declaration;
import dev.firn.statement.spi.ddl.ObjectType;
import dev.firn.statement.spi.ddl.SourceMap;
import dev.firn.statement.spi.travel.TimeTravel;
import dev.firn.statement.spi.travel.VersionStatements;
import java.util.Optional;

/** Installs dynamic tables: their statements, monitoring functions and typed API, and the job that refreshes them. */
public final class DynamicTableFeature implements Feature {
    @Override
    public void install(Registry registry) {
        DynamicTableService service = new DynamicTableService();
        ObjectType<DynamicTableDefinition> type = ObjectType.of(service, new DynamicTableSql())
                .alsoSpelled(DynamicTableService.ICEBERG_SPELLING)
                .on("ALTER", Statement.Alter.class, ManualRefresh::effect, AlterDynamicTable::execute)
                .operatedBy(AlterDynamicTable::isOperating)
                .on("EXPLAIN", Statement.OnObject.class, Effect.READ, DynamicTableFeature::explain)
                .on(
                        "EXPLAIN CREATE",
                        Statement.Explain.class,
                        Effect.READ,
                        (explain, context) -> explain(service, (Statement.Create) explain.explained(), context))
                .on("CLONE", Statement.Create.class, Effect.DEFINE, DynamicTableTravel::createClone)
                .clonedBy(new DynamicTableTravel())
                .undroppable()
                .show(ShowDynamicTables::execute)
                .describe(DynamicTableFeature::describe)
                .queriedBy(DynamicTableFeature::open)
                .api(DynamicTables.class, SessionDynamicTables::new);
        type.install(registry);
        VersionStatements.install(registry, type.kind(), type.spellings(), DynamicTableTravel::rollBack);
        registry.tableFunction("DYNAMIC_TABLE_REFRESH_HISTORY", RefreshHistoryFunction::rows);
        registry.tableFunction("DYNAMIC_TABLE_GRAPH_HISTORY", GraphHistoryFunction::rows);
        registry.tableFunction("DYNAMIC_TABLES", DynamicTablesFunction::rows);
        RefreshJobs jobs = new RefreshJobs();
        registry.jobs(jobs);
        registry.share(RefreshJobs.class, jobs);
        registry.share(RefreshListeners.class, new RefreshListeners());
        registry.share(SizeThreshold.class, new SizeThreshold());
    }

    private static Relation open(CatalogObject<?> object, Optional<Resolver.Moment> moment, StatementContext context) {
        TableSource rows = TimeTravel.open(object, moment, context);
        if (rows.version() == VersionedSource.EMPTY && !context.isDryRun()) {
            return new UninitializedTable(rows);
        }
        CatalogObject<DynamicTableDefinition> table = context.objects().as(DynamicTableDefinition.KIND, object);
        return table.definition().frozen().isEmpty()
                ? rows
                : new FrozenRows(rows, FrozenRegion.of(table, rows.table().columns(), context, Position.NONE));
    }

    private static Result explain(Statement.OnObject explain, StatementContext context) {
        return RefreshExplanation.explain(
                context.require(DynamicTableDefinition.KIND, explain.name()),
                context,
                explain.name().position());
    }

    private static Result explain(DynamicTableService service, Statement.Create create, StatementContext context) {
        DynamicTableSpec spec = DdlStatements.spec(service, new DynamicTableSql(), create, context);
        try {
            return service.explain(new Declaration<>(service, spec, CreateMode.FAIL, SourceMap.of(create), context));
        } catch (FirnException e) {
            throw e.at(create.name().position());
        }
    }

    private static Result describe(Statement.OnObject describe, StatementContext context) {
        return TableListings.describe(
                context.transaction().tables().load(context.require(DynamicTableDefinition.KIND, describe.name())));
    }
}
