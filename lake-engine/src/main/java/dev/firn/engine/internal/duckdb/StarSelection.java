package dev.firn.engine.internal.duckdb;

import dev.firn.api.spi.Lists;
import dev.firn.engine.internal.render.ExprRenderer;
import dev.firn.engine.spi.warehouse.Materialized;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Plan;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Replaces the columns that a select list passes on by a star. DuckDB parses each select item as a whole expression,
 * which for a wide table takes longer than running the query.
 */
final class StarSelection {
    private static final int FEWEST_COLUMNS = 3;

    private StarSelection() {}

    /** Returns the items, with a star for those at the start that are most of a table's columns, in their order. */
    static List<String> shortened(List<String> items, Plan from) {
        if (items.size() < FEWEST_COLUMNS) {
            return items;
        }
        List<Column> columns = from.output();
        List<String> excluded = new ArrayList<>();
        int taken = 0;
        for (Column column : columns) {
            String name = ExprRenderer.name(column);
            if (taken < items.size() && items.get(taken).equals(name)) {
                taken++;
            } else {
                excluded.add(name);
            }
        }
        if (taken < FEWEST_COLUMNS
                || taken <= excluded.size()
                || !hasOnlyItsColumns(from)
                || new HashSet<>(columns).size() < columns.size()) {
            return items;
        }
        String star = excluded.isEmpty() ? "*" : "* EXCLUDE (" + String.join(", ", excluded) + ")";
        return Lists.prepend(star, items.subList(taken, items.size()));
    }

    /** Tells whether what follows FROM for a plan has the plan's columns in their order, and no other. */
    private static boolean hasOnlyItsColumns(Plan plan) {
        if (plan instanceof Plan.Join join) {
            return hasOnlyItsColumns(join.left())
                    && (join.kind() == Plan.JoinKind.SEMI
                            || join.kind() == Plan.JoinKind.ANTI
                            || hasOnlyItsColumns(join.right()));
        } else if (plan instanceof Plan.Scan scan
                && scan.relation() instanceof Materialized table
                && !scan.ordinals()
                        .equals(IntStream.range(0, table.fields().size())
                                .boxed()
                                .toList())) {
            return false;
        }
        // SQL has no table without columns, so such a plan is given one.
        return !plan.output().isEmpty();
    }
}
