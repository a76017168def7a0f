package dev.firn.sql.internal.function.semistructured;

import static dev.firn.sql.spi.function.SqlFunction.scalar;

import dev.firn.api.ErrorCode;
import dev.firn.api.SqlType;
import dev.firn.sql.internal.convert.PathShortcuts;
import dev.firn.sql.internal.json.JsonContainers;
import dev.firn.sql.internal.trino.TrinoJson;
import dev.firn.sql.spi.function.CallSite;
import dev.firn.sql.spi.function.Invocation;
import dev.firn.sql.spi.function.JsonExtraction;
import dev.firn.sql.spi.function.SqlFunction;
import dev.firn.sql.spi.json.Json;
import dev.firn.sql.spi.json.JsonPath;
import dev.firn.sql.spi.plan.Arguments;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.trino.TrinoTemplates;
import dev.firn.sql.spi.value.Numbers;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Functions that extract a member or an element from a semi-structured value. */
public final class PathFunctions {
    /** Follows a constant {@linkplain JsonPath#encoded path}. */
    private static final Operation FOLLOW = Operation.java(
                    JsonExtraction.OPERATION, a -> found(a.prepared(a.text(1), JsonPath.class, JsonPath::decode), a))
            .withShortcut((call, kernel) -> PathShortcuts.value(call))
            .onTrino(PathFunctions::followOnTrino);

    private static final Operation DYNAMIC = Operation.java("GET", PathFunctions::dynamic)
            .onTrino("CASE WHEN regexp_like(#2, '^\"|^[0-9]{1,9}$') THEN " + TrinoJson.at("#1", List.of("#2"))
                    + " WHEN regexp_like(#2, '^[-\\t0-9]') AND #1 IS NOT NULL THEN "
                    + TrinoTemplates.refuse("An index that is negative, huge or not whole") + " END");
    private static final Operation ELEMENT = Operation.java("ELEMENT", PathFunctions::element)
            .onTrino(TrinoTemplates.refusing("An element of a typed ARRAY"));

    public static final List<SqlFunction> ALL = List.of(
            scalar(
                    "GET(variant, step)",
                    "The member with this key, or the element at this index, from 0. Also `v[step]` and `v:key`.",
                    PathFunctions::get),
            scalar(
                            "GET_PATH(variant, path)",
                            "The value at a path such as `'a.b[0]'`.",
                            c -> path(c, document(c), c.text(1)))
                    .limitedOnTrino("with a constant path"),
            scalar(
                    "GET_IGNORE_CASE(object, key)",
                    "The member with this key in any case; an exact match comes first.",
                    c -> c.java(SqlType.VARIANT, PathFunctions::ignoringCase, document(c), c.text(1))),
            scalar(
                            "JSON_EXTRACT_PATH_TEXT(text, path)",
                            "Parses the text, follows the path, and gives the value as text.",
                            c -> c.cast(path(c, c.call("PARSE_JSON", c.text(0)), c.text(1)), SqlType.VARCHAR))
                    .limitedOnTrino("of strict JSON, with a constant path"));

    private PathFunctions() {}

    private static Expr document(Invocation c) {
        if (!c.type(0).isJson() && c.type(0).kind() != SqlType.Kind.NULL) {
            throw c.mismatch().withRemedy("Only a VARIANT, OBJECT or ARRAY has paths; PARSE_JSON makes one of text.");
        }
        return c.as(0, SqlType.VARIANT);
    }

    private static Expr get(Invocation c) {
        return member(c, document(c), c.value(1));
    }

    private static Expr member(CallSite site, Expr container, Expr written) {
        SqlType type = container.type();
        Expr step = typedStep(site, type, written);
        Expr member = step instanceof Expr.Constant constant
                        && constant.value() != null
                        && !step.type().isJson()
                ? follow(site, container, new JsonPath(List.of(step(constant.value()))))
                : site.apply(DYNAMIC, SqlType.VARIANT, container, site.cast(step, SqlType.VARIANT));
        return switch (type.kind()) {
            case LIST -> site.cast(site.apply(ELEMENT, SqlType.VARIANT, container, step), valueType(type));
            case MAP -> site.cast(member, valueType(type));
            case STRUCT -> site.cast(member, fieldType(site, type, step));
            default -> member;
        };
    }

    private static Expr typedStep(CallSite site, SqlType container, Expr step) {
        if (container.kind() == SqlType.Kind.MAP) {
            return ObjectFunctions.mapKey(site, step, container);
        } else if (container.kind() == SqlType.Kind.LIST || step.type().isNumeric()) {
            return site.coerce(step, SqlType.BIGINT);
        }
        return step.type().isJson() ? step : site.coerce(step, SqlType.VARCHAR);
    }

    /** Returns the type that a query sees for the elements of a typed array, or the values of a map. */
    static SqlType valueType(SqlType container) {
        return container.fields().get(container.fields().size() - 1).type().widened();
    }

    private static SqlType fieldType(CallSite site, SqlType struct, Expr step) {
        if (!(step instanceof Expr.Constant key)) {
            throw site.error(ErrorCode.INVALID_STATEMENT, "A field of " + struct + " must be named by a constant");
        }
        return struct.fields().stream()
                .filter(field -> field.name().equals(key.value()))
                .findFirst()
                .orElseThrow(() -> site.error(ErrorCode.COLUMN_NOT_FOUND, struct + " has no field " + key.value()))
                .type()
                .widened();
    }

    private static String element(Arguments a) {
        return JsonContainers.element(a.text(0), a.integer(1))
                .orElseThrow(() ->
                        ErrorCode.OUT_OF_RANGE.error("Index " + a.integer(1) + " is out of bounds for an array of "
                                + JsonContainers.elements(a.text(0)).size() + " elements"));
    }

    private static Object step(Object value) {
        return value instanceof String ? value : Numbers.exact(value);
    }

    private static @Nullable String dynamic(Arguments a) {
        Object step = Json.tree(a.text(1));
        return step instanceof String || step instanceof Number ? found(new JsonPath(List.of(step(step))), a) : null;
    }

    /** Follows a path that is given as text. */
    public static Expr path(CallSite site, Expr document, Expr path) {
        if (path instanceof Expr.Constant constant && constant.value() instanceof String text) {
            Expr value = document;
            for (Object step : JsonPath.parse(text).steps()) {
                value = member(
                        site,
                        value,
                        step instanceof BigDecimal index
                                ? Exprs.of((long) index.doubleValue())
                                : Exprs.of((String) step));
            }
            return value.type().isStructured() || !value.equals(document) ? value : site.cast(value, SqlType.VARIANT);
        }
        Operation operation = Operation.java("GET_PATH", a -> found(JsonPath.parse(a.text(1)), a));
        return site.apply(operation, SqlType.VARIANT, document, path);
    }

    private static Expr follow(CallSite site, Expr document, JsonPath path) {
        return site.apply(FOLLOW, SqlType.VARIANT, document, Exprs.of(path.encoded()));
    }

    private static String followOnTrino(Expr.Call call) {
        List<String> steps = JsonPath.decode(TrinoTemplates.required(call, 1, String.class)).steps().stream()
                .map(Json::text)
                .toList();
        if (!steps.stream().allMatch(step -> step.startsWith("\"") || step.matches("\\d{1,9}"))) {
            throw TrinoTemplates.refusal("An index that is negative, huge or not whole");
        }
        return TrinoJson.at("#1", steps.stream().map(TrinoTemplates::text).toList());
    }

    private static @Nullable String found(JsonPath path, Arguments a) {
        return JsonContainers.at(a.text(0), path).orElse(null);
    }

    private static @Nullable String ignoringCase(Arguments a) {
        if (!(Json.tree(a.text(0)) instanceof Map<?, ?> members)) {
            return null;
        }
        return Optional.<Object>ofNullable(members.get(a.text(1)))
                .or(() -> members.entrySet().stream()
                        .filter(member -> a.text(1).equalsIgnoreCase((String) member.getKey()))
                        .findFirst()
                        .map(Map.Entry::getValue))
                .map(Json::text)
                .orElse(null);
    }
}
