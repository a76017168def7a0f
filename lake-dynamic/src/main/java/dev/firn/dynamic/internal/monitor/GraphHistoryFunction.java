package dev.firn.dynamic.internal.monitor;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.api.SqlType;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.dynamic.DynamicTableStatus.Input;
import dev.firn.dynamic.internal.definition.DynamicTableDefinition;
import dev.firn.dynamic.internal.definition.GraphRevision;
import dev.firn.dynamic.internal.definition.Suspension;
import dev.firn.dynamic.internal.query.Lineage;
import dev.firn.dynamic.internal.schedule.Suspensions;
import dev.firn.sql.spi.json.Json;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.resolve.TableArguments;
import dev.firn.statement.spi.Listing;
import dev.firn.statement.spi.StatementContext;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** DYNAMIC_TABLE_GRAPH_HISTORY. */
public final class GraphHistoryFunction {
    private record Entry(
            Name table,
            DynamicTableDefinition definition,
            List<Input> inputs,
            Optional<Suspension> suspension,
            Optional<Instant> validTo) {
        GraphRevision revision() {
            return definition.status().revision();
        }
    }

    private static final Listing<Entry> COLUMNS = MonitorColumns.named(Entry::table)
            .text("QUALIFIED_NAME", Entry::table)
            .column("INPUTS", SqlType.ARRAY, row -> MonitorColumns.inputs(row.inputs()))
            .text(
                    "TARGET_LAG_TYPE",
                    row -> MonitorColumns.lagType(row.definition().lag()))
            .number("TARGET_LAG_SEC", row -> row.definition().lag().seconds())
            .text("QUERY_TEXT", row -> row.definition().query().text())
            .instant("VALID_FROM", row -> row.revision().validFrom())
            .instant("VALID_TO", Entry::validTo)
            .column(
                    "SCHEDULING_STATE",
                    SqlType.OBJECT,
                    row -> MonitorColumns.schedulingState(row.definition(), row.suspension()))
            .column(
                    "ALTER_TRIGGER",
                    SqlType.ARRAY,
                    row -> Json.text(
                            row.revision().triggers().stream().map(Enum::name).toList()));

    private GraphHistoryFunction() {}

    public static Plan rows(TableArguments arguments, StatementContext context) {
        arguments.declare("AS_OF", "HISTORY_START", "HISTORY_END");
        Optional<Instant> asOf = arguments.instant("AS_OF");
        Optional<Instant> start = arguments.instant("HISTORY_START");
        Optional<Instant> end = arguments.instant("HISTORY_END");
        if (start.isPresent() ? asOf.isPresent() : end.isPresent()) {
            throw ErrorCode.INVALID_ARGUMENT.error("Give AS_OF, or else HISTORY_START with or without HISTORY_END");
        }
        List<Entry> entries = new ArrayList<>();
        asOf.or(() -> start)
                .ifPresent(from -> context.history(GraphRevision.TOPIC, Privilege.MONITOR).stream()
                        .filter(ended -> ended.validTo().isAfter(from))
                        .map(GraphHistoryFunction::past)
                        .forEach(entries::add));
        Suspensions suspensions = new Suspensions(context);
        Lineage lineage = new Lineage(context);
        for (CatalogObject<DynamicTableDefinition> table :
                context.permitted(DynamicTableDefinition.KIND, Privilege.MONITOR)) {
            entries.add(new Entry(
                    table.name(),
                    table.definition(),
                    lineage.inputs(table),
                    suspensions.suspension(table),
                    Optional.empty()));
        }
        asOf.or(() -> end)
                .ifPresent(to -> entries.removeIf(row -> row.revision()
                        .validFrom()
                        .truncatedTo(ChronoUnit.MICROS)
                        .isAfter(to)));
        return COLUMNS.plan(entries);
    }

    private static Entry past(GraphRevision.Ended ended) {
        DynamicTableDefinition definition = ended.definition();
        return new Entry(
                ended.name(),
                definition,
                definition.status().revision().inputs(),
                definition.suspension().filter(Suspension::lasts),
                Optional.of(ended.validTo()));
    }
}
