package dev.firn.dynamic.internal.schedule;

import dev.firn.catalog.internal.object.CatalogObject;
import dev.firn.catalog.internal.object.Kinds;
import dev.firn.dynamic.internal.refresh.Lineage;
import dev.firn.dynamic.internal.table.Definition;
import dev.firn.engine.internal.statement.StatementContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Which dynamic tables each reads directly. Finding out means binding its query, so the answers are kept until a table
 * or view is defined or named otherwise. A refresh finds its upstream tables by itself, so an answer that is out of date
 * costs time and no more. Thread-safe.
 */
final class Edges {
    private List<Object> meaning = List.of();
    private Map<String, List<String>> upstream = new ConcurrentHashMap<>();

    /** Returns the graph as a statement sees it. */
    TableGraph in(StatementContext context) {
        List<CatalogObject<Definition>> tables = context.transaction().objects().list(Definition.KIND);
        List<Object> now = new ArrayList<>();
        tables.forEach(table -> now.add(List.of(
                table.id(),
                table.name(),
                table.definition().query(),
                table.definition().lag().manual())));
        context.transaction().objects().list(Kinds.VIEW).forEach(view -> now.add(List.of(view.name(), view.version())));
        Map<String, List<String>> known = known(now);
        Lineage lineage = new Lineage(context);
        return new TableGraph(tables, table -> {
            List<String> ids = known.get(table.id());
            if (ids == null) {
                ids = lineage.upstream(table).stream()
                        .map(CatalogObject::id)
                        .distinct()
                        .toList();
                known.put(table.id(), ids);
            }
            return ids;
        });
    }

    private synchronized Map<String, List<String>> known(List<Object> now) {
        if (!now.equals(meaning)) {
            meaning = now;
            upstream = new ConcurrentHashMap<>();
        }
        return upstream;
    }

    /** For after a failure: a query that did not bind may have shown only some of its edges. */
    synchronized void forget() {
        meaning = List.of();
    }
}
