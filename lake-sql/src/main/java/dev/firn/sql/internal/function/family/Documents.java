package dev.firn.sql.internal.function.family;

import static dev.firn.sql.internal.function.SqlFunction.scalar;

import dev.firn.api.ErrorCode;
import dev.firn.api.SqlType;
import dev.firn.sql.internal.convert.Casts;
import dev.firn.sql.internal.function.Embedded;
import dev.firn.sql.internal.function.Invocation;
import dev.firn.sql.internal.function.SqlFunction;
import dev.firn.sql.internal.json.Json;
import dev.firn.sql.internal.plan.Arguments;
import dev.firn.sql.internal.plan.Expr;
import dev.firn.sql.internal.plan.Exprs;
import dev.firn.sql.internal.plan.Operation;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Parsing and building semi-structured values. */
public final class Documents {
    private static final Operation OBJECT =
            Operation.java("OBJECT_CONSTRUCT", Documents::object).takingNull();
    private static final Operation ARRAY = Operation.java("ARRAY_CONSTRUCT", Documents::array)
            .takingNull()
            .withShortcut((call, kernel) -> Embedded.sql(
                    call.type(),
                    "('[' || concat_ws(',', #*) || ']')",
                    call.arguments().stream()
                            .map(each -> Embedded.sql(each.type(), "coalesce(#1, 'null')", each))
                            .toArray(Expr[]::new)));

    public static final List<SqlFunction> ALL = List.of(
            scalar(
                    "PARSE_JSON(text [, duplicates])",
                    "Parses a document; blank text gives NULL. A duplicate key is an error unless `duplicates` is 'd'.",
                    c -> c.java(SqlType.VARIANT, Documents::parse, c.text(0), c.or(1, Exprs.of("s")))),
            scalar(
                    "TRY_PARSE_JSON(text [, duplicates])",
                    "As PARSE_JSON, but NULL on failure.",
                    c -> c.java(SqlType.VARIANT, Casts.lenient(Documents::parse), c.text(0), c.or(1, Exprs.of("s")))),
            scalar(
                    "OBJECT_CONSTRUCT([key, value, ...])",
                    "An object of the pairs whose key and value are not NULL; `*` gives every column. Also `{'k': v}`.",
                    c -> c.apply(OBJECT, SqlType.OBJECT, pairs(c))),
            scalar(
                    "ARRAY_CONSTRUCT([value, ...])",
                    "An array of the values, with JSON null for NULL. Also `[a, b]`.",
                    c -> c.apply(
                            ARRAY,
                            SqlType.ARRAY,
                            c.values().stream()
                                    .map(value -> c.cast(value, SqlType.VARIANT))
                                    .toList())));

    private Documents() {}

    private static @Nullable String parse(Arguments a) {
        return Json.parse(a.text(0), a.text(1).endsWith("d")).map(Json::text).orElse(null);
    }

    private static List<Expr> pairs(Invocation c) {
        c.refuse(c.count() % 2 != 0, "takes pairs of a key and a value");
        List<Expr> pairs = new ArrayList<>();
        for (int i = 0; i < c.count(); i += 2) {
            pairs.add(c.text(i));
            pairs.add(c.cast(c.value(i + 1), SqlType.VARIANT));
        }
        return pairs;
    }

    private static String object(Arguments a) {
        SortedMap<String, Object> members = Json.newObject();
        for (int i = 0; i < a.count(); i += 2) {
            if (a.nullable(i) != null && a.nullable(i + 1) != null && members.put(a.text(i), a.text(i + 1)) != null) {
                throw ErrorCode.INVALID_ARGUMENT.error("Duplicate field key '" + a.text(i) + "'");
            }
        }
        return members.entrySet().stream()
                .map(member -> Json.text(member.getKey()) + ":" + member.getValue())
                .collect(Collectors.joining(",", "{", "}"));
    }

    private static String array(Arguments a) {
        List<String> elements = new ArrayList<>();
        for (int i = 0; i < a.count(); i++) {
            elements.add(String.valueOf(a.nullable(i)));
        }
        return "[" + String.join(",", elements) + "]";
    }
}
