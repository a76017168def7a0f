package dev.firn.dynamic.internal.monitor;

import dev.firn.api.Name;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.dml.spi.table.TableListings;
import dev.firn.dynamic.DynamicTableStatus;
import dev.firn.dynamic.DynamicTableStatus.Input;
import dev.firn.dynamic.RefreshMode;
import dev.firn.dynamic.RefreshReport;
import dev.firn.dynamic.SchedulingState;
import dev.firn.dynamic.TargetLag;
import dev.firn.dynamic.internal.definition.DynamicTableDefinition;
import dev.firn.dynamic.internal.query.Lineage;
import dev.firn.dynamic.internal.schedule.Suspensions;
import dev.firn.statement.spi.StatementContext;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The status of one dynamic table, for the typed API. */
public record TableStatus(
        Name name,
        Instant asOf,
        SchedulingState state,
        Optional<Name> suspendedTable,
        Optional<Instant> dataTimestamp,
        Optional<Duration> lag,
        TargetLag targetLag,
        RefreshMode refreshMode,
        Optional<String> refreshModeReason,
        List<Input> inputs,
        Optional<RefreshReport> lastRefresh,
        Optional<Long> rows,
        Optional<Long> bytes,
        String text)
        implements DynamicTableStatus {
    /** Reads the status of some tables from the statement's view of the catalog. The caller has checked MONITOR. */
    public static List<DynamicTableStatus> of(
            List<CatalogObject<DynamicTableDefinition>> tables, StatementContext context) {
        Suspensions suspensions = new Suspensions(context);
        return tables.stream().map(table -> of(table, suspensions, context)).toList();
    }

    private static DynamicTableStatus of(
            CatalogObject<DynamicTableDefinition> table, Suspensions suspensions, StatementContext context) {
        DynamicTableDefinition definition = table.definition();
        Optional<IcebergTable> stored = TableListings.loader(context).apply(table);
        return new TableStatus(
                table.name(),
                context.now(),
                suspensions.state(table),
                suspensions.cause(table).map(CatalogObject::name),
                definition.dataTimestamp(),
                definition.lagAt(context.now()),
                definition.lag(),
                definition.shownMode(),
                definition.modeReason(),
                new Lineage(context).inputs(table),
                RefreshHistory.last(RefreshHistory.of(table, context))
                        .map(event -> event.report(table.name(), context.rights())),
                stored.map(TableListings::rows),
                stored.map(TableListings::bytes),
                definition.text());
    }
}
