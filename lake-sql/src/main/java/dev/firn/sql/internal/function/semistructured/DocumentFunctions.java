package dev.firn.sql.internal.function.semistructured;

import static dev.firn.sql.spi.function.SqlFunction.scalar;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.SqlType;
import dev.firn.sql.internal.convert.Casts;
import dev.firn.sql.internal.json.JsonContainers;
import dev.firn.sql.internal.json.XmlWriter;
import dev.firn.sql.internal.trino.TrinoJson;
import dev.firn.sql.spi.function.DuckDbTemplates;
import dev.firn.sql.spi.function.Invocation;
import dev.firn.sql.spi.function.SqlFunction;
import dev.firn.sql.spi.json.Json;
import dev.firn.sql.spi.json.Xml;
import dev.firn.sql.spi.plan.Arguments;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Kernel;
import dev.firn.sql.spi.trino.TrinoTemplates;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Functions that parse text into semi-structured values, and write those as text. */
public final class DocumentFunctions {
    private static final Pattern URL = Pattern.compile(
            "(?<scheme>[A-Za-z][A-Za-z0-9+.-]*):(?://(?<host>[^/?#]*?)(?::(?<port>\\d+))?(?:/|(?=[?#]|$)))?"
                    + "(?<path>[^?#]*)(?:\\?(?<query>[^#]*))?(?:#(?<fragment>.*))?",
            Pattern.DOTALL);

    public static final List<SqlFunction> ALL = List.of(
            scalar(
                            "PARSE_JSON(text [, duplicates])",
                            "Parses a document; blank text gives NULL. A duplicate key is an error unless `duplicates` is 'd'.",
                            c -> parseJson(c, DocumentFunctions::json))
                    .onTrino(call -> parsedOnTrino(
                            call,
                            problem -> TrinoTemplates.fail(
                                    ErrorCode.MALFORMED_DATA, TrinoTemplates.text("Error parsing JSON: " + problem))))
                    .limitedOnTrino("of strict JSON"),
            scalar(
                            "TRY_PARSE_JSON(text [, duplicates])",
                            "As PARSE_JSON, but NULL on failure.",
                            c -> parseJson(c, Casts.lenient(DocumentFunctions::json)))
                    .onTrino(call -> parsedOnTrino(call, problem -> "NULL"))
                    .limitedOnTrino("of strict JSON"),
            scalar(
                    "CHECK_JSON(text)",
                    "NULL for a valid document, and otherwise what is wrong with it.",
                    c -> c.java(SqlType.VARCHAR, complaint(DocumentFunctions::json), c.text(0), Exprs.FALSE)),
            scalar(
                            "TO_JSON(variant)",
                            "The value as compact JSON with sorted keys.",
                            c -> c.java(
                                    SqlType.VARCHAR,
                                    a -> Json.display(a.text(0)),
                                    DuckDbTemplates.always("replace(#1, chr(" + (int) Json.MARK + "), '')"),
                                    JsonOperands.variant(c, 0)))
                    .onTrino(TrinoJson.display("#1")),
            scalar(
                    "TO_VARIANT(value)",
                    "The value as a VARIANT. Text is not parsed.",
                    c -> c.cast(c.value(0), SqlType.VARIANT)),
            scalar(
                    "TO_ARRAY(value)",
                    "An array as it is, NULL for either null, and anything else as an array of one.",
                    c -> c.cast(c.value(0), SqlType.ARRAY)),
            scalar("TO_OBJECT(variant)", "The object that a VARIANT holds.", c -> c.cast(c.value(0), SqlType.OBJECT)),
            scalar(
                    "PARSE_XML(text [, disable_auto_convert])",
                    "Parses XML into objects: `\"@\"` is an element's tag, `\"@name\"` an attribute and `\"$\"` its content.",
                    c -> c.java(SqlType.OBJECT, DocumentFunctions::xml, c.text(0), c.or(1, Exprs.FALSE))),
            scalar(
                    "CHECK_XML(text [, disable_auto_convert])",
                    "NULL for a valid document, and otherwise what is wrong with it.",
                    c -> c.java(SqlType.VARCHAR, complaint(DocumentFunctions::xml), c.text(0), c.or(1, Exprs.FALSE))),
            scalar(
                    "XMLGET(element, tag [, n])",
                    "The n-th child element with this tag, from 0.",
                    c -> c.java(
                            SqlType.OBJECT,
                            DocumentFunctions::child,
                            JsonOperands.object(c, 0),
                            c.text(1),
                            c.or(2, Exprs.of(0)))),
            scalar(
                    "TO_XML(variant)",
                    "The value as XML text.",
                    c -> c.java(SqlType.VARCHAR, a -> XmlWriter.of(Json.tree(a.text(0))), JsonOperands.variant(c, 0))),
            scalar(
                    "PARSE_URL(text [, permissive])",
                    "An object of a URL's scheme, host, port, path, query, parameters and fragment. When `permissive` is"
                            + " 1, a bad URL gives an object with the key `error`.",
                    c -> c.java(SqlType.OBJECT, DocumentFunctions::url, c.text(0), c.or(1, Exprs.FALSE))));

    private DocumentFunctions() {}

    private static Expr parseJson(Invocation c, Kernel kernel) {
        String duplicates = c.count() > 1 ? c.constant(1, SqlType.VARCHAR, String.class) : "s";
        if (!duplicates.matches("[ds]+")) {
            throw c.error(ErrorCode.INVALID_ARGUMENT, "The second argument of " + c.name() + " must be 'd' or 's'");
        }
        return c.java(SqlType.VARIANT, kernel, c.text(0), Exprs.of(duplicates.endsWith("d")));
    }

    private static String parsedOnTrino(Expr.Call call, UnaryOperator<String> malformed) {
        return TrinoJson.parsed("#1", TrinoTemplates.required(call, 1, Boolean.class), malformed);
    }

    private static @Nullable String json(Arguments a) {
        return Json.parse(a.text(0), a.flag(1)).map(Json::text).orElse(null);
    }

    private static @Nullable String xml(Arguments a) {
        return Xml.parse(a.text(0), !a.flag(1)).map(Json::text).orElse(null);
    }

    private static Kernel complaint(Kernel parser) {
        return a -> {
            try {
                parser.apply(a);
                return null;
            } catch (FirnException e) {
                return String.valueOf(e.getMessage()).replaceFirst("^Error parsing \\w+: ", "");
            }
        };
    }

    private static @Nullable String child(Arguments a) {
        String content = JsonContainers.member(a.text(0), "$").orElse(JsonContainers.NULL);
        Optional<String> tag = Optional.of(Json.text(a.text(1)));
        List<String> children = (JsonContainers.isArray(content) ? JsonContainers.elements(content) : List.of(content))
                .stream()
                        .filter(item -> JsonContainers.member(item, "@").equals(tag))
                        .toList();
        return a.integer(2) >= 0 && a.integer(2) < children.size() ? children.get((int) a.integer(2)) : null;
    }

    private static String url(Arguments a) {
        Matcher url = URL.matcher(a.text(0));
        SortedMap<String, Object> parts = Json.newObject();
        if (url.matches()) {
            for (String part : List.of("scheme", "host", "port", "path", "query", "fragment")) {
                parts.put(part, Objects.requireNonNullElse(url.group(part), Json.NULL));
            }
            parts.put("parameters", url.group("query") == null ? Json.NULL : parameters(url.group("query")));
        } else if (a.flag(1)) {
            parts.put("error", "scheme not specified");
        } else {
            throw ErrorCode.MALFORMED_DATA.error("Error parsing URL: scheme not specified");
        }
        return Json.text(parts);
    }

    private static Object parameters(String query) {
        SortedMap<String, Object> parameters = Json.newObject();
        for (String parameter : query.split("&", -1)) {
            String[] sides = parameter.split("=", 2);
            if (!parameter.isEmpty()) {
                parameters.put(sides[0], sides.length > 1 ? sides[1] : Json.NULL);
            }
        }
        return parameters;
    }
}
