package dev.firn.sql.internal.function.semistructured;

import static dev.firn.sql.internal.function.semistructured.JsonOperands.array;
import static dev.firn.sql.internal.function.semistructured.JsonOperands.arrayType;
import static dev.firn.sql.internal.function.semistructured.JsonOperands.ofArray;
import static dev.firn.sql.spi.function.SqlFunction.scalar;

import dev.firn.api.ErrorCode;
import dev.firn.api.SqlType;
import dev.firn.sql.internal.function.string.SubstringFunctions;
import dev.firn.sql.internal.json.JsonContainers;
import dev.firn.sql.internal.trino.TrinoJson;
import dev.firn.sql.spi.function.DuckDbTemplates;
import dev.firn.sql.spi.function.Invocation;
import dev.firn.sql.spi.function.SqlFunction;
import dev.firn.sql.spi.json.Json;
import dev.firn.sql.spi.plan.Arguments;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.trino.TrinoTemplates;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.StringTokenizer;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Making arrays, and changing them by position. */
public final class ArrayBuilding {
    /** More elements than this cannot fit in a value. */
    private static final long MOST_ELEMENTS = SqlType.VARCHAR.precision() / 8;

    private static final Operation CONSTRUCT = Operation.java("ARRAY_CONSTRUCT", ArrayBuilding::construct)
            .takingNull()
            .withShortcut((call, kernel) -> call.arguments().isEmpty()
                    ? DuckDbTemplates.none(call, kernel)
                    : DuckDbTemplates.sql(
                            call.type(),
                            "('[' || concat_ws(',', #*) || ']')",
                            call.arguments().stream()
                                    .map(each -> DuckDbTemplates.sql(each.type(), "coalesce(#1, 'null')", each))
                                    .toArray(Expr[]::new)))
            .onTrino("'[' || array_join(ARRAY[#*], ',', 'null') || ']'");

    private static final String ELEMENTS = TrinoJson.elementsOf("#1");

    public static final List<SqlFunction> ALL = List.of(
            scalar(
                    "ARRAY_CONSTRUCT([value, ...])",
                    "An array of the values, with JSON null for NULL. Also `[a, b]`.",
                    c -> c.apply(CONSTRUCT, SqlType.ARRAY, variants(c))),
            scalar(
                            "ARRAY_CONSTRUCT_COMPACT([value, ...])",
                            "An array of the values that are not NULL.",
                            c -> JsonOperands.takingNull(
                                    c, SqlType.ARRAY, ArrayBuilding::constructCompact, variants(c)))
                    .onTrino(call -> TrinoJson.array("CAST(ARRAY[#*] AS ARRAY(VARCHAR))")),
            scalar(
                    "ARRAY_GENERATE_RANGE(from, to [, step])",
                    "The integers from `from` up or down to `to`, which is left out.",
                    c -> c.java(SqlType.ARRAY, ArrayBuilding::range, c.integer(0), c.integer(1), c.or(2, Exprs.of(1)))),
            scalar(
                            "ARRAY_APPEND(array, value)",
                            "The array with the value at its end.",
                            c -> adding(c, (elements, a) -> insert(elements, elements.size(), a), 1))
                    .onTrino(TrinoJson.array("concat(" + ELEMENTS + ", ARRAY[coalesce(#2, 'null')])")),
            scalar(
                            "ARRAY_PREPEND(array, value)",
                            "The array with the value at its start.",
                            c -> adding(c, (elements, a) -> insert(elements, 0, a), 1))
                    .onTrino(TrinoJson.array("concat(ARRAY[coalesce(#2, 'null')], " + ELEMENTS + ")")),
            scalar(
                    "ARRAY_INSERT(array, position, value)",
                    "The array with the value at a position, which counts from the end when negative. A gap is filled"
                            + " with nulls.",
                    c -> adding(
                            c, (elements, a) -> a.nullable(2) == null ? null : insert(elements, a.integer(2), a), 2)),
            scalar("ARRAY_CAT(array, other)", "The elements of one array, then of the other.", ArrayBuilding::cat)
                    .onTrino("IF(#1 <> 'null' AND #2 <> 'null', "
                            + TrinoJson.array("concat(" + ELEMENTS + ", " + TrinoJson.elementsOf("#2") + ")") + ")"),
            scalar(
                            "ARRAY_SLICE(array, from, to)",
                            "The elements from position `from` to before `to`. Negative positions count from the end.",
                            c -> c.java(
                                    arrayType(c),
                                    ofArray(ArrayBuilding::slice),
                                    array(c, 0),
                                    c.integer(1),
                                    c.integer(2)))
                    .onTrino(TrinoJson.array(TrinoTemplates.let(
                            "l",
                            ELEMENTS,
                            "slice(l, %s + 1, greatest(%s - %1$s, 0))"
                                    .formatted(clampOnTrino("#2"), clampOnTrino("#3"))))),
            scalar(
                    "ARRAY_REMOVE_AT(array, position)",
                    "The array without the element at a position, which counts from the end when negative.",
                    c -> c.java(arrayType(c), ofArray(ArrayBuilding::removeAt), array(c, 0), c.integer(1))),
            scalar(
                            "ARRAY_REVERSE(array)",
                            "The elements in the opposite order.",
                            c -> c.java(arrayType(c), ofArray(ArrayBuilding::reverse), array(c, 0)))
                    .onTrino(TrinoJson.array("reverse(" + ELEMENTS + ")")),
            scalar(
                            "ARRAY_FLATTEN(arrays)",
                            "The elements of an array of arrays, as one array; NULL if one of them is null.",
                            c -> c.java(SqlType.ARRAY, ofArray((arrays, a) -> concatenate(arrays)), array(c, 0)))
                    .onTrino(TrinoJson.array(TrinoTemplates.let(
                            "l",
                            ELEMENTS,
                            "IF(NOT contains(l, 'null'), flatten(transform(l, x -> " + TrinoJson.elementsOf("x")
                                    + ")))"))),
            scalar(
                    "ARRAYS_ZIP(array [, ...])",
                    "For each position, an object of the arrays' elements there, with the keys `$1`, `$2` and so on.",
                    c -> c.java(
                            SqlType.ARRAY,
                            ArrayBuilding::zip,
                            IntStream.range(0, c.count())
                                    .mapToObj(i -> array(c, i))
                                    .toArray(Expr[]::new))),
            scalar(
                            "SPLIT(text, separator)",
                            "The parts of the text, empty ones included. An empty separator does not split.",
                            c -> c.java(
                                    SqlType.ARRAY,
                                    ArrayBuilding::split,
                                    DuckDbTemplates.when("#2 <> ''", "CAST(to_json(string_split(#1, #2)) AS VARCHAR)"),
                                    c.text(0),
                                    c.text(1)))
                    .onTrino(stringsOnTrino("IF(#2 = '', IF(#1 IS NOT NULL, ARRAY[#1]), split(#1, #2))")),
            scalar(
                            "STRTOK_TO_ARRAY(text [, separators])",
                            "The parts of the text that are not empty. Each character is a separator; the default is a space.",
                            c -> c.java(SqlType.ARRAY, ArrayBuilding::tokens, c.text(0), c.or(1, Exprs.of(" "))))
                    .onTrino(stringsOnTrino(SubstringFunctions.tokensOnTrino())));

    private ArrayBuilding() {}

    private static Expr[] variants(Invocation c) {
        return IntStream.range(0, c.count())
                .mapToObj(i -> JsonOperands.variant(c, i))
                .toArray(Expr[]::new);
    }

    private static String construct(Arguments a) {
        return JsonContainers.array(IntStream.range(0, a.count())
                .mapToObj(i -> JsonOperands.orNull(a, i))
                .toList());
    }

    private static String constructCompact(Arguments a) {
        return JsonContainers.array(IntStream.range(0, a.count())
                .filter(i -> a.nullable(i) != null)
                .mapToObj(a::text)
                .toList());
    }

    private static String range(Arguments a) {
        long step = a.integer(2);
        if (step == 0) {
            throw ErrorCode.INVALID_ARGUMENT.error("The step of ARRAY_GENERATE_RANGE cannot be 0");
        }
        long count = -Math.floorDiv(Math.subtractExact(a.integer(0), a.integer(1)), step);
        return JsonContainers.array(LongStream.range(0, size(count))
                .mapToObj(i -> Long.toString(a.integer(0) + i * step))
                .toList());
    }

    private static int size(long count) {
        if (count > MOST_ELEMENTS) {
            throw ErrorCode.OUT_OF_RANGE.error("An array of " + count + " elements is too large");
        }
        return (int) Math.max(count, 0);
    }

    /** Binds a function that adds an element. Its kernel gets the array, the value, and any position. */
    private static Expr adding(Invocation c, BiFunction<List<String>, Arguments, @Nullable Object> body, int value) {
        Expr position = value == 2 ? c.integer(1) : Exprs.of(0);
        return JsonOperands.takingNull(
                c, arrayType(c), ofArray(body), array(c, 0), JsonOperands.element(c, value, c.type(0)), position);
    }

    private static String insert(List<String> elements, long position, Arguments a) {
        long at = position < 0 ? position + elements.size() : position;
        elements.addAll(Collections.nCopies(size(at - elements.size()), JsonContainers.NULL));
        elements.addAll(0, Collections.nCopies(size(Math.negateExact(at)), JsonContainers.NULL));
        elements.add(size(at), JsonOperands.orNull(a, 1));
        return JsonContainers.array(elements);
    }

    private static Expr cat(Invocation c) {
        SqlType type = c.type(0).equals(c.type(1)) ? arrayType(c) : SqlType.ARRAY;
        return c.java(type, a -> concatenate(List.of(a.text(0), a.text(1))), array(c, 0), array(c, 1));
    }

    private static @Nullable String concatenate(List<String> arrays) {
        return arrays.contains(JsonContainers.NULL)
                ? null
                : JsonContainers.array(arrays.stream()
                        .flatMap(each -> JsonOperands.elements(each).stream())
                        .toList());
    }

    private static String slice(List<String> elements, Arguments a) {
        int from = clamp(a.integer(1), elements.size());
        return JsonContainers.array(elements.subList(from, Math.max(from, clamp(a.integer(2), elements.size()))));
    }

    private static int clamp(long position, int size) {
        return (int) (position < 0 ? Math.max(position + size, 0) : Math.min(position, size));
    }

    private static String clampOnTrino(String position) {
        return "IF(%s < 0, greatest(%1$s + cardinality(l), 0), least(%1$s, cardinality(l)))".formatted(position);
    }

    private static String stringsOnTrino(String list) {
        return TrinoJson.array("transform(" + list + ", x -> " + TrinoJson.quoted("x") + ")");
    }

    private static String removeAt(List<String> elements, Arguments a) {
        long at = a.integer(1) < 0 ? a.integer(1) + elements.size() : a.integer(1);
        if (at >= 0 && at < elements.size()) {
            elements.remove((int) at);
        }
        return JsonContainers.array(elements);
    }

    private static String reverse(List<String> elements, Arguments a) {
        Collections.reverse(elements);
        return JsonContainers.array(elements);
    }

    private static @Nullable String zip(Arguments a) {
        if (IntStream.range(0, a.count()).anyMatch(i -> JsonOperands.isAbsent(a, i))) {
            return null;
        }
        List<List<String>> arrays = IntStream.range(0, a.count())
                .mapToObj(i -> JsonOperands.elements(a.text(i)))
                .toList();
        int longest = arrays.stream().mapToInt(List::size).reduce(0, Math::max);
        if (longest == 0) {
            // As in Snowflake.
            return "[{}]";
        }
        List<String> objects = new ArrayList<>();
        for (int at = 0; at < longest; at++) {
            SortedMap<String, String> members = JsonContainers.newMembers();
            for (List<String> array : arrays) {
                members.put("$" + (members.size() + 1), at < array.size() ? array.get(at) : JsonContainers.NULL);
            }
            objects.add(JsonContainers.object(members));
        }
        return JsonContainers.array(objects);
    }

    private static String split(Arguments a) {
        return Json.text(
                a.text(1).isEmpty() ? List.of(a.text(0)) : List.of(a.text(0).split(Pattern.quote(a.text(1)), -1)));
    }

    private static String tokens(Arguments a) {
        return Json.text(Collections.list(new StringTokenizer(a.text(0), a.text(1))));
    }
}
