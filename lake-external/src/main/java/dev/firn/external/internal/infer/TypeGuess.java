package dev.firn.external.internal.infer;

import dev.firn.api.Field;
import dev.firn.api.FirnException;
import dev.firn.api.SqlType;
import dev.firn.sql.spi.json.Json;
import dev.firn.sql.spi.value.Numbers;
import dev.firn.sql.spi.value.ValueConverter;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The narrowest type that holds some values without loss. NULL stands for "no value yet". */
final class TypeGuess {
    private static final Pattern NUMBER = Pattern.compile("-?(0|[1-9]\\d*)?(\\.\\d+)?([eE][-+]?\\d{1,3})?");
    private static final Pattern DATE =
            Pattern.compile("(?:\\d{4}-\\d\\d?-\\d\\d?|\\d\\d?/\\d\\d?/\\d{4}|\\d\\d?-[A-Za-z]{3}-\\d{4})([ T].*)?");
    private static final Pattern TIME = Pattern.compile("\\d\\d?:\\d\\d:\\d\\d(\\.\\d+)?");
    private static final Pattern OFFSET = Pattern.compile(".*:\\d\\d(\\.\\d*)?\\s*(Z|UTC|GMT|[-+]\\d\\d?(:?\\d\\d)?)");
    private static final int MAX_MEMBERS = 1000;
    private static final int MAX_FLOAT_DIGITS = 17;

    private TypeGuess() {}

    /** Returns the type of a field. A number with leading zeros, or with too many digits, is text. */
    static SqlType ofField(String field) {
        Matcher number = NUMBER.matcher(field);
        if (number.matches() && (number.group(1) != null || number.group(2) != null)) {
            int whole = number.group(1) == null ? 1 : number.group(1).length();
            int scale = number.group(2) == null ? 0 : number.group(2).length() - 1;
            return number.group(3) == null
                    ? exact(whole, scale)
                    : whole + scale <= MAX_FLOAT_DIGITS && Double.isFinite(Double.parseDouble(field))
                            ? SqlType.DOUBLE
                            : SqlType.VARCHAR;
        }
        return field.equalsIgnoreCase("true") || field.equalsIgnoreCase("false") ? SqlType.BOOLEAN : ofString(field);
    }

    /** Returns the type of a string, which may be a date or a time. */
    static SqlType ofString(String text) {
        Matcher date = DATE.matcher(text);
        SqlType type = !date.matches()
                ? TIME.matcher(text).matches() ? SqlType.TIME : SqlType.VARCHAR
                : date.group(1) == null
                        ? SqlType.DATE
                        : OFFSET.matcher(text).matches() ? SqlType.TIMESTAMP_LTZ : SqlType.TIMESTAMP_NTZ;
        try {
            ValueConverter.convert(text, SqlType.VARCHAR, type, ZoneOffset.UTC);
            return type;
        } catch (FirnException e) {
            return SqlType.VARCHAR;
        }
    }

    /** Returns the type of a part of a document. */
    static SqlType ofTree(Object tree) {
        if (tree instanceof Map<?, ?> members) {
            return SqlType.struct(members.entrySet().stream()
                    .map(member -> new Field((String) member.getKey(), ofTree(member.getValue())))
                    .toList());
        } else if (tree instanceof List<?> elements) {
            return SqlType.list(elements.stream().map(TypeGuess::ofTree).reduce(SqlType.NULL, TypeGuess::merge));
        } else if (tree instanceof BigDecimal number) {
            return exact(Math.max(number.precision() - number.scale(), 1), number.scale());
        } else if (tree instanceof String text) {
            return ofString(text);
        }
        return tree.equals(Json.NULL) ? SqlType.NULL : tree instanceof Boolean ? SqlType.BOOLEAN : SqlType.DOUBLE;
    }

    private static SqlType exact(int whole, int scale) {
        return whole + scale > SqlType.MAX_PRECISION ? SqlType.VARCHAR : SqlType.decimal(whole + scale, scale);
    }

    /** Returns the type that holds the values of both. */
    static SqlType merge(SqlType one, SqlType other) {
        if (one.equals(other) || other.equals(SqlType.NULL)) {
            return one;
        } else if (one.equals(SqlType.NULL)) {
            return other;
        } else if (one.isNumeric() && other.isNumeric()) {
            return numbers(one, other);
        } else if (isDay(one) && isDay(other)) {
            return one.isZoned() || other.isZoned() ? SqlType.TIMESTAMP_LTZ : SqlType.TIMESTAMP_NTZ;
        }
        return one.isJson() || other.isJson() ? containers(one, other) : SqlType.VARCHAR;
    }

    private static boolean isDay(SqlType type) {
        return type.isTimestamp() || type.kind() == SqlType.Kind.DATE;
    }

    private static SqlType numbers(SqlType one, SqlType other) {
        if (!one.isExact() || !other.isExact()) {
            // A FLOAT would lose the last digits of a long whole number.
            return Stream.of(one, other)
                            .anyMatch(type -> type.kind() == SqlType.Kind.DECIMAL
                                    && type.scale() == 0
                                    && type.precision() > MAX_FLOAT_DIGITS - 2)
                    ? SqlType.VARCHAR
                    : SqlType.DOUBLE;
        } else if (one.kind() != SqlType.Kind.DECIMAL && other.kind() != SqlType.Kind.DECIMAL) {
            return SqlType.BIGINT;
        }
        return exact(
                Math.max(Numbers.wholeDigits(one), Numbers.wholeDigits(other)), Math.max(one.scale(), other.scale()));
    }

    private static SqlType containers(SqlType one, SqlType other) {
        if (one.kind() != other.kind()) {
            return Stream.of(one, other)
                            .allMatch(type -> type.kind() == SqlType.Kind.STRUCT || type.kind() == SqlType.Kind.OBJECT)
                    ? SqlType.OBJECT
                    : SqlType.VARIANT;
        }
        Map<String, SqlType> parts = new LinkedHashMap<>();
        Stream.concat(one.fields().stream(), other.fields().stream())
                .forEach(part -> parts.merge(part.name(), part.type(), TypeGuess::merge));
        return parts.size() > MAX_MEMBERS
                ? SqlType.OBJECT
                : new SqlType(
                        one.kind(),
                        0,
                        0,
                        parts.entrySet().stream()
                                .map(part -> new Field(part.getKey(), part.getValue()))
                                .toList());
    }
}
