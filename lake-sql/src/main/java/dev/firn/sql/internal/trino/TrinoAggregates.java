package dev.firn.sql.internal.trino;

import dev.firn.api.SqlType;
import dev.firn.api.SqlType.Kind;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.trino.TrinoTemplates;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Trino's SQL for the aggregate and window primitives, which several functions are built from. */
public final class TrinoAggregates {
    private static final String SORTED = "array_sort(filter(array_agg{#1}, x -> x IS NOT NULL))";
    private static final String PAIRS = "count{#1 + #2}";

    private TrinoAggregates() {}

    public static Operation translated(Operation primitive) {
        String name = primitive.embedded();
        Operation.Translation translation = switch (name) {
            case "count",
                    "any_value",
                    "grouping",
                    "var_pop",
                    "var_samp",
                    "stddev_pop",
                    "stddev_samp",
                    "covar_pop",
                    "covar_samp",
                    "corr",
                    "regr_slope",
                    "regr_intercept",
                    "row_number",
                    "rank",
                    "dense_rank",
                    "percent_rank",
                    "cume_dist",
                    "ntile",
                    "first_value",
                    "last_value",
                    "nth_value" -> call -> name + "{#*}";
            case "sum" ->
                call -> call.type().kind() == Kind.DECIMAL
                                && TrinoTemplates.typeOf(call, 0).kind() != Kind.DECIMAL
                        ? "sum{CAST(#1 AS DECIMAL(19,0))}"
                        : "sum{#1}";
            case "min", "max" -> call -> extreme(call, name);
            case "arg_min", "arg_max", "arg_min_null", "arg_max_null" ->
                call -> name.substring(4, 7) + "_by{#1, " + ordered("#2", TrinoTemplates.typeOf(call, 1)) + "}";
            case "lag" -> call -> shifted(call, "lag", "lead");
            case "lead" -> call -> shifted(call, "lead", "lag");
            // A group of only NULLs gives empty text, which is also what every caller turns NULL into.
            case "string_agg" -> call -> "array_join(array_agg{#1}, #2)";
            case "mode" ->
                call -> TrinoTemplates.let(
                        "h",
                        "histogram{#1}",
                        "element_at(map_keys(map_filter(h, (k, n) -> n = array_max(map_values(h)))), 1)");
            case "quantile_disc" -> TrinoAggregates::discrete;
            case "quantile_cont" -> call -> continuous();
            default -> other(name);
        };
        return translation == null ? primitive : primitive.onTrino(translation);
    }

    private static Operation.@Nullable Translation other(String name) {
        return switch (name) {
            case "bit_AND", "bit_OR", "bit_XOR" ->
                call -> {
                    if (call.type().kind() == Kind.DECIMAL) {
                        throw TrinoTemplates.refusal("Function BIT" + name.substring(4) + "_AGG of a " + call.type());
                    }
                    return "bitwise_" + name.substring(4) + "_agg{#1}";
                };
            case "regr_count" -> call -> PAIRS;
            case "regr_avgx" -> call -> "avg{IF(#1 IS NOT NULL, #2)}";
            case "regr_avgy" -> call -> "avg{IF(#2 IS NOT NULL, #1)}";
            case "regr_sxx" -> call -> PAIRS + " * var_pop{IF(#1 IS NOT NULL, #2)}";
            case "regr_syy" -> call -> PAIRS + " * var_pop{IF(#2 IS NOT NULL, #1)}";
            case "regr_sxy" -> call -> PAIRS + " * covar_pop{#*}";
            default -> null;
        };
    }

    /** Translates MIN or MAX. Trino's max ignores NaN, and Trino does not order equal instants by their offsets. */
    private static String extreme(Expr.Call call, String name) {
        return switch (call.type().kind()) {
            case FLOAT32, DOUBLE -> name.equals("max") ? "IF(bool_or{is_nan(#1)}, nan(), max{#1})" : "min{#1}";
            case TIMESTAMP_TZ -> name + "_by{#1, IF(#1 IS NOT NULL, ROW(#1, CAST(#1 AS TIMESTAMP(6))))}";
            default -> name + "{#1}";
        };
    }

    private static String ordered(String key, SqlType type) {
        return type.kind() == Kind.DOUBLE
                ? "IF(%s IS NOT NULL, ROW(is_nan(%1$s), IF(is_nan(%1$s), 0e0, %1$s)))".formatted(key)
                : key;
    }

    /** Translates LAG or LEAD. Trino takes no offset that is negative or NULL. */
    private static String shifted(Expr.Call call, String name, String opposite) {
        if (call.arguments().size() == 1
                || TrinoTemplates.constant(call, 1, Long.class)
                        .filter(offset -> offset >= 0)
                        .isPresent()) {
            return name + "{#*}";
        }
        String arguments = "{#1, abs(coalesce(#2, 0)), #3}";
        return "CASE WHEN #2 >= 0 THEN " + name + arguments + " WHEN #2 < 0 THEN " + opposite + arguments + " END";
    }

    /** Translates a discrete percentile. A negative fraction counts from the top. */
    private static String discrete(Expr.Call call) {
        String sign = TrinoTemplates.required(call, 1, BigDecimal.class).signum() < 0 ? "-" : "";
        return TrinoTemplates.let(
                "a", SORTED, "element_at(a, " + sign + "greatest(1, CAST(ceil(cardinality(a) * abs(#2)) AS BIGINT)))");
    }

    private static String continuous() {
        String between =
                "IF(p = floor(p), a[CAST(p AS BIGINT) + 1], a[CAST(floor(p) AS BIGINT) + 1] * (1 - (p - floor(p))) + a[CAST(ceil(p) AS BIGINT) + 1] * (p - floor(p)))";
        return TrinoTemplates.let(
                "a",
                SORTED,
                "IF(cardinality(a) > 0, "
                        + TrinoTemplates.let("p", "(cardinality(a) - 1) * CAST(#2 AS DOUBLE)", between) + ")");
    }
}
