package dev.firn.sql.spi.value;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.FirnException;
import dev.firn.api.SqlType;
import dev.firn.api.SqlType.Kind;
import dev.firn.api.spi.text.ValueText;
import dev.firn.sql.internal.value.CastErrors;
import dev.firn.sql.internal.value.CastRules;
import dev.firn.sql.spi.json.Json;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Casts single values in Java. This defines the result of a cast, and DuckDB's shortcuts and Trino's translations must
 * agree with it.
 */
public final class ValueConverter {
    private static final Pattern UUID_TEXT = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    private ValueConverter() {}

    /** Converts a value between two types for which a cast {@linkplain CastRules#exists exists}. JSON null gives NULL. */
    public static @Nullable Object convert(Object value, SqlType from, SqlType to, ZoneId zone) {
        if (CastRules.changesNothing(from, to)) {
            return value;
        } else if (from.isJson()) {
            return fromTree(Json.tree((String) value), to, zone);
        }
        return switch (to.kind()) {
            case VARIANT -> Json.text(tree(value, from, zone));
            case ARRAY -> Json.text(List.of(tree(value, from, zone)));
            case VARCHAR -> limited(text(value, from, zone), to);
            default -> scalar(value, from, to, zone);
        };
    }

    /** Returns a value as it stands in a VARIANT: what JSON has no type for becomes a string. */
    public static Object tree(@Nullable Object value, SqlType type, ZoneId zone) {
        if (value == null) {
            return Json.NULL;
        } else if (type.isJson()) {
            return Json.tree((String) value);
        } else if (value instanceof Long whole) {
            return BigDecimal.valueOf(whole);
        } else if (value instanceof Number || value instanceof Boolean) {
            return value;
        }
        return ValueText.of(value instanceof Temporal time ? Times.shown(time, type, zone) : value);
    }

    private static String text(Object value, SqlType from, ZoneId zone) {
        if (value instanceof Double number) {
            return Numbers.text(number);
        }
        return value instanceof Temporal time ? Times.text(time, from, zone) : ValueText.of(value);
    }

    private static String limited(String text, SqlType type) {
        if (text.length() > type.precision() && text.codePointCount(0, text.length()) > type.precision()) {
            throw ErrorCode.STRING_TOO_LONG.error("String " + CastErrors.shown(text) + " is too long for " + type);
        }
        return text;
    }

    private static Object scalar(Object value, SqlType from, SqlType to, ZoneId zone) {
        return switch (to.kind()) {
            case INT32, INTEGER, DECIMAL -> Numbers.fit(exact(value), to);
            case DOUBLE -> floating(value);
            case FLOAT32 -> narrowed(floating(value));
            case BOOLEAN -> flag(value);
            case BINARY -> binary(value, to);
            case UUID -> {
                if (!UUID_TEXT.matcher(value.toString()).matches()) {
                    throw CastErrors.unrecognized("UUID", value);
                }
                yield UUID.fromString(value.toString());
            }
            default -> Times.convert(value, from, to, zone);
        };
    }

    private static BigDecimal exact(Object value) {
        if (value instanceof String text) {
            return Numbers.parse(text).orElseThrow(() -> CastErrors.unrecognized("Numeric value", text));
        }
        return value instanceof Boolean flag ? BigDecimal.valueOf(flag ? 1 : 0) : Numbers.exact(value);
    }

    private static double floating(Object value) {
        if (value instanceof String text) {
            return Numbers.parseFloat(text).orElseThrow(() -> CastErrors.unrecognized("Numeric value", text));
        }
        return value instanceof Double number ? number : exact(value).doubleValue();
    }

    private static double narrowed(double number) {
        if (Double.isFinite(number) && Math.abs(number) > Float.MAX_VALUE) {
            throw Numbers.outOfRange(Numbers.text(number));
        }
        return (float) number;
    }

    private static boolean flag(Object value) {
        if (!(value instanceof String text)) {
            return floating(value) != 0;
        }
        return switch (text.strip().toLowerCase(Locale.ROOT)) {
            case "true", "t", "yes", "y", "on", "1" -> true;
            case "false", "f", "no", "n", "off", "0" -> false;
            default -> throw CastErrors.unrecognized("Boolean value", text);
        };
    }

    private static byte[] binary(Object value, SqlType to) {
        byte[] bytes;
        try {
            bytes = value instanceof byte[] given ? given : HexFormat.of().parseHex(value.toString());
        } catch (IllegalArgumentException e) {
            throw CastErrors.unrecognized("Hex-encoded value", value);
        }
        if (bytes.length > to.precision()) {
            throw ErrorCode.STRING_TOO_LONG.error(
                    "Binary value " + CastErrors.shown(ValueText.of(bytes)) + " is too long for " + to);
        }
        return bytes;
    }

    /** Converts a part of a document. */
    public static @Nullable Object fromTree(Object tree, SqlType to, ZoneId zone) {
        if (to.kind() == Kind.VARIANT) {
            return Json.text(tree);
        } else if (tree.equals(Json.NULL)) {
            return null;
        } else if (to.kind() == Kind.VARCHAR) {
            return limited(
                    tree instanceof String text
                            ? text
                            : tree instanceof Double number ? Numbers.text(number) : Json.display(Json.text(tree)),
                    to);
        } else if (to.isJson()) {
            return Json.text(container(tree, to, zone));
        }
        return tree instanceof BigDecimal number && to.isTemporal() ? epoch(number, to, zone) : leaf(tree, to, zone);
    }

    private static Object leaf(Object tree, SqlType to, ZoneId zone) {
        SqlType from =
                tree instanceof String ? SqlType.VARCHAR : tree instanceof Boolean ? SqlType.BOOLEAN : SqlType.DOUBLE;
        if (tree instanceof Map || tree instanceof List || !CastRules.exists(from, to)) {
            throw CastErrors.failed(tree, to);
        }
        try {
            return scalar(tree, from, to, zone);
        } catch (FirnException e) {
            throw e.code() == ErrorCode.INVALID_CAST ? CastErrors.failed(tree, to) : e;
        }
    }

    /**
     * Converts a number in a document, which is taken for an instant since 1970 and seen from the session's time zone.
     */
    private static Object epoch(BigDecimal seconds, SqlType to, ZoneId zone) {
        Object instant = Times.convert(Times.inSeconds(seconds), SqlType.NUMBER, SqlType.TIMESTAMP_LTZ, zone);
        return Times.convert(instant, SqlType.TIMESTAMP_LTZ, to, zone);
    }

    private static Object container(Object tree, SqlType to, ZoneId zone) {
        if (to.kind() == Kind.ARRAY) {
            return tree instanceof List ? tree : List.of(tree);
        } else if (to.kind() == Kind.LIST && tree instanceof List<?> elements) {
            List<Object> typed = new ArrayList<>();
            elements.forEach(
                    element -> typed.add(member(element, to.fields().get(0).type(), zone)));
            return typed;
        } else if (to.kind() == Kind.LIST || !(tree instanceof Map<?, ?> members)) {
            throw CastErrors.failed(tree, to);
        } else {
            return to.kind() == Kind.OBJECT ? tree : typedMembers(members, to, zone);
        }
    }

    private static Object typedMembers(Map<?, ?> members, SqlType to, ZoneId zone) {
        SortedMap<String, Object> typed = Json.newObject();
        if (to.kind() == Kind.MAP) {
            members.forEach((key, value) -> typed.put(
                    ValueText.of(member(key, to.fields().get(0).type(), zone)),
                    member(value, to.fields().get(1).type(), zone)));
        } else {
            for (Field field : to.fields()) {
                Object value = Objects.requireNonNullElse(members.get(field.name()), Json.NULL);
                typed.put(field.name(), member(value, field.type(), zone));
            }
        }
        if (to.kind() == Kind.MAP
                ? typed.size() < members.size()
                : !typed.keySet().containsAll(members.keySet())) {
            throw CastErrors.failed(members, to);
        }
        return typed;
    }

    private static Object member(Object tree, SqlType type, ZoneId zone) {
        return tree(fromTree(tree, type, zone), type, ZoneOffset.UTC);
    }
}
