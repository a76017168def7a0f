package dev.firn.dynamic.internal.schedule;

import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.dynamic.internal.definition.DynamicTableDefinition;
import dev.firn.statement.spi.StatementContext;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The dynamic tables in one view of the catalog, and what each reads. */
public final class DependencyGraph {
    private final Map<String, CatalogObject<DynamicTableDefinition>> tables = new LinkedHashMap<>();
    private final Function<CatalogObject<DynamicTableDefinition>, List<String>> edges;

    /** The function gives the ids of the tables that one reads directly. */
    DependencyGraph(
            List<CatalogObject<DynamicTableDefinition>> tables,
            Function<CatalogObject<DynamicTableDefinition>, List<String>> edges) {
        tables.forEach(table -> this.tables.put(table.id(), table));
        this.edges = edges;
    }

    /** Returns the graph for one statement, which binds queries as it is asked about them. */
    public static DependencyGraph of(StatementContext context) {
        return new DependencyCache().in(context);
    }

    /** Tells whether one table reads another, directly or not. */
    public boolean reads(CatalogObject<DynamicTableDefinition> consumer, CatalogObject<DynamicTableDefinition> source) {
        return closure(List.of(consumer)).stream()
                .anyMatch(table -> upstream(table).contains(source.id()));
    }

    public List<CatalogObject<DynamicTableDefinition>> tables() {
        return List.copyOf(tables.values());
    }

    List<String> upstream(CatalogObject<DynamicTableDefinition> table) {
        return edges.apply(table);
    }

    /** Returns some tables with all that they read, each once and after what it reads, but otherwise in the order given. */
    public List<CatalogObject<DynamicTableDefinition>> closure(List<CatalogObject<DynamicTableDefinition>> roots) {
        List<CatalogObject<DynamicTableDefinition>> order = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        roots.forEach(root -> visit(root, seen, order));
        return order;
    }

    /** Returns some tables with all that are connected to them, upstream or downstream. */
    public List<CatalogObject<DynamicTableDefinition>> connected(List<CatalogObject<DynamicTableDefinition>> some) {
        Set<String> ids = some.stream().map(CatalogObject::id).collect(Collectors.toCollection(HashSet::new));
        for (boolean grew = true; grew; ) {
            grew = false;
            for (CatalogObject<DynamicTableDefinition> table : tables.values()) {
                if (ids.contains(table.id()) || upstream(table).stream().anyMatch(ids::contains)) {
                    grew |= ids.add(table.id());
                    grew |= ids.addAll(upstream(table));
                }
            }
        }
        return tables().stream().filter(table -> ids.contains(table.id())).toList();
    }

    private void visit(
            CatalogObject<DynamicTableDefinition> table,
            Set<String> seen,
            List<CatalogObject<DynamicTableDefinition>> order) {
        if (seen.add(table.id())) {
            upstream(table).forEach(id -> visit(Objects.requireNonNull(tables.get(id)), seen, order));
            order.add(table);
        }
    }
}
