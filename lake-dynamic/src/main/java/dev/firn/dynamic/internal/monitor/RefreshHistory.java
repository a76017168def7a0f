package dev.firn.dynamic.internal.monitor;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.catalog.spi.access.Rights;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.dynamic.RefreshReport;
import dev.firn.dynamic.internal.definition.DynamicTableDefinition;
import dev.firn.dynamic.internal.definition.GraphRevision;
import dev.firn.dynamic.internal.refresh.RefreshEvent;
import dev.firn.statement.spi.StatementContext;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Reads the stored refreshes of dynamic tables, for SQL and the typed API alike. */
public final class RefreshHistory {
    private RefreshHistory() {}

    /** One refresh, with the last name of its table and the rights of whoever reads it. */
    record Entry(Name table, RefreshEvent event, Rights reader) {}

    /** Returns the refreshes of one table, in the order of their commits. The caller has checked MONITOR. */
    public static List<RefreshEvent> of(CatalogObject<DynamicTableDefinition> table, StatementContext context) {
        return context.transaction().history().read(RefreshEvent.TOPIC, table.id());
    }

    static Optional<RefreshEvent> last(List<RefreshEvent> events) {
        return events.stream().reduce((earlier, later) -> later);
    }

    /** Returns the newest refreshes whose data timestamp is not before an instant, newest first. */
    public static List<RefreshReport> reports(
            Predicate<Name> tables, Instant since, int limit, StatementContext context) {
        if (limit < 1) {
            throw ErrorCode.INVALID_ARGUMENT.error("The limit of a history must be at least 1, and is " + limit);
        }
        List<Entry> entries = newest(tables, event -> !event.dataTimestamp().isBefore(since), limit, context);
        Collections.reverse(entries);
        return entries.stream()
                .map(entry -> entry.event().report(entry.table(), entry.reader()))
                .toList();
    }

    /**
     * Returns the newest refreshes of the tables that the session may monitor, dropped and replaced ones included, oldest
     * first. Tables are read one by one, as all their histories together may not fit in memory.
     */
    static List<Entry> newest(
            Predicate<Name> tables, Predicate<RefreshEvent> wanted, int limit, StatementContext context) {
        Map<String, Name> names = new LinkedHashMap<>();
        context.history(GraphRevision.TOPIC, Privilege.MONITOR).forEach(ended -> names.put(ended.id(), ended.name()));
        context.permitted(DynamicTableDefinition.KIND, Privilege.MONITOR)
                .forEach(table -> names.put(table.id(), table.name()));
        names.values().removeIf(tables.negate());
        Rights reader = context.rights();
        List<Entry> newest = new ArrayList<>();
        names.forEach((id, name) -> {
            context.transaction().history().read(RefreshEvent.TOPIC, id).stream()
                    .filter(wanted)
                    .forEach(event -> newest.add(new Entry(name, event, reader)));
            newest.sort(Comparator.comparing((Entry row) -> row.event().dataTimestamp())
                    .thenComparing(row -> row.event().ended()));
            newest.subList(0, Math.max(0, newest.size() - limit)).clear();
        });
        return newest;
    }
}
