package dev.firn.sql.internal.function;

import dev.firn.sql.internal.plan.Operation;
import java.util.Set;

/** Trino's SQL for the aggregate and window primitives, which several functions are built from. */
final class TrinoAggregates {
    private static final Set<String> SAME = Set.of(
            "count",
            "any_value",
            "grouping",
            "row_number",
            "rank",
            "dense_rank",
            "percent_rank",
            "cume_dist",
            "ntile",
            "first_value",
            "last_value",
            "nth_value",
            "min",
            "max",
            "sum",
            "lag",
            "lead");

    private TrinoAggregates() {}

    static Operation translated(Operation primitive) {
        String name = primitive.embedded();
        return SAME.contains(name) ? primitive.onTrino(name + "{#*}") : primitive;
    }
}
