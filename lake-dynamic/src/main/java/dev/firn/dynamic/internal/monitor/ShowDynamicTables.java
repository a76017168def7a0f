package dev.firn.dynamic.internal.monitor;

import dev.firn.api.Name;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.dml.spi.table.TableListings;
import dev.firn.dynamic.SchedulingState;
import dev.firn.dynamic.internal.definition.DynamicTableDefinition;
import dev.firn.dynamic.internal.definition.Suspension;
import dev.firn.dynamic.internal.schedule.Suspensions;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Listing;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.ddl.ShowFilter;
import java.util.Optional;
import java.util.function.Function;

/** SHOW DYNAMIC TABLES. */
public final class ShowDynamicTables {
    private ShowDynamicTables() {}

    /** Returns the first columns, which materialized views have too. */
    public static Listing<CatalogObject<DynamicTableDefinition>> stored(
            Function<CatalogObject<?>, Optional<IcebergTable>> load) {
        return ShowFilter.<DynamicTableDefinition>inSchema()
                .text("cluster_by", table -> load.apply(table).map(TableListings::clusterBy))
                .number("rows", table -> load.apply(table).map(TableListings::rows))
                .number("bytes", table -> load.apply(table).map(TableListings::bytes));
    }

    public static Result execute(Statement.Show show, StatementContext context) {
        Suspensions suspensions = new Suspensions(context);
        Function<CatalogObject<?>, Optional<IcebergTable>> load = TableListings.loader(context);
        Listing<CatalogObject<DynamicTableDefinition>> listing = stored(load)
                .text("owner", CatalogObject::owner)
                .text(
                        "target_lag",
                        table -> Optional.of(table.definition().lag()).filter(lag -> !lag.manual()))
                .text("scheduler", table -> table.definition().lag().manual() ? "DISABLE" : "ENABLE")
                .text("refresh_mode", table -> table.definition().shownMode())
                .text("refresh_mode_reason", table -> table.definition().modeReason())
                .text(
                        "warehouse",
                        table -> table.definition().schedule().warehouse().map(Name::last))
                .text("comment", CatalogObject::comment)
                .text(
                        "text",
                        table -> context.rights().has(table, Privilege.MONITOR)
                                ? table.definition().text()
                                : null)
                .text(
                        "automatic_clustering",
                        table -> load.apply(table)
                                .map(rows -> rows.metadata().sortOrder().isSorted() ? "ON" : "OFF"))
                .text(
                        "scheduling_state",
                        table -> suspensions.state(table) == SchedulingState.RUNNING ? "RUNNING" : "SUSPENDED")
                .instant(
                        "last_suspended_on",
                        table -> suspensions
                                .suspension(table)
                                .or(table.definition()::suspension)
                                .map(Suspension::suspendedOn))
                .text("is_clone", table -> table.definition().status().cloned())
                .text("is_replica", table -> false)
                .text("is_iceberg", table -> table.definition().iceberg())
                .instant("data_timestamp", table -> table.definition().dataTimestamp())
                .text("owner_role_type", table -> "ROLE")
                .text("immutable_where", table -> table.definition().frozen())
                .text("execute_as_user", table -> null)
                .text(
                        "initialization_warehouse",
                        table -> table.definition()
                                .schedule()
                                .initializationWarehouse()
                                .map(Name::last));
        return ShowFilter.withHistory(
                listing,
                DynamicTableDefinition.KIND,
                show,
                context,
                table -> table.definition().iceberg() || !show.kind().contains("ICEBERG"));
    }
}
