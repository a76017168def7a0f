package dev.firn.sql.internal.function.semistructured;

import static dev.firn.sql.internal.function.semistructured.JsonOperands.object;
import static dev.firn.sql.internal.function.semistructured.JsonOperands.ofObject;
import static dev.firn.sql.spi.function.SqlFunction.scalar;

import dev.firn.api.ErrorCode;
import dev.firn.api.SqlType;
import dev.firn.sql.internal.json.JsonContainers;
import dev.firn.sql.internal.trino.TrinoJson;
import dev.firn.sql.spi.function.CallSite;
import dev.firn.sql.spi.function.DuckDbTemplates;
import dev.firn.sql.spi.function.Invocation;
import dev.firn.sql.spi.function.SqlFunction;
import dev.firn.sql.spi.json.Json;
import dev.firn.sql.spi.plan.Arguments;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Kernel;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.trino.TrinoTemplates;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Making and changing objects and maps. */
public final class ObjectFunctions {
    private static final Operation CONSTRUCT = Operation.java("OBJECT_CONSTRUCT", ObjectFunctions::construct)
            .takingNull()
            .withShortcut(ObjectFunctions::withConstantKeys)
            .onTrino(ObjectFunctions::constructOnTrino);

    public static final List<SqlFunction> ALL = List.of(
            scalar(
                    "OBJECT_CONSTRUCT([key, value, ...])",
                    "An object of the pairs whose key and value are not NULL; `*` gives every column. Also `{'k': v}`.",
                    c -> construct(c, value -> value)),
            scalar(
                    "OBJECT_CONSTRUCT_KEEP_NULL([key, value, ...])",
                    "As OBJECT_CONSTRUCT, but a NULL value becomes JSON null.",
                    c -> construct(c, value -> orNull(c, value))),
            scalar(
                    "ARRAYS_TO_OBJECT(keys, values)",
                    "An object of the keys and values at the same positions. A null key is left out.",
                    c -> c.java(
                            SqlType.OBJECT,
                            JsonOperands.ofArray(ObjectFunctions::pairUp),
                            JsonOperands.array(c, 0),
                            JsonOperands.array(c, 1))),
            scalar(
                            "OBJECT_INSERT(object, key, value [, update])",
                            "The object with one more member; a NULL key or value adds none. The key must be new unless"
                                    + " `update` is true.",
                            c -> insert(c, SqlType.OBJECT, c.text(1), JsonOperands.variant(c, 2)))
                    .onTrino(TrinoJson.object("concat(filter(" + TrinoJson.membersOf("#1")
                            + ", m -> NOT coalesce(#4 AND m[1] = #2, false)), ARRAY[ROW(#2, #3)])")),
            scalar(
                            "OBJECT_DELETE(object, key [, ...])",
                            "The object without these keys.",
                            c -> select(c, SqlType.OBJECT, false))
                    .onTrino(selectedOnTrino()),
            scalar(
                            "OBJECT_PICK(object, key [, ...])",
                            "The object with only these keys, which may come as one array.",
                            c -> select(c, SqlType.OBJECT, true))
                    .onTrino(selectedOnTrino()),
            scalar("OBJECT_KEYS(object)", "The top-level keys, in order.", ObjectFunctions::keys)
                    .onTrino("CASE WHEN " + TrinoJson.isObject("#1") + " THEN " + TrinoJson.array(TrinoJson.keys("#1"))
                            + " WHEN #1 <> 'null' THEN " + TrinoJson.failed("#1", SqlType.OBJECT) + " END"),
            scalar(
                    "MAP_KEYS(map)",
                    "The keys, as a typed array.",
                    c -> c.cast(keys(c), SqlType.list(map(c, 0).fields().get(0).type()))),
            scalar(
                    "MAP_SIZE(map)",
                    "The number of entries.",
                    c -> c.call("ARRAY_SIZE", c.call("MAP_KEYS", c.value(0)))),
            scalar(
                    "MAP_CONTAINS_KEY(key, map)",
                    "Whether the map has the key.",
                    c -> c.java(
                            SqlType.BOOLEAN,
                            a -> JsonContainers.member(a.text(0), a.text(1)).isPresent(),
                            c.value(1),
                            mapKey(c, c.value(0), map(c, 1)))),
            scalar(
                    "MAP_INSERT(map, key, value [, update])",
                    "The map with one more entry. The key must be new unless `update` is true.",
                    c -> c.cast(
                            insert(
                                    c,
                                    SqlType.OBJECT,
                                    mapKey(c, c.value(1), map(c, 0)),
                                    orNull(c, JsonOperands.variant(c, 2))),
                            map(c, 0))),
            scalar("MAP_DELETE(map, key [, ...])", "The map without these keys.", c -> select(c, map(c, 0), false))
                    .onTrino(selectedOnTrino()),
            scalar(
                            "MAP_PICK(map, key [, ...])",
                            "The map with only these keys, which may come as one array.",
                            c -> select(c, map(c, 0), true))
                    .onTrino(selectedOnTrino()),
            scalar(
                    "MAP_CAT(map, other)",
                    "The entries of both; for a key in both, the other's.",
                    c -> c.java(map(c, 0), ofObject(ObjectFunctions::cat), c.value(0), c.as(1, map(c, 0)))));

    private ObjectFunctions() {}

    private static Expr orNull(Invocation c, Expr variant) {
        Expr jsonNull = new Expr.Constant(JsonContainers.NULL, SqlType.VARIANT);
        return variant instanceof Expr.Constant constant
                ? (constant.value() == null ? jsonNull : variant)
                : c.call("COALESCE", variant, jsonNull);
    }

    private static Expr construct(Invocation c, UnaryOperator<Expr> stored) {
        c.refuse(c.count() % 2 != 0, "takes pairs of a key and a value");
        List<Expr> pairs = new ArrayList<>();
        for (int i = 0; i < c.count(); i += 2) {
            pairs.add(c.text(i));
            pairs.add(stored.apply(c.cast(c.value(i + 1), SqlType.VARIANT)));
        }
        return c.apply(CONSTRUCT, SqlType.OBJECT, pairs);
    }

    private static String construct(Arguments a) {
        SortedMap<String, String> members = JsonContainers.newMembers();
        for (int i = 0; i < a.count(); i += 2) {
            if (a.nullable(i) != null && a.nullable(i + 1) != null) {
                JsonContainers.add(members, a.text(i), a.text(i + 1));
            }
        }
        return JsonContainers.object(members);
    }

    /** Builds an object whose keys are distinct constants, and so can be sorted once and not for each row. */
    private static Expr withConstantKeys(Expr.Call call, Operation kernel) {
        SortedMap<String, Expr> members = new TreeMap<>(Json.KEY_ORDER);
        for (int i = 0; i < call.arguments().size(); i += 2) {
            if (call.arguments().get(i) instanceof Expr.Constant constant && constant.value() instanceof String key) {
                Expr value = call.arguments().get(i + 1);
                members.put(
                        key, DuckDbTemplates.sql(SqlType.VARCHAR, "#1 || #2", Exprs.of(Json.text(key) + ":"), value));
            }
        }
        return members.isEmpty() || members.size() * 2 < call.arguments().size()
                ? DuckDbTemplates.none(call, kernel)
                : DuckDbTemplates.sql(
                        call.type(),
                        "'{' || concat_ws(',', #*) || '}'",
                        members.values().toArray(Expr[]::new));
    }

    private static String constructOnTrino(Expr.Call call) {
        SortedMap<String, String> known = JsonContainers.newMembers();
        List<String> members = new ArrayList<>();
        for (int i = 0; i < call.arguments().size(); i += 2) {
            String value = "#" + (i + 2);
            TrinoTemplates.constant(call, i, String.class)
                    .ifPresent(key -> known.put(key, TrinoTemplates.text(Json.text(key) + ":") + " || " + value));
            members.add("ROW(#" + (i + 1) + ", " + value + ")");
        }
        return known.size() == members.size()
                ? "'{' || array_join(ARRAY[" + String.join(", ", known.values()) + "], ',') || '}'"
                : TrinoJson.object("ARRAY[" + String.join(", ", members) + "]");
    }

    /**
     * Translates a function that picks or deletes keys. The keys come as an array of strings, or of arrays of strings.
     */
    private static String selectedOnTrino() {
        String named = "transform(flatten(transform(" + TrinoJson.elements("#2") + ", k -> IF(" + TrinoJson.isArray("k")
                + ", " + TrinoJson.elements("k") + ", ARRAY[k]))), k -> IF(starts_with(k, '\"'), "
                + TrinoJson.unquoted("k") + ", IF(k <> 'null', k)))";
        return TrinoJson.object(TrinoTemplates.let(
                "l", named, "filter(" + TrinoJson.membersOf("#1") + ", m -> coalesce(contains(l, m[1]), false) = #3)"));
    }

    private static @Nullable String pairUp(List<String> keys, Arguments a) {
        if (JsonOperands.isAbsent(a, 1)) {
            return null;
        }
        List<String> values = JsonOperands.elements(a.text(1));
        if (keys.size() != values.size()) {
            throw ErrorCode.INVALID_ARGUMENT.error(
                    "The arrays of keys and values have unequal lengths: " + keys.size() + " and " + values.size());
        }
        SortedMap<String, String> members = JsonContainers.newMembers();
        for (int i = 0; i < keys.size(); i++) {
            if (keys.get(i).startsWith("\"")) {
                JsonContainers.add(members, JsonContainers.string(keys.get(i)), values.get(i));
            } else if (!keys.get(i).equals(JsonContainers.NULL)) {
                throw ErrorCode.INVALID_ARGUMENT.error("The key " + Json.display(keys.get(i)) + " is not a string");
            }
        }
        return JsonContainers.object(members);
    }

    private static Expr insert(Invocation c, SqlType type, Expr key, Expr value) {
        return JsonOperands.takingNull(
                c, type, ofObject(ObjectFunctions::insert), object(c, 0), key, value, c.or(3, Exprs.FALSE));
    }

    private static String insert(SortedMap<String, String> members, Arguments a) {
        if (a.nullable(1) != null) {
            if (a.nullable(3) != null && a.flag(3)) {
                members.remove(a.text(1));
            }
            if (a.nullable(2) != null) {
                JsonContainers.add(members, a.text(1), a.text(2));
            }
        }
        return JsonContainers.object(members);
    }

    private static Expr select(Invocation c, SqlType type, boolean keep) {
        List<Expr> keys = c.values().stream()
                .skip(1)
                .map(key -> key.type().isJson()
                        ? key
                        : type.isStructured() ? mapKey(c, key, type) : c.coerce(key, SqlType.VARCHAR))
                .toList();
        Kernel kernel = ofObject((members, a) -> {
            Set<String> named = new HashSet<>();
            for (String key : JsonContainers.elements(a.text(1))) {
                for (String each : JsonContainers.isArray(key) ? JsonContainers.elements(key) : List.of(key)) {
                    if (!each.equals(JsonContainers.NULL)) {
                        named.add(each.startsWith("\"") ? JsonContainers.string(each) : each);
                    }
                }
            }
            members.keySet().removeIf(key -> named.contains(key) != a.flag(2));
            return JsonContainers.object(members);
        });
        return c.java(type, kernel, object(c, 0), c.call("ARRAY_CONSTRUCT", keys), Exprs.of(keep));
    }

    private static Expr keys(Invocation c) {
        return c.java(SqlType.ARRAY, ofObject((members, a) -> Json.text(List.copyOf(members.keySet()))), object(c, 0));
    }

    private static SqlType map(Invocation c, int index) {
        if (c.type(index).kind() != SqlType.Kind.MAP) {
            throw c.mismatch().withRemedy("Argument " + (index + 1) + " must be a MAP.");
        }
        return c.type(index);
    }

    /** Returns the text under which a map of this type holds a key. */
    static Expr mapKey(CallSite site, Expr key, SqlType map) {
        SqlType type = map.fields().get(0).type();
        return type.kind() == SqlType.Kind.VARCHAR
                ? site.coerce(key, SqlType.VARCHAR)
                : site.cast(site.neutral().cast(site.coerce(key, type.widened()), SqlType.VARIANT), SqlType.VARCHAR);
    }

    private static String cat(SortedMap<String, String> members, Arguments a) {
        members.putAll(JsonContainers.members(a.text(1)));
        return JsonContainers.object(members);
    }
}
