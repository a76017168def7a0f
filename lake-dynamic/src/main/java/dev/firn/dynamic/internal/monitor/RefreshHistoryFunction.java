package dev.firn.dynamic.internal.monitor;

import dev.firn.api.SqlType;
import dev.firn.dynamic.internal.monitor.RefreshHistory.Entry;
import dev.firn.dynamic.internal.refresh.RefreshEvent;
import dev.firn.dynamic.internal.refresh.RefreshOutcome;
import dev.firn.dynamic.internal.refresh.WarehouseUsage;
import dev.firn.sql.spi.json.Json;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.resolve.TableArguments;
import dev.firn.statement.spi.Listing;
import dev.firn.statement.spi.StatementContext;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** DYNAMIC_TABLE_REFRESH_HISTORY. */
public final class RefreshHistoryFunction {

    private static final Listing<Entry> COLUMNS = MonitorColumns.named(Entry::table)
            .text("STATE", row -> row.event().state())
            .text("STATE_CODE", row -> row.event().failure().map(RefreshEvent.Failure::code))
            .text("STATE_MESSAGE", row -> row.event().failure().map(failure -> failure.shownTo(row.reader())))
            .text("QUERY_ID", row -> row.event().queryId())
            .instant("DATA_TIMESTAMP", row -> row.event().dataTimestamp())
            .instant("REFRESH_START_TIME", row -> row.event().started())
            .instant("REFRESH_END_TIME", row -> row.event().ended())
            .instant("COMPLETION_TARGET", row -> row.event().completionTarget())
            .text("QUALIFIED_NAME", Entry::table)
            .column("LAST_COMPLETED_DEPENDENCY", SqlType.OBJECT, row -> dependency(row.event()))
            .column(
                    "STATISTICS",
                    SqlType.OBJECT,
                    row -> row.event().success().map(success -> statistics(row.event(), success)))
            .text("REFRESH_ACTION", row -> row.event().outcome().map(RefreshOutcome::action))
            .text("REINIT_REASON", row -> row.event().outcome().flatMap(RefreshOutcome::reason))
            .text("REFRESH_TRIGGER", row -> row.event().trigger())
            .number("TARGET_LAG_SEC", row -> row.event().lag().seconds())
            .instant("GRAPH_HISTORY_VALID_FROM", row -> row.event().revision())
            .column(
                    "INPUTS_WITH_CHANGED_DATA",
                    SqlType.ARRAY,
                    row -> row.event().success().map(success -> MonitorColumns.inputs(success.changedInputs())))
            .number("ROWS_INSERTED", row -> row.event().outcome().map(RefreshOutcome::rowsInserted))
            .number("ROWS_UPDATED", row -> row.event().outcome().map(RefreshOutcome::rowsUpdated))
            .number("ROWS_DELETED", row -> row.event().outcome().map(RefreshOutcome::rowsDeleted))
            .text("WAREHOUSE", row -> row.event().placement().map(WarehouseUsage::warehouse))
            .number(
                    "TRINO_STEPS",
                    row -> row.event()
                            .placement()
                            .flatMap(WarehouseUsage::steps)
                            .map(WarehouseUsage.Steps::trino))
            .number(
                    "EMBEDDED_STEPS",
                    row -> row.event()
                            .placement()
                            .flatMap(WarehouseUsage::steps)
                            .map(WarehouseUsage.Steps::embedded))
            .number("ROWS_READ", row -> row.event().outcome().flatMap(RefreshOutcome::rowsRead))
            .number("BYTES_READ", row -> row.event().outcome().flatMap(RefreshOutcome::bytesRead))
            .number(
                    "ESTIMATED_INCREMENTAL_MS",
                    row -> row.event()
                            .outcome()
                            .flatMap(RefreshOutcome::incrementalEstimate)
                            .map(Duration::toMillis))
            .number(
                    "ESTIMATED_FULL_MS",
                    row -> row.event()
                            .outcome()
                            .flatMap(RefreshOutcome::fullEstimate)
                            .map(Duration::toMillis))
            .text("CHOICE_REASON", row -> row.event().outcome().flatMap(RefreshOutcome::choiceReason));

    private RefreshHistoryFunction() {}

    public static Plan rows(TableArguments arguments, StatementContext context) {
        arguments.declare(
                "DATA_TIMESTAMP_START", "DATA_TIMESTAMP_END", "RESULT_LIMIT", "NAME", "NAME_PREFIX", "ERROR_ONLY");
        Instant start =
                arguments.instant("DATA_TIMESTAMP_START").orElse(context.now().minus(Duration.ofDays(1)));
        Instant end = arguments.instant("DATA_TIMESTAMP_END").orElse(Instant.MAX);
        int limit = MonitorArguments.limit(arguments);
        boolean errorsOnly = MonitorArguments.flag(arguments, "ERROR_ONLY");
        Predicate<RefreshEvent> wanted = event -> !event.dataTimestamp().isBefore(start)
                && !event.dataTimestamp().isAfter(end)
                && (!errorsOnly || event.failure().isPresent());
        return COLUMNS.plan(RefreshHistory.newest(MonitorArguments.names(arguments), wanted, limit, context));
    }

    private static Optional<String> dependency(RefreshEvent event) {
        return event.lastDependency()
                .map(name -> Json.text(Json.newObject(Map.of(
                        "qualified_name",
                        name.toString(),
                        "data_timestamp",
                        event.dataTimestamp().toString()))));
    }

    private static String statistics(RefreshEvent event, RefreshEvent.Success success) {
        RefreshOutcome outcome = success.outcome();
        return Json.text(Json.newObject(Map.of(
                "numInsertedRows", outcome.rowsInserted() + outcome.rowsUpdated(),
                "numDeletedRows", outcome.rowsDeleted() + outcome.rowsUpdated(),
                "numCopiedRows", 0L,
                "numAddedPartitions", success.filesAdded(),
                "numRemovedPartitions", success.filesRemoved(),
                "queuedTimeMs",
                        Math.max(
                                0,
                                Duration.between(event.dataTimestamp(), event.started())
                                        .toMillis()),
                "executionTimeMs",
                        Duration.between(event.started(), event.ended()).toMillis())));
    }
}
