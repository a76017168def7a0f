package dev.firn.dynamic.internal.table;

import dev.firn.api.Position;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.dml.internal.describe.DescribeTable;
import dev.firn.dynamic.internal.definition.DynamicTableDefinition;
import dev.firn.dynamic.internal.definition.GraphRevision;
import dev.firn.dynamic.internal.monitor.DynamicTablesFunction;
import dev.firn.dynamic.internal.monitor.GraphHistoryFunction;
import dev.firn.dynamic.internal.monitor.RefreshHistoryFunction;
import dev.firn.dynamic.internal.monitor.ShowDynamicTables;
import dev.firn.dynamic.internal.refresh.FrozenRegion;
import dev.firn.dynamic.internal.refresh.FrozenRows;
import dev.firn.dynamic.internal.refresh.RefreshExplanation;
import dev.firn.dynamic.internal.refresh.RefreshListeners;
import dev.firn.dynamic.internal.refresh.UninitializedTable;
import dev.firn.dynamic.internal.schedule.RefreshJobs;
import dev.firn.dynamic.internal.view.MaterializedViewFeature;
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
import dev.firn.statement.spi.ddl.Definitions;
import dev.firn.statement.spi.travel.Moments;
import java.util.List;
import java.util.Optional;

/** The statements of dynamic tables. */
public final class DynamicTableFeature implements Feature {
    @Override
    public void install(Registry registry) {
        registry.kind(DynamicTableDefinition.KIND);
        registry.kind(DynamicTableDefinition.MATERIALIZED_VIEW);
        RefreshJobs jobs = new RefreshJobs();
        registry.jobs(jobs);
        registry.share(RefreshJobs.class, jobs);
        registry.share(RefreshListeners.class, new RefreshListeners());
        registry.relation(DynamicTableDefinition.KIND, DynamicTableFeature::open);
        List<String> spellings = List.of("DYNAMIC TABLE", "DYNAMIC ICEBERG TABLE");
        DynamicTableTravel.install(registry, spellings);
        for (String kind : spellings) {
            registry.statement(Statement.Create.class, Effect.DEFINE, CreateDynamicTable::execute, "CREATE " + kind);
            registry.statement(
                    Statement.Alter.class, ManualRefresh::effect, AlterDynamicTable::execute, "ALTER " + kind);
            registry.statement(
                    Statement.Explain.class, Effect.READ, CreateDynamicTable::explain, "EXPLAIN CREATE " + kind);
            registry.statement(Statement.OnObject.class, Effect.READ, DynamicTableFeature::explain, "EXPLAIN " + kind);
            registry.statement(Statement.OnObject.class, Effect.DEFINE, DynamicTableFeature::drop, "DROP " + kind);
            registry.statement(
                    Statement.OnObject.class, Effect.READ, DynamicTableFeature::describe, "DESCRIBE " + kind);
        }
        registry.statement(Statement.Show.class, Effect.READ, ShowDynamicTables::execute, "SHOW DYNAMIC TABLE");
        registry.tableFunction("DYNAMIC_TABLE_REFRESH_HISTORY", RefreshHistoryFunction::rows);
        registry.tableFunction("DYNAMIC_TABLE_GRAPH_HISTORY", GraphHistoryFunction::rows);
        registry.tableFunction("DYNAMIC_TABLES", DynamicTablesFunction::rows);
        MaterializedViewFeature.install(registry);
    }

    private static Relation open(CatalogObject<?> object, Optional<Resolver.Moment> moment, StatementContext context) {
        TableSource rows = Moments.open(object, moment, context);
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

    private static Result drop(Statement.OnObject drop, StatementContext context) {
        return Definitions.drop(
                DynamicTableDefinition.KIND,
                drop,
                context,
                table -> GraphRevision.end(table, context.transaction(), context.now()));
    }

    private static Result describe(Statement.OnObject describe, StatementContext context) {
        return DescribeTable.columnsOf(
                context.transaction().tables().load(context.require(DynamicTableDefinition.KIND, describe.name())));
    }
}
