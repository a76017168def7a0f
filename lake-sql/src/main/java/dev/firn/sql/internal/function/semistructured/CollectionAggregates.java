package dev.firn.sql.internal.function.semistructured;

import static dev.firn.sql.spi.function.SqlFunction.aggregate;

import dev.firn.api.SqlType;
import dev.firn.sql.internal.json.JsonContainers;
import dev.firn.sql.internal.json.JsonOrder;
import dev.firn.sql.internal.trino.TrinoJson;
import dev.firn.sql.spi.function.DuckDbTemplates;
import dev.firn.sql.spi.function.Invocation;
import dev.firn.sql.spi.function.SqlFunction;
import dev.firn.sql.spi.plan.Arguments;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.plan.SortKey;
import dev.firn.sql.spi.trino.TrinoTemplates;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;

/** The aggregates that give an array or an object. DuckDB joins the values' texts, and a kernel does the rest. */
public final class CollectionAggregates {
    private static final Operation JOIN = Invocation.primitive("string_agg");

    public static final List<SqlFunction> ALL = List.of(
            aggregate(
                    "ARRAY_AGG/ARRAYAGG(value)",
                    "An array of the values that are not NULL, in the order of WITHIN GROUP; `[]` for none.",
                    CollectionAggregates::array),
            aggregate(
                            "ARRAY_UNIQUE_AGG(value)",
                            "An array of the distinct values that are not NULL.",
                            c -> c.call("ARRAY_DISTINCT", collect(c, JsonOperands.variant(c, 0), true, List.of())))
                    .limitedOnTrino(ArrayContents.NO_FLOAT),
            aggregate(
                    "ARRAY_UNION_AGG(array)",
                    "The arrays' elements, each as often as any one array has it.",
                    c -> c.java(
                            SqlType.ARRAY,
                            CollectionAggregates::union,
                            collect(c, JsonOperands.array(c, 0), true, List.of()))),
            aggregate(
                    "OBJECT_AGG(key, value)",
                    "An object of the pairs whose key and value are not NULL. A duplicate key is an error.",
                    CollectionAggregates::object));

    private CollectionAggregates() {}

    private static Expr collect(Invocation c, Expr text, boolean distinct, List<SortKey> order) {
        Expr joined = c.aggregate(
                new Expr.Aggregate(JOIN, List.of(text, Exprs.of(",")), distinct, order, Exprs.TRUE, SqlType.VARCHAR));
        return TrinoTemplates.translated(
                DuckDbTemplates.sql(SqlType.ARRAY, "concat('[', #1, ']')", joined), "'[' || coalesce(#1, '') || ']'");
    }

    private static Expr array(Invocation c) {
        List<SortKey> order = c.withinGroup();
        c.refuse(
                c.distinct() && !order.stream().allMatch(key -> key.key().equals(c.value(0))),
                "with DISTINCT can be ordered only by its argument");
        List<SortKey> sortable =
                order.stream().map(key -> key.withKey(c.sortable(key.key()))).toList();
        // DuckDB orders distinct values only by their text.
        Expr all = collect(c, JsonOperands.variant(c, 0), c.distinct() && order.isEmpty(), sortable);
        return c.distinct() ? c.call("ARRAY_DISTINCT", all) : all;
    }

    private static String union(Arguments a) {
        List<String> union = new ArrayList<>();
        Map<String, Integer> most = new HashMap<>();
        for (String array : JsonContainers.elements(a.text(0))) {
            Map<String, Integer> seen = new HashMap<>();
            for (String element :
                    array.equals(JsonContainers.NULL) ? List.<String>of() : JsonOperands.elements(array)) {
                String identity = JsonOrder.identity(element);
                if (seen.merge(identity, 1, Integer::sum) > most.getOrDefault(identity, 0)) {
                    most.merge(identity, 1, Integer::sum);
                    union.add(element);
                }
            }
        }
        return JsonContainers.array(union);
    }

    private static Expr object(Invocation c) {
        Expr pair = DuckDbTemplates.sql(
                SqlType.VARCHAR, "#1 || ',' || #2", c.cast(c.text(0), SqlType.VARIANT), JsonOperands.variant(c, 1));
        Expr object = c.java(
                SqlType.OBJECT,
                CollectionAggregates::members,
                collect(c, TrinoTemplates.translated(pair, "#1 || ',' || #2"), c.distinct(), List.of()));
        String members = "transform(" + TrinoJson.numbers("cardinality(l) / 2") + ", i -> ROW("
                + TrinoJson.unquoted("l[2 * i + 1]") + ", l[2 * i + 2]))";
        return TrinoTemplates.translated(
                object, TrinoJson.object(TrinoTemplates.let("l", TrinoJson.elements("#1"), members)));
    }

    private static String members(Arguments a) {
        List<String> parts = JsonContainers.elements(a.text(0));
        SortedMap<String, String> members = JsonContainers.newMembers();
        for (int i = 0; i < parts.size(); i += 2) {
            JsonContainers.add(members, JsonContainers.string(parts.get(i)), parts.get(i + 1));
        }
        return JsonContainers.object(members);
    }
}
