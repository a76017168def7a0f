package dev.firn.dynamic.internal.monitor;

import dev.firn.api.Name;
import dev.firn.api.SqlType;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.dynamic.RefreshState;
import dev.firn.dynamic.TargetLag;
import dev.firn.dynamic.internal.definition.DynamicTableDefinition;
import dev.firn.dynamic.internal.refresh.RefreshEvent;
import dev.firn.dynamic.internal.schedule.DependencyGraph;
import dev.firn.dynamic.internal.schedule.Suspensions;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.resolve.TableArguments;
import dev.firn.statement.spi.Listing;
import dev.firn.statement.spi.StatementContext;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** DYNAMIC_TABLES: each table's lag against its target. */
public final class DynamicTablesFunction {
    /** The order of the rows. Tables that need attention come first, and so are within the limit. */
    private static final List<RefreshState> STATES =
            List.of(RefreshState.FAILED, RefreshState.UPSTREAM_FAILED, RefreshState.SUCCEEDED, RefreshState.CANCELLED);

    private record Entry(
            CatalogObject<DynamicTableDefinition> table, Optional<RefreshEvent> last, Optional<LagStatistics> lags) {
        TargetLag lag() {
            return table.definition().lag();
        }

        Optional<LagStatistics> againstTarget() {
            return lags.filter(unused -> lag().seconds().isPresent());
        }
    }

    private DynamicTablesFunction() {}

    public static Plan rows(TableArguments arguments, StatementContext context) {
        arguments.declare("NAME", "REFRESH_DATA_TIMESTAMP_START", "RESULT_LIMIT", "INCLUDE_CONNECTED");
        Instant start = arguments.instant("REFRESH_DATA_TIMESTAMP_START").orElse(Instant.MIN);
        DependencyGraph graph = DependencyGraph.of(context);
        Predicate<Name> named = MonitorArguments.names(arguments);
        List<CatalogObject<DynamicTableDefinition>> tables = graph.tables().stream()
                .filter(table -> named.test(table.name()))
                .toList();
        List<Entry> entries = (MonitorArguments.flag(arguments, "INCLUDE_CONNECTED") ? graph.connected(tables) : tables)
                .stream()
                        .filter(table -> context.rights().has(table, Privilege.MONITOR))
                        .map(table -> entry(table, start, context))
                        .sorted(Comparator.comparing(row -> STATES.indexOf(
                                row.last().map(RefreshEvent::state).orElse(RefreshState.SUCCEEDED))))
                        .limit(MonitorArguments.limit(arguments))
                        .toList();
        return columns(graph, context).plan(entries);
    }

    private static Entry entry(CatalogObject<DynamicTableDefinition> table, Instant start, StatementContext context) {
        List<RefreshEvent> events = RefreshHistory.of(table, context);
        List<RefreshEvent> succeeded = events.stream()
                .filter(event ->
                        event.success().isPresent() && !event.dataTimestamp().isBefore(start))
                .toList();
        return new Entry(
                table,
                RefreshHistory.last(events),
                succeeded.isEmpty() ? Optional.empty() : Optional.of(LagStatistics.of(succeeded, context.now())));
    }

    private static Listing<Entry> columns(DependencyGraph graph, StatementContext context) {
        Suspensions suspensions = new Suspensions(context);
        Set<String> scheduled = graph
                .closure(graph.tables().stream()
                        .filter(table -> table.definition().lag().seconds().isPresent())
                        .toList())
                .stream()
                .map(CatalogObject::id)
                .collect(Collectors.toSet());
        return MonitorColumns.<Entry>named(row -> row.table().name())
                .text("QUALIFIED_NAME", row -> row.table().name())
                .number("TARGET_LAG_SEC", row -> row.lag().seconds())
                .text("TARGET_LAG_TYPE", row -> MonitorColumns.lagType(row.lag()))
                .column(
                        "SCHEDULING_STATE",
                        SqlType.OBJECT,
                        row -> MonitorColumns.schedulingState(
                                row.table().definition(), suspensions.suspension(row.table())))
                .column(
                        "CURRENT_LAG_SEC",
                        SqlType.DOUBLE,
                        row -> row.table().definition().lagAt(context.now()).map(lag -> lag.toMillis() / 1000.0))
                .column("MEAN_LAG_SEC", SqlType.DOUBLE, row -> row.lags().map(LagStatistics::mean))
                .column("MAXIMUM_LAG_SEC", SqlType.DOUBLE, row -> row.lags().map(LagStatistics::maximum))
                .column(
                        "TIME_ABOVE_TARGET_LAG_SEC",
                        SqlType.DOUBLE,
                        row -> row.againstTarget().map(LagStatistics::above))
                .column(
                        "TIME_WITHIN_TARGET_LAG_RATIO",
                        SqlType.DOUBLE,
                        row -> row.againstTarget().map(LagStatistics::withinRatio))
                .instant(
                        "LATEST_DATA_TIMESTAMP", row -> row.table().definition().dataTimestamp())
                .text("LAST_COMPLETED_REFRESH_STATE", row -> row.last().map(RefreshEvent::state))
                .text(
                        "LAST_COMPLETED_REFRESH_STATE_CODE",
                        row -> row.last().flatMap(RefreshEvent::failure).map(RefreshEvent.Failure::code))
                .text(
                        "LAST_COMPLETED_REFRESH_STATE_MESSAGE",
                        row -> row.last()
                                .flatMap(RefreshEvent::failure)
                                .map(failure -> failure.shownTo(context.rights())))
                .text(
                        "WARNING",
                        row -> row.lag().equals(TargetLag.DOWNSTREAM)
                                        && !scheduled.contains(row.table().id())
                                ? "Its lag is DOWNSTREAM and no table with a time for its lag reads it, so it is never scheduled"
                                : null);
    }
}
