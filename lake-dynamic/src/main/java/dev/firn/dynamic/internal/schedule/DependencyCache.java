package dev.firn.dynamic.internal.schedule;

import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.dynamic.internal.definition.DynamicTableDefinition;
import dev.firn.dynamic.internal.definition.Frontier;
import dev.firn.dynamic.internal.query.Lineage;
import dev.firn.statement.spi.StatementContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Remembers which dynamic tables each one reads directly. Finding that out means binding its query, so the answers are
 * kept until a dynamic table or view is redefined or renamed. A refresh finds its upstream tables by itself, so an
 * outdated answer only costs time. Thread-safe.
 */
final class DependencyCache {
    private List<Object> definitions = List.of();
    private Map<String, Answer> upstream = new ConcurrentHashMap<>();

    /**
     * The tables that one reads. If its query did not bind, the answer is incomplete, and is kept until the table's
     * next successful refresh, as binding again may take a timeout.
     */
    private record Answer(List<String> ids, boolean complete, Optional<Frontier> frontier) {}

    /** Returns the graph as a statement sees it. */
    DependencyGraph in(StatementContext context) {
        List<CatalogObject<DynamicTableDefinition>> tables =
                context.transaction().objects().list(DynamicTableDefinition.KIND);
        List<Object> now = new ArrayList<>();
        tables.forEach(table -> now.add(List.of(
                table.id(),
                table.name(),
                table.definition().query(),
                table.definition().lag().manual())));
        context.transaction().objects().list(Kinds.VIEW).forEach(view -> now.add(List.of(view.name(), view.version())));
        Map<String, Answer> known = known(now);
        Lineage lineage = new Lineage(context);
        return new DependencyGraph(tables, table -> {
            Optional<Frontier> frontier = table.definition().frontier();
            Answer answer = known.get(table.id());
            if (answer == null || !(answer.complete() || answer.frontier().equals(frontier))) {
                Lineage.Found found = lineage.upstream(table);
                answer = new Answer(
                        found.tables().stream()
                                .map(CatalogObject::id)
                                .distinct()
                                .toList(),
                        found.complete(),
                        frontier);
                known.put(table.id(), answer);
            }
            return answer.ids();
        });
    }

    private synchronized Map<String, Answer> known(List<Object> now) {
        if (!now.equals(definitions)) {
            definitions = now;
            upstream = new ConcurrentHashMap<>();
        }
        return upstream;
    }
}
