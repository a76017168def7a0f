package dev.firn.dynamic.internal.refresh;

import dev.firn.api.Position;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.catalog.spi.table.IcebergTables;
import dev.firn.dynamic.internal.definition.DynamicTableDefinition;
import dev.firn.dynamic.internal.query.BoundQuery;
import dev.firn.dynamic.internal.query.FrozenRegion;
import dev.firn.dynamic.internal.query.StoredQueryBinder;
import dev.firn.dynamic.internal.rows.RefreshStrategies;
import dev.firn.engine.spi.table.TableSource;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.statement.spi.ChosenWarehouse;
import dev.firn.statement.spi.StatementContext;
import java.util.List;
import java.util.stream.Stream;

/**
 * The warehouses of a dynamic table: one for its initialization and reinitialisations, and one for all other refreshes.
 */
public record RefreshWarehouses(ChosenWarehouse building, ChosenWarehouse refreshing) {
    /** A warehouse that one refresh is using. */
    record Open(ChosenWarehouse warehouse, Workspace workspace) {
        WarehouseUsage placement() {
            return WarehouseUsage.of(warehouse, workspace);
        }
    }

    /** The workspaces of one refresh. Neither costs anything until it runs a plan. */
    record Opened(Open building, Open refreshing) {}

    /** Returns a table's warehouses, on which its owner must have USAGE. */
    static RefreshWarehouses of(CatalogObject<DynamicTableDefinition> table, StatementContext context) {
        DynamicTableDefinition.Schedule schedule = table.definition().schedule();
        StatementContext owner = context.asOwnerOf(table);
        Stream.of(schedule.warehouse(), schedule.initializationWarehouse())
                .flatMap(warehouse ->
                        warehouse.flatMap(name -> context.objects().find(Kinds.WAREHOUSE, name)).stream())
                .forEach(warehouse -> owner.rights().require(warehouse, Privilege.USAGE));
        ChosenWarehouse refreshing = ChosenWarehouse.of(schedule.warehouse(), owner);
        return new RefreshWarehouses(
                schedule.initializationWarehouse().isEmpty()
                        ? refreshing
                        : ChosenWarehouse.of(schedule.initializationWarehouse(), owner),
                refreshing);
    }

    /** Refuses a table, as the transaction now has it, if one of its warehouses could not run its query. */
    public static void check(CatalogObject<DynamicTableDefinition> table, StatementContext context, Position position) {
        DynamicTableDefinition definition = table.definition();
        if (Stream.of(definition.schedule().warehouse(), definition.schedule().initializationWarehouse())
                .flatMap(name ->
                        name.flatMap(each -> context.transaction().objects().find(Kinds.WAREHOUSE, each)).stream())
                .allMatch(warehouse -> warehouse.definition().cluster().isEmpty())) {
            return;
        }
        IcebergTables tables = context.transaction().tables();
        StoredQueryBinder.Bound bound = new StoredQueryBinder(context, position)
                .bind(table.name(), definition.query(), upstream -> TableSource.of(tables.load(upstream)));
        boolean sameShape =
                BoundQuery.shape(bound.plan()).equals(definition.query().columns());
        Plan rows = bound.plan();
        if (sameShape) {
            List<TableColumn> columns = tables.load(table).columns();
            BoundQuery query = new BoundQuery(bound.plan(), columns, bound.binder(), definition);
            rows = RefreshStrategies.allRows(
                    query.plan(), query.groups(), FrozenRegion.of(table, columns, context, position));
        }
        RefreshWarehouses warehouses = of(table, context);
        warehouses.building.check(rows);
        warehouses.refreshing.check(rows);
    }

    Opened open(Workspace embedded, StatementContext context) {
        return new Opened(
                new Open(building, building.open(embedded, context)),
                new Open(refreshing, refreshing.open(embedded, context)));
    }
}
