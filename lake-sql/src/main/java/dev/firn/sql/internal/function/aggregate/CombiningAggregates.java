package dev.firn.sql.internal.function.aggregate;

import static dev.firn.api.SqlType.BIGINT;
import static dev.firn.api.SqlType.BOOLEAN;
import static dev.firn.api.SqlType.VARCHAR;
import static dev.firn.sql.spi.function.SqlFunction.aggregate;

import dev.firn.api.SqlType;
import dev.firn.sql.internal.function.numeric.BitwiseFunctions;
import dev.firn.sql.internal.trino.TrinoJson;
import dev.firn.sql.spi.function.Invocation;
import dev.firn.sql.spi.function.SqlFunction;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.SortKey;
import dev.firn.sql.spi.trino.TrinoTemplates;
import java.util.List;

/** Aggregates that pick, join or combine the values of a group. */
public final class CombiningAggregates {
    private static final long MOST_PICKED = 1000;

    public static final List<SqlFunction> ALL = List.of(
            aggregate(
                            "LISTAGG(value [, separator])",
                            "The values that are not NULL, joined in the order of WITHIN GROUP; empty when there are none.",
                            CombiningAggregates::joined)
                    .limitedOnTrino("ordered DISTINCT only of text, dates and integers"),
            aggregate(
                    "MIN_BY(value, key [, n])",
                    "The value in the row with the smallest key, or an ARRAY of those in the first n rows.",
                    c -> by(c, false)),
            aggregate("MAX_BY(value, key [, n])", "As MIN_BY, for the largest key.", c -> by(c, true)),
            aggregate("MODE(value)", "A most frequent value.", c -> c.aggregate(c.type(0), "mode", c.value(0))),
            aggregate(
                    "APPROX_COUNT_DISTINCT/HLL(value [, ...])",
                    "The number of distinct values, which Firn counts exactly.",
                    c -> BasicAggregates.count(c, true)),
            aggregate(
                    "BOOLAND_AGG(condition)",
                    "Whether all that are not NULL are true.",
                    c -> c.aggregate(BOOLEAN, "min", c.as(0, BOOLEAN))),
            aggregate(
                    "BOOLOR_AGG(condition)",
                    "Whether any is true.",
                    c -> c.aggregate(BOOLEAN, "max", c.as(0, BOOLEAN))),
            aggregate(
                    "BOOLXOR_AGG(condition)",
                    "Whether exactly one is true.",
                    c -> c.call(
                            "=", c.aggregate(SqlType.NUMBER, "sum", c.cast(c.as(0, BOOLEAN), BIGINT)), Exprs.of(1))),
            bits("AND", "The bits set in all."),
            bits("OR", "The bits set in any."),
            bits("XOR", "The bits set in an odd number."));

    private CombiningAggregates() {}

    private static SqlFunction bits(String operator, String summary) {
        return aggregate("BIT%s_AGG/BIT_%1$s_AGG/BIT%1$sAGG(integer)".formatted(operator), summary, c -> {
            SqlType type = BitwiseFunctions.whole(c, 0).type();
            return c.aggregate(
                    type,
                    "bit_" + operator,
                    TrinoTemplates.translated(c.sql(type, "CAST(#1 AS HUGEINT)", BitwiseFunctions.whole(c, 0)), "#1"));
        });
    }

    private static Expr concatenation(Invocation c, Expr text, Expr separator, List<SortKey> order) {
        return c.aggregate(new Expr.Aggregate(
                Invocation.primitive("string_agg"),
                List.of(text, separator),
                c.distinct(),
                order,
                Exprs.TRUE,
                VARCHAR));
    }

    private static Expr joined(Invocation c) {
        Expr separator = Exprs.of(c.count() == 1 ? "" : c.constant(1, VARCHAR, String.class));
        List<SortKey> order = c.withinGroup().stream()
                .map(key -> key.withKey(c.sortable(key.key())))
                .toList();
        Expr text = c.distinct() && !order.isEmpty()
                ? distinctInOrder(c, separator, order.get(0))
                : concatenation(c, c.text(0), separator, order);
        return TrinoTemplates.translated(c.sql(VARCHAR, "coalesce(#1, '')", text), "coalesce(#1, '')");
    }

    /**
     * Binds LISTAGG(DISTINCT ...) WITHIN GROUP. DuckDB sorts distinct values only as text, so each carries its sort
     * key, and they are sorted afterwards.
     */
    private static Expr distinctInOrder(Invocation c, Expr separator, SortKey key) {
        c.refuse(
                c.withinGroup().size() > 1 || !c.withinGroup().get(0).key().equals(c.value(0)),
                "with DISTINCT can be ordered only by its own argument");
        Expr keyed = TrinoTemplates.translated(
                c.sql(VARCHAR, "hex(create_sort_key(#1, 'ASC NULLS LAST')) || ' ' || hex(#2)", key.key(), c.text(0)),
                call -> switch (TrinoTemplates.typeOf(call, 0).kind()) {
                            case VARCHAR, DATE -> "to_hex(to_utf8(#2))";
                            case INTEGER -> "to_hex(to_big_endian_64(bitwise_xor(#1, " + Long.MIN_VALUE + ")))";
                            default ->
                                throw TrinoTemplates.refusal(
                                        call, "with DISTINCT in the order of a " + TrinoTemplates.typeOf(call, 0));
                        }
                        + " || ' ' || to_hex(to_utf8(#2))");
        String sorted = (key.descending() ? "reverse" : "") + "(array_sort(split(IF(#1 <> '', #1), ',')))";
        return TrinoTemplates.translated(
                c.sql(
                        VARCHAR,
                        "array_to_string(list_transform(list_sort(string_split(#1, ','), '"
                                + (key.descending() ? "DESC" : "ASC")
                                + "'), lambda p: decode(unhex(split_part(p, ' ', 2)))), #2)",
                        concatenation(c, keyed, Exprs.of(","), List.of()),
                        separator),
                "array_join(transform(" + sorted + ", p -> from_utf8(from_hex(split_part(p, ' ', 2)))), #2)");
    }

    private static Expr by(Invocation c, boolean largest) {
        c.refuse(c.distinct(), "takes no DISTINCT");
        Expr key = c.sortable(c.value(1));
        if (c.count() == 2) {
            return c.aggregate(c.type(0), largest ? "arg_max_null" : "arg_min_null", c.value(0), key);
        }
        long count = c.constant(2, BIGINT, Long.class);
        c.refuse(count < 1 || count > MOST_PICKED, "returns 1 to " + MOST_PICKED + " values");
        // Canonical JSON holds no line break.
        Expr element = c.sql(
                VARCHAR,
                "CASE WHEN #2 IS NOT NULL THEN coalesce(#1, 'null') END",
                c.cast(c.value(0), SqlType.VARIANT),
                key);
        Expr picked = c.sql(
                SqlType.ARRAY,
                "'[' || coalesce(array_to_string(string_split(#1, chr(10))[1:#2], ','), '') || ']'",
                concatenation(
                        c,
                        TrinoTemplates.translated(element, "IF(#2 IS NOT NULL, coalesce(#1, 'null'))"),
                        Exprs.of("\n"),
                        List.of(new SortKey(key, largest, false))),
                Exprs.of(count));
        return TrinoTemplates.translated(picked, TrinoJson.array("slice(split(coalesce(#1, ''), chr(10)), 1, #2)"));
    }
}
