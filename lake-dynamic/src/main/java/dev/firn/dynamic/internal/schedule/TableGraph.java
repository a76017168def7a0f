package dev.firn.dynamic.internal.schedule;

import dev.firn.catalog.internal.object.CatalogObject;
import dev.firn.dynamic.internal.table.Definition;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;

/** The dynamic tables in one view of the catalog, and what each reads. */
final class TableGraph {
    private final Map<String, CatalogObject<Definition>> tables = new LinkedHashMap<>();
    private final Function<CatalogObject<Definition>, List<String>> edges;

    /** The function gives the ids of the tables that one reads directly. */
    TableGraph(List<CatalogObject<Definition>> tables, Function<CatalogObject<Definition>, List<String>> edges) {
        tables.forEach(table -> this.tables.put(table.id(), table));
        this.edges = edges;
    }

    List<CatalogObject<Definition>> tables() {
        return List.copyOf(tables.values());
    }

    List<String> upstream(CatalogObject<Definition> table) {
        return edges.apply(table);
    }

    /** Returns some tables with all that they read, each once and after what it reads, but otherwise in the order given. */
    List<CatalogObject<Definition>> closure(List<CatalogObject<Definition>> roots) {
        List<CatalogObject<Definition>> order = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        roots.forEach(root -> visit(root, seen, order));
        return order;
    }

    private void visit(CatalogObject<Definition> table, Set<String> seen, List<CatalogObject<Definition>> order) {
        if (seen.add(table.id())) {
            upstream(table).forEach(id -> visit(Objects.requireNonNull(tables.get(id)), seen, order));
            order.add(table);
        }
    }
}
