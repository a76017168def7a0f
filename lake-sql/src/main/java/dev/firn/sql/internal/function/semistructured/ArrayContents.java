package dev.firn.sql.internal.function.semistructured;

import static dev.firn.sql.internal.function.semistructured.JsonOperands.array;
import static dev.firn.sql.internal.function.semistructured.JsonOperands.arrayType;
import static dev.firn.sql.internal.function.semistructured.JsonOperands.ofArray;
import static dev.firn.sql.spi.function.SqlFunction.scalar;

import dev.firn.api.SqlType;
import dev.firn.sql.internal.json.JsonContainers;
import dev.firn.sql.internal.json.JsonOrder;
import dev.firn.sql.internal.trino.TrinoCasts;
import dev.firn.sql.internal.trino.TrinoJson;
import dev.firn.sql.spi.function.DuckDbTemplates;
import dev.firn.sql.spi.function.Invocation;
import dev.firn.sql.spi.function.SqlFunction;
import dev.firn.sql.spi.json.Json;
import dev.firn.sql.spi.plan.Arguments;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Kernel;
import dev.firn.sql.spi.trino.TrinoTemplates;
import dev.firn.sql.spi.value.ValueConverter;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Searching, comparing and ordering the elements of arrays. */
public final class ArrayContents {
    /** The reference's note for the functions that compare elements, which have limits on Trino. */
    static final String NO_FLOAT = "without FLOAT elements";

    private static final String SCALARS = "of scalars other than FLOAT";
    private static final String IDENTITIES = TrinoJson.elementsOf(TrinoJson.identity("#1"));
    private static final String POSITION = "IF(" + TrinoJson.isArray("#2") + ", array_position("
            + TrinoJson.elements(TrinoJson.identity("#2")) + ", coalesce(" + TrinoJson.identity("#1") + ", 'null')))";

    public static final List<SqlFunction> ALL = List.of(
            scalar(
                            "ARRAY_SIZE(array)",
                            "The number of elements; NULL for a VARIANT or OBJECT that is no array.",
                            c -> c.java(
                                    SqlType.integer(9),
                                    a -> JsonContainers.isArray(a.text(0))
                                            ? (Object) (long) JsonContainers.elements(a.text(0))
                                                    .size()
                                            : null,
                                    DuckDbTemplates.always(
                                            "CASE WHEN starts_with(#1, '[') THEN CAST(json_array_length(#1) AS BIGINT) END"),
                                    c.type(0).kind() == SqlType.Kind.OBJECT ? c.value(0) : array(c, 0)))
                    .onTrino("IF(" + TrinoJson.isArray("#1") + ", cardinality(" + TrinoJson.elements("#1") + "))"),
            scalar(
                            "ARRAY_CONTAINS(value, array)",
                            "Whether an element equals the value. Text needs `::VARIANT`. NULL is found as a null element, and"
                                    + " otherwise gives NULL.",
                            c -> search(c, SqlType.BOOLEAN, ArrayContents::contains))
                    .onTrino(TrinoTemplates.let("p", POSITION, "IF(p > 0 OR #1 IS NOT NULL, p > 0)"))
                    .limitedOnTrino(NO_FLOAT),
            scalar(
                            "ARRAY_POSITION(value, array)",
                            "The position, from 0, of the first element that equals the value; NULL if there is none.",
                            c -> search(c, SqlType.integer(9), ArrayContents::position))
                    .onTrino(TrinoTemplates.let("p", POSITION, "IF(p > 0, p - 1)"))
                    .limitedOnTrino(NO_FLOAT),
            scalar(
                            "ARRAY_REMOVE(array, value)",
                            "The array without the elements that equal the value.",
                            c -> c.java(
                                    arrayType(c),
                                    ofArray((all, a) -> without(all, a.text(1))),
                                    array(c, 0),
                                    JsonOperands.element(c, 1, c.type(0))))
                    .onTrino("IF(#2 IS NOT NULL, "
                            + TrinoJson.array("array_remove(" + IDENTITIES + ", " + TrinoJson.identity("#2") + ")")
                            + ")")
                    .limitedOnTrino(NO_FLOAT),
            scalar(
                            "ARRAY_COMPACT(array)",
                            "The array without its nulls.",
                            c -> c.java(
                                    arrayType(c), ofArray((all, a) -> without(all, JsonContainers.NULL)), array(c, 0)))
                    .onTrino(TrinoJson.array("array_remove(" + TrinoJson.elementsOf("#1") + ", 'null')")),
            scalar(
                            "ARRAY_DISTINCT(array)",
                            "The first of each set of equal elements.",
                            c -> c.java(arrayType(c), ofArray(ArrayContents::distinct), array(c, 0)))
                    .onTrino(TrinoJson.array("array_distinct(" + IDENTITIES + ")"))
                    .limitedOnTrino(NO_FLOAT),
            scalar(
                    "ARRAY_INTERSECTION(array, other)",
                    "The elements that both have, as often as both have them.",
                    c -> pair(c, arrayType(c), (left, right) -> JsonContainers.array(matched(left, right, true)))),
            scalar(
                    "ARRAY_EXCEPT(array, other)",
                    "The array less one equal element for each element of the other.",
                    c -> pair(c, arrayType(c), (left, right) -> JsonContainers.array(matched(left, right, false)))),
            scalar(
                            "ARRAYS_OVERLAP(array, other)",
                            "Whether they have an element in common.",
                            c -> pair(
                                    c,
                                    SqlType.BOOLEAN,
                                    (left, right) -> !matched(left, right, true).isEmpty()))
                    .onTrino("IF(#1 <> 'null' AND #2 <> 'null', arrays_overlap(" + IDENTITIES + ", "
                            + TrinoJson.elementsOf(TrinoJson.identity("#2")) + "))")
                    .limitedOnTrino(NO_FLOAT),
            scalar(
                            "ARRAY_SORT(array [, ascending [, nulls_first]])",
                            "The elements in order. Nulls go last when ascending and first when descending, unless told.",
                            c -> c.java(
                                    arrayType(c),
                                    ofArray(ArrayContents::sort),
                                    array(c, 0),
                                    c.or(1, Exprs.TRUE),
                                    c.or(2, c.count() > 1 ? new Expr.Not(c.as(1, SqlType.BOOLEAN)) : Exprs.FALSE)))
                    .onTrino(sortOnTrino())
                    .limitedOnTrino(SCALARS),
            scalar(
                            "ARRAY_MIN(array)",
                            "The smallest element that is not null.",
                            c -> extreme(c, Comparator.naturalOrder()))
                    .onTrino("element_at(" + sortedOnTrino(TrinoJson.elementsOf("#1")) + ", 1)")
                    .limitedOnTrino(SCALARS),
            scalar(
                            "ARRAY_MAX(array)",
                            "The largest element that is not null.",
                            c -> extreme(c, Comparator.reverseOrder()))
                    .onTrino("element_at(" + sortedOnTrino(TrinoJson.elementsOf("#1")) + ", -1)")
                    .limitedOnTrino(SCALARS),
            scalar(
                            "ARRAY_TO_STRING(array, separator)",
                            "The elements as text, joined. A null is empty, and a nested value is JSON.",
                            c -> c.java(SqlType.VARCHAR, ofArray(ArrayContents::join), array(c, 0), c.text(1)))
                    .onTrino("array_join(transform(" + TrinoJson.elementsOf("#1") + ", x -> coalesce("
                            + TrinoCasts.text("x") + ", '')), #2)"));

    /** An element, with the key that orders it. */
    private record Ranked(String key, String element) implements Comparable<Ranked> {
        static Stream<Ranked> withoutNulls(List<String> elements) {
            return elements.stream()
                    .filter(element -> !element.equals(JsonContainers.NULL))
                    .map(element -> new Ranked(JsonOrder.key(element), element));
        }

        @Override
        public int compareTo(Ranked other) {
            return Json.KEY_ORDER.compare(key, other.key);
        }
    }

    private ArrayContents() {}

    private static Expr search(Invocation c, SqlType type, BiFunction<Integer, Arguments, @Nullable Object> answer) {
        Expr value = c.type(1).isStructured() ? JsonOperands.element(c, 0, c.type(1)) : c.as(0, SqlType.VARIANT);
        Kernel kernel = a -> {
            if (a.nullable(1) == null || !JsonContainers.isArray(a.text(1))) {
                return null;
            }
            List<String> identities = JsonContainers.elements(JsonOrder.identity(a.text(1)));
            return answer.apply(identities.indexOf(JsonOrder.identity(JsonOperands.orNull(a, 0))), a);
        };
        return JsonOperands.takingNull(c, type, kernel, value, array(c, 1));
    }

    private static @Nullable Object contains(int position, Arguments a) {
        return position < 0 && a.nullable(0) == null ? null : (Object) (position >= 0);
    }

    private static @Nullable Object position(int position, Arguments a) {
        return position < 0 ? null : (Object) (long) position;
    }

    private static String without(List<String> elements, String value) {
        String unwanted = JsonOrder.identity(value);
        elements.removeIf(element -> JsonOrder.identity(element).equals(unwanted));
        return JsonContainers.array(elements);
    }

    private static String distinct(List<String> elements, Arguments a) {
        Map<String, String> firsts = new LinkedHashMap<>();
        elements.forEach(element -> firsts.putIfAbsent(JsonOrder.identity(element), element));
        return JsonContainers.array(firsts.values());
    }

    private static Expr pair(Invocation c, SqlType type, BiFunction<List<String>, List<String>, Object> body) {
        Kernel kernel = ofArray(
                (left, a) -> JsonOperands.isAbsent(a, 1) ? null : body.apply(left, JsonOperands.elements(a.text(1))));
        return c.java(type, kernel, array(c, 0), array(c, 1));
    }

    /** Pairs equal elements off, and returns those on the left that found a partner, or those that did not. */
    private static List<String> matched(List<String> left, List<String> right, boolean found) {
        Map<String, Integer> unpaired = new HashMap<>();
        right.forEach(element -> unpaired.merge(JsonOrder.identity(element), 1, Integer::sum));
        List<String> chosen = new ArrayList<>();
        for (String element : left) {
            if ((unpaired.merge(JsonOrder.identity(element), -1, Integer::sum) >= 0) == found) {
                chosen.add(element);
            }
        }
        return chosen;
    }

    private static String sort(List<String> elements, Arguments a) {
        List<String> sorted = Ranked.withoutNulls(elements)
                .sorted(a.flag(1) ? Comparator.naturalOrder() : Comparator.reverseOrder())
                .map(Ranked::element)
                .collect(Collectors.toCollection(ArrayList::new));
        sorted.addAll(
                a.flag(2) ? 0 : sorted.size(),
                Collections.nCopies(elements.size() - sorted.size(), JsonContainers.NULL));
        return JsonContainers.array(sorted);
    }

    private static Expr extreme(Invocation c, Comparator<Ranked> order) {
        Kernel first = ofArray((elements, a) ->
                Ranked.withoutNulls(elements).min(order).map(Ranked::element).orElse(null));
        Expr element = c.java(SqlType.VARIANT, first, array(c, 0));
        return c.type(0).isStructured()
                ? c.cast(element, c.type(0).fields().get(0).type().widened())
                : element;
    }

    /** Returns Trino's list of the elements of a list that are not null, in ascending order. */
    private static String sortedOnTrino(String list) {
        return "transform(array_sort(transform(array_remove(" + list + ", 'null'), x -> ROW(" + TrinoJson.order("x")
                + ", x))), x -> x[2])";
    }

    private static String sortOnTrino() {
        String sorted = TrinoTemplates.let("s", sortedOnTrino("l"), "IF(#2, s, reverse(s))");
        String nulls = "filter(l, x -> x = 'null')";
        String all = "concat(IF(#3, %s, ARRAY[]), %s, IF(#3, ARRAY[], %1$s))".formatted(nulls, sorted);
        return "IF(#2 IS NOT NULL AND #3 IS NOT NULL, "
                + TrinoJson.array(TrinoTemplates.let("l", TrinoJson.elementsOf("#1"), all)) + ")";
    }

    private static String join(List<String> elements, Arguments a) {
        return elements.stream()
                .map(element -> ValueConverter.fromTree(Json.tree(element), SqlType.VARCHAR, ZoneOffset.UTC))
                .map(text -> Objects.toString(text, ""))
                .collect(Collectors.joining(a.text(1)));
    }
}
