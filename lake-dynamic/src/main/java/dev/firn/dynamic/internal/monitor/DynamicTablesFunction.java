package dev.firn.dynamic.internal.monitor;

import dev.firn.api.Name;
import dev.firn.api.SqlType;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.dynamic.internal.definition.DynamicTableDefinition;
import dev.firn.dynamic.internal.definition.Frontier;
import dev.firn.dynamic.internal.definition.TargetLag;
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
    /** Those that need attention come first, and so are within the limit. */
    private static final List<String> STATES = List.of("FAILED", "UPSTREAM_FAILED", "SUCCEEDED", "CANCELLED");

    private record Entry(
            CatalogObject<DynamicTableDefinition> table, Optional<RefreshEvent> last, Optional<LagStatistics> lags) {
        TargetLag lag() {
            return table.definition().lag();
        }

        Optional<Instant> dataTimestamp() {
            return table.definition().frontier().map(Frontier::dataTimestamp);
        }

        Optional<LagStatistics> againstTarget() {
            return lags.filter(unused -> lag().seconds().isPresent());
        }
    }

    private DynamicTablesFunction() {}

    public static Plan rows(TableArguments arguments, StatementContext context) {
        arguments.declare("NAME", "REFRESH_DATA_TIMESTAMP_START", "RESULT_LIMIT", "INCLUDE_CONNECTED");
        Instant start = MonitorArguments.instant(arguments, "REFRESH_DATA_TIMESTAMP_START")
                .orElse(Instant.MIN);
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
                                row.last().map(RefreshEvent::state).orElse("SUCCEEDED"))))
                        .limit(MonitorArguments.limit(arguments))
                        .toList();
        return columns(graph, context).plan(entries);
    }

    private static Entry entry(CatalogObject<DynamicTableDefinition> table, Instant start, StatementContext context) {
        List<RefreshEvent> events = context.transaction().history().read(RefreshEvent.TOPIC, table.id());
        List<RefreshEvent> succeeded = events.stream()
                .filter(event ->
                        event.success().isPresent() && !event.dataTimestamp().isBefore(start))
                .toList();
        return new Entry(
                table,
                events.stream().reduce((earlier, later) -> later),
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
                        row -> row.dataTimestamp().map(time -> LagStatistics.seconds(time, context.now())))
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
                .instant("LATEST_DATA_TIMESTAMP", Entry::dataTimestamp)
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
