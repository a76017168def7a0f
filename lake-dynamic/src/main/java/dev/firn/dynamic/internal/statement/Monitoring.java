package dev.firn.dynamic.internal.statement;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.api.SqlType;
import dev.firn.catalog.internal.object.CatalogObject;
import dev.firn.catalog.internal.table.IcebergTable;
import dev.firn.dml.internal.describe.ShowTables;
import dev.firn.dynamic.internal.refresh.Outcome;
import dev.firn.dynamic.internal.refresh.RefreshEvent;
import dev.firn.dynamic.internal.refresh.RefreshEvent.Failure;
import dev.firn.dynamic.internal.table.Definition;
import dev.firn.dynamic.internal.table.Frontier;
import dev.firn.dynamic.internal.table.Suspension;
import dev.firn.engine.internal.statement.Listing;
import dev.firn.engine.internal.statement.Result;
import dev.firn.engine.internal.statement.StatementContext;
import dev.firn.engine.internal.statement.catalog.Shown;
import dev.firn.sql.internal.bind.TableArguments;
import dev.firn.sql.internal.json.Json;
import dev.firn.sql.internal.plan.Plan;
import dev.firn.sql.internal.syntax.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.SortedMap;
import java.util.function.Function;

/** SHOW DYNAMIC TABLES and DYNAMIC_TABLE_REFRESH_HISTORY. */
final class Monitoring {
    private static final long DEFAULT_RESULT_LIMIT = 100;
    private static final long MOST_RESULTS = 10_000;

    private static final Listing<RefreshEvent> HISTORY = new Listing<RefreshEvent>()
            .text("NAME", event -> event.table().last())
            .text("SCHEMA_NAME", event -> event.table().parts().get(1))
            .text("DATABASE_NAME", event -> event.table().parts().get(0))
            .text("STATE", event -> event.failure().map(Failure::state).orElse("SUCCEEDED"))
            .text("STATE_CODE", event -> event.failure().map(Failure::code))
            .text("STATE_MESSAGE", event -> event.failure().map(Failure::message))
            .text("QUERY_ID", RefreshEvent::queryId)
            .instant("DATA_TIMESTAMP", RefreshEvent::dataTimestamp)
            .instant("REFRESH_START_TIME", RefreshEvent::started)
            .instant("REFRESH_END_TIME", RefreshEvent::ended)
            .text("QUALIFIED_NAME", RefreshEvent::table)
            .column("STATISTICS", SqlType.OBJECT, event -> event.outcome().map(Monitoring::statistics))
            .text("REFRESH_ACTION", event -> event.outcome().map(Outcome::action))
            .text("REINIT_REASON", event -> event.outcome().flatMap(Outcome::reason))
            .text("REFRESH_TRIGGER", RefreshEvent::trigger)
            .number("TARGET_LAG_SEC", event -> event.lag().seconds())
            .number("ROWS_INSERTED", event -> event.outcome().map(Outcome::rowsInserted))
            .number("ROWS_UPDATED", event -> event.outcome().map(Outcome::rowsUpdated))
            .number("ROWS_DELETED", event -> event.outcome().map(Outcome::rowsDeleted));

    private Monitoring() {}

    static Result show(Statement.Show show, StatementContext context) {
        Function<CatalogObject<?>, IcebergTable> stored = context.transaction().dropped()::load;
        Scheduling scheduling = new Scheduling(context);
        Listing<CatalogObject<Definition>> listing = Shown.<Definition>listing()
                .text("database_name", table -> table.name().parts().get(0))
                .text("schema_name", table -> table.name().parts().get(1))
                .text("cluster_by", table -> ShowTables.clusterBy(stored.apply(table)))
                .number("rows", table -> ShowTables.rows(stored.apply(table)))
                .number("bytes", table -> ShowTables.bytes(stored.apply(table)))
                .text("owner", CatalogObject::owner)
                .text(
                        "target_lag",
                        table -> Optional.of(table.definition().lag()).filter(lag -> !lag.manual()))
                .text("scheduler", table -> table.definition().lag().manual() ? "DISABLE" : "ENABLE")
                .text("refresh_mode", table -> table.definition().shownMode())
                .text(
                        "refresh_mode_reason",
                        table -> table.definition()
                                .fullReason()
                                .filter(reason -> table.definition().mode() == Definition.Mode.AUTO))
                .text("warehouse", table -> table.definition().warehouse().map(Name::last))
                .text("comment", CatalogObject::comment)
                .text("text", table -> table.definition().text())
                .text("scheduling_state", table -> scheduling.suspension(table).isPresent() ? "SUSPENDED" : "RUNNING")
                .instant(
                        "last_suspended_on",
                        table -> scheduling
                                .suspension(table)
                                .or(table.definition()::suspension)
                                .map(Suspension::suspendedOn))
                .text("is_clone", table -> table.definition().cloned())
                .text("is_iceberg", table -> table.definition().iceberg())
                .instant(
                        "data_timestamp", table -> table.definition().frontier().map(Frontier::dataTimestamp))
                .text("immutable_where", table -> table.definition().frozen());
        return Shown.withHistory(listing, Definition.KIND, show, context, table -> true);
    }

    private static String statistics(Outcome outcome) {
        SortedMap<String, Object> statistics = Json.newObject();
        statistics.put("numInsertedRows", outcome.rowsInserted() + outcome.rowsUpdated());
        statistics.put("numDeletedRows", outcome.rowsDeleted() + outcome.rowsUpdated());
        statistics.put("numCopiedRows", 0L);
        return Json.text(statistics);
    }

    static Plan history(TableArguments arguments, StatementContext context) {
        arguments.declare(
                "DATA_TIMESTAMP_START", "DATA_TIMESTAMP_END", "RESULT_LIMIT", "NAME", "NAME_PREFIX", "ERROR_ONLY");
        Instant start =
                instant(arguments, "DATA_TIMESTAMP_START").orElse(context.now().minus(Duration.ofDays(1)));
        Instant end = instant(arguments, "DATA_TIMESTAMP_END").orElse(Instant.MAX);
        long limit = arguments.value("RESULT_LIMIT", SqlType.BIGINT, Long.class).orElse(DEFAULT_RESULT_LIMIT);
        if (limit < 1 || limit > MOST_RESULTS) {
            throw ErrorCode.INVALID_ARGUMENT.error("RESULT_LIMIT must be from 1 to " + MOST_RESULTS);
        }
        Optional<String> name = arguments.text("NAME").map(text -> "." + folded(text));
        String prefix = folded(arguments.text("NAME_PREFIX").orElse(""));
        boolean errorsOnly =
                arguments.value("ERROR_ONLY", SqlType.BOOLEAN, Boolean.class).orElse(false);
        List<RefreshEvent> events = context.transaction().history().read(RefreshEvent.TOPIC).stream()
                .filter(event -> !event.dataTimestamp().isBefore(start)
                        && !event.dataTimestamp().isAfter(end))
                .filter(event -> ("." + folded(event.table().toString())).endsWith(name.orElse("")))
                .filter(event -> folded(event.table().toString()).startsWith(prefix))
                .filter(event -> !errorsOnly || event.failure().isPresent())
                .toList();
        return HISTORY.plan(events.subList((int) Math.max(0, events.size() - limit), events.size()));
    }

    private static String folded(String name) {
        return name.replace("\"", "").toUpperCase(Locale.ROOT);
    }

    private static Optional<Instant> instant(TableArguments arguments, String name) {
        return arguments
                .value(name, SqlType.TIMESTAMP_LTZ, OffsetDateTime.class)
                .map(OffsetDateTime::toInstant);
    }
}
