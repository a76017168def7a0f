package dev.firn.sql.internal.trino;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.SqlType;
import dev.firn.api.SqlType.Kind;
import dev.firn.sql.internal.value.CastRules;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.trino.TrinoTemplates;
import dev.firn.sql.spi.value.Numbers;
import dev.firn.sql.spi.value.ValueConverter;
import java.util.UUID;

/**
 * Trino's SQL for what {@link ValueConverter} gives. Text is checked before Trino reads it, which is more lenient; a time in
 * any spelling but ISO 8601's is refused when a row holds one.
 */
public final class TrinoCasts {
    private static final String NUMBER = "'^[-+]?([0-9]+\\.?[0-9]*|\\.[0-9]+)([eE][-+]?[0-9]{1,4})?\\z'";
    private static final String CLOCK = "[0-9]{1,2}:[0-9]{2}(:[0-9]{2}(\\.[0-9]+)?)?";
    private static final String OFFSET = " ?(Z|[-+](0[0-9]|1[0-3]):?[0-5][0-9])\\z";
    private static final String STAMP = "'^[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}([ T]" + CLOCK + "(" + OFFSET + ")?)?\\z'";

    private final Expr.Call call;
    private final SqlType from;
    private final SqlType to;
    private final boolean lenient;

    private TrinoCasts(Expr.Call call, boolean lenient) {
        this.call = call;
        this.from = TrinoTemplates.typeOf(call, 0);
        this.to = call.type();
        this.lenient = lenient;
    }

    public static String of(Expr.Call call, boolean lenient) {
        TrinoCasts cast = new TrinoCasts(call, lenient);
        return CastRules.changesNothing(cast.from, cast.to)
                ? "#1"
                : cast.from.isJson() ? cast.fromJson() : cast.fromScalar();
    }

    /** Returns the text of a VARIANT: NULL for JSON null. */
    public static String text(String variant) {
        return "CASE WHEN starts_with(%s, '\"') THEN %s WHEN regexp_like(%1$s, '^\\t.*[eNI]') THEN %s WHEN %1$s <> 'null' THEN %s END"
                .formatted(
                        variant,
                        TrinoJson.unquoted(variant),
                        TrinoTemplates.let("f", "CAST(" + variant + " AS DOUBLE)", TrinoNumbers.text("f")),
                        TrinoJson.display(variant));
    }

    private FirnException refusal() {
        return TrinoTemplates.refusal("A cast from " + from + " to " + to);
    }

    private String zone() {
        return call.arguments().size() == 1 ? "Z" : TrinoTemplates.required(call, 1, String.class);
    }

    /**
     * Returns the result of an attempt that gives NULL for a value which does not convert. Unless the cast is lenient,
     * such a value fails.
     */
    private String orFail(String attempt, String value, String failure) {
        return lenient ? attempt : "coalesce(" + attempt + ", IF(" + value + " IS NOT NULL, " + failure + "))";
    }

    private static String shown(String text) {
        return "'''' || substr(" + text + ", 1, 200) || ''''";
    }

    private String unrecognized(String subject, String text) {
        return from.isJson()
                ? TrinoJson.failed("#1", to)
                : TrinoTemplates.fail(
                        ErrorCode.INVALID_CAST,
                        TrinoTemplates.text(subject + " ") + " || " + shown(text) + " || ' is not recognized'");
    }

    private static String outOfRange(String text) {
        return TrinoTemplates.fail(
                ErrorCode.OUT_OF_RANGE, "'Numeric value ' || " + shown(text) + " || ' is out of range'");
    }

    private String fromScalar() {
        return switch (to.kind()) {
            case VARIANT -> variant();
            case ARRAY -> "'[' || " + variant() + " || ']'";
            case VARCHAR -> limited(spelled());
            default -> from.kind() == Kind.VARCHAR ? fromText("#1") : to.isTemporal() ? temporal() : numeric();
        };
    }

    private String fromJson() {
        String string = "WHEN starts_with(#1, '\"') THEN " + TrinoJson.unquoted("#1");
        String flags = " WHEN #1 = 'true' THEN '1' WHEN #1 = 'false' THEN '0'";
        String other = " WHEN #1 <> 'null' THEN #1 END";
        return switch (to.kind()) {
            case VARCHAR -> limited(text("#1"));
            case ARRAY -> "IF(" + TrinoJson.isArray("#1") + ", #1, '[' || IF(#1 <> 'null', #1) || ']')";
            case OBJECT ->
                orFail("IF(" + TrinoJson.isObject("#1") + ", #1)", "IF(#1 <> 'null', #1)", TrinoJson.failed("#1", to));
            case INT32, INTEGER, DECIMAL, FLOAT32, DOUBLE ->
                TrinoTemplates.let("s", "CASE " + string + flags + other, fromText("s"));
            case BOOLEAN ->
                TrinoTemplates.let(
                        "s",
                        "CASE " + string
                                + " WHEN regexp_like(#1, '^[-\\t0-9]') THEN CAST(CAST(#1 AS DOUBLE) <> 0 AS VARCHAR)"
                                + other,
                        fromText("s"));
            case DATE, TIME, TIMESTAMP_NTZ, TIMESTAMP_LTZ, UUID ->
                TrinoTemplates.let("s", "CASE " + string + other, fromText("s"));
            default -> throw refusal();
        };
    }

    private String limited(String text) {
        if (to.equals(SqlType.VARCHAR)) {
            return text;
        }
        String failure = TrinoTemplates.fail(
                ErrorCode.STRING_TOO_LONG,
                "'String ' || " + shown("s") + " || " + TrinoTemplates.text(" is too long for " + to));
        return TrinoTemplates.let("s", text, orFail("IF(length(s) <= " + to.precision() + ", s)", "s", failure));
    }

    private String variant() {
        if (from.isNumeric()) {
            return TrinoNumbers.json("#1", from);
        }
        String fraction = "regexp_replace(" + TrinoTimes.digits("#1") + ", '000$')";
        return switch (from.kind()) {
            case BOOLEAN -> spelled();
            case VARCHAR, BINARY, UUID, DATE -> TrinoJson.quoted(spelled());
            case TIMESTAMP_NTZ ->
                TrinoJson.quoted(TrinoTimes.formatted("#1", "%Y-%m-%d %H:%M:%S.") + " || " + fraction);
            default -> throw refusal();
        };
    }

    private String spelled() {
        String stamp = "%Y-%m-%d %H:%M:%S.%g";
        return switch (from.kind()) {
            case FLOAT32, DOUBLE -> TrinoNumbers.text("CAST(#1 AS DOUBLE)");
            case BINARY -> "to_hex(#1)";
            case DATE ->
                "IF(" + TrinoTemplates.outside("year(#1)", 1, 9999) + ", "
                        + TrinoTemplates.refuse("The text of a year without four digits") + ", CAST(#1 AS VARCHAR))";
            case TIME -> "substr(CAST(#1 AS VARCHAR), 1, 8)";
            case TIMESTAMP_NTZ -> TrinoTimes.formatted("#1", stamp);
            case TIMESTAMP_LTZ, TIMESTAMP_TZ -> {
                if (from.kind() == Kind.TIMESTAMP_TZ || !zone().equals("Z")) {
                    throw refusal();
                }
                yield TrinoTimes.formatted(TrinoTimes.utc("#1"), stamp + " Z");
            }
            default -> "CAST(#1 AS VARCHAR)";
        };
    }

    private String numeric() {
        if (to.kind() == Kind.BOOLEAN) {
            return "#1 <> 0";
        } else if (!to.isNumeric()) {
            throw refusal();
        }
        String value = from.kind() == Kind.BOOLEAN ? "CAST(#1 AS BIGINT)" : "#1";
        if (!to.isExact()) {
            // Beyond fifteen digits Trino's quotient of two doubles is not always the nearest one.
            boolean wide = from.kind() == Kind.DECIMAL && from.precision() > 15;
            return floating("CAST(" + (wide ? "CAST(#1 AS VARCHAR)" : value) + " AS DOUBLE)");
        }
        boolean holds =
                from.isExact() && Numbers.wholeDigits(from) + (to.scale() < from.scale() ? 1 : 0) <= safeDigits();
        return holds
                ? "CAST(#1 AS #T)"
                : orFail(exact(value), "#1", outOfRange(from.isExact() ? "CAST(#1 AS VARCHAR)" : "format('%s', #1)"));
    }

    /** Returns how many digits before the point surely fit the target. */
    private int safeDigits() {
        return switch (to.kind()) {
            case INT32 -> SqlType.INT32.precision() - 1;
            case INTEGER -> SqlType.BIGINT.precision() - 1;
            default -> Numbers.wholeDigits(to);
        };
    }

    private String exact(String value) {
        return to.kind() == Kind.DECIMAL || from.isExact()
                ? "TRY_CAST(" + value + " AS #T)"
                : "TRY_CAST(TRY_CAST(" + value + " AS DECIMAL(38,0)) AS #T)";
    }

    private String floating(String number) {
        String fits = "IF(NOT is_finite(f) OR abs(f) <= " + (double) Float.MAX_VALUE + ", CAST(f AS REAL))";
        return to.kind() == Kind.DOUBLE
                ? number
                : TrinoTemplates.let("f", number, orFail(fits, "f", outOfRange("format('%s', f)")));
    }

    private String fromText(String text) {
        String bare = "trim(" + text + ")";
        String isNumber = "regexp_like(" + bare + ", " + NUMBER + ") AND length(" + bare + ") <= 1000";
        String noNumber = unrecognized("Numeric value", text);
        return switch (to.kind()) {
            case INT32, INTEGER, DECIMAL ->
                orFail(
                        "IF(" + isNumber + ", " + exact(bare) + ")",
                        text,
                        "IF(" + isNumber + ", " + outOfRange(bare) + ", " + noNumber + ")");
            case FLOAT32, DOUBLE ->
                floating(orFail(
                        "CASE WHEN " + isNumber + " THEN CAST(" + bare + " AS DOUBLE) WHEN lower(" + bare
                                + ") = 'nan' THEN nan() WHEN regexp_like(lower(" + bare
                                + "), '^[-+]?inf(inity)?\\z') THEN IF(starts_with(" + bare
                                + ", '-'), -infinity(), infinity()) END",
                        text,
                        noNumber));
            case BOOLEAN ->
                orFail(
                        "CASE WHEN lower(%s) IN ('true', 't', 'yes', 'y', 'on', '1') THEN true WHEN lower(%1$s) IN ('false', 'f', 'no', 'n', 'off', '0') THEN false END"
                                .formatted(bare),
                        text,
                        unrecognized("Boolean value", text));
            case UUID ->
                orFail(
                        "IF(regexp_like(" + text + ", '^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}\\z'), CAST("
                                + text + " AS UUID))",
                        text,
                        unrecognized("UUID", text));
            case BINARY -> {
                if (!to.equals(SqlType.BINARY)) {
                    throw refusal();
                }
                yield orFail("TRY(from_hex(" + text + "))", text, unrecognized("Hex-encoded value", text));
            }
            default ->
                orFail(
                        parsed(bare),
                        text,
                        unrecognized(to.isTimestamp() ? "Timestamp" : to.kind() == Kind.DATE ? "Date" : "Time", text));
        };
    }

    /**
     * Reads text as a date or time. Text that is not ISO 8601 is refused, unless it has no digit and so is surely
     * invalid.
     */
    private String parsed(String text) {
        String cut = "regexp_replace(" + text + ", '(\\.[0-9]{6})[0-9]+', '$1')";
        String otherwise = " WHEN regexp_like(" + text + ", '[0-9]') THEN "
                + TrinoTemplates.refuse("Reading a " + to.kind() + " that is not written as in ISO 8601") + " END";
        if (to.kind() == Kind.TIME) {
            return "CASE WHEN regexp_like(" + text + ", '^" + CLOCK + "\\z') THEN "
                    + truncated("TRY_CAST(" + cut + " AS TIME(6))") + otherwise;
        }
        String offset = "regexp_extract(" + text + ", '[ T].*?" + OFFSET + "', 1)";
        String wall = "TRY_CAST(replace(regexp_replace(" + cut + ", '([ T].*?)" + OFFSET
                + "', '$1'), 'T', ' ') AS TIMESTAMP(6))";
        String value = switch (to.kind()) {
            case TIMESTAMP_LTZ ->
                "IF(" + offset + " IS NULL, " + ofWall(wall) + ", with_timezone(" + truncated(wall)
                        + ", regexp_replace(replace(" + offset + ", 'Z', '+00:00'), ':?([0-9]{2})\\z', ':$1')))";
            case TIMESTAMP_TZ -> throw refusal();
            default -> ofWall(wall);
        };
        return "CASE WHEN regexp_like(" + text + ", " + STAMP + ") THEN " + value + otherwise;
    }

    private String temporal() {
        if (to.kind() == Kind.TIMESTAMP_TZ) {
            throw refusal();
        } else if (from.isExact()) {
            return ofEpoch("#1", from, 0, to);
        } else if (from.isZoned() && to.kind() == Kind.TIMESTAMP_LTZ) {
            return truncated("#1");
        }
        return switch (from.kind()) {
            case TIME -> truncated("#1");
            case TIMESTAMP_NTZ -> ofWall("#1");
            case TIMESTAMP_LTZ -> ofWall(TrinoTimes.inZone(TrinoTimes.utc("#1"), zone(), true));
            default -> ofWall("CAST(#1 AS TIMESTAMP(6))");
        };
    }

    /** Returns the timestamp so many seconds, or with scale 3 milliseconds, after the start of 1970. */
    public static String ofEpoch(String number, SqlType from, int scale, SqlType to) {
        if (to.kind() == Kind.TIMESTAMP_TZ || to.precision() < SqlType.TIME.precision()) {
            throw TrinoTemplates.refusal("A cast from " + from + " to " + to);
        }
        String micros = "CAST(floor(" + TrinoTemplates.unbounded(number) + " * NUMBER '1e"
                + (SqlType.TIME.precision() - scale) + "') AS BIGINT)";
        String wall = "IF(abs(CAST(" + number + " AS DOUBLE)) > 1e" + (12 + scale) + ", "
                + TrinoTemplates.refuse("A time so far from 1970") + ", " + TrinoTimes.ofMicros(micros) + ")";
        return to.kind() == Kind.TIMESTAMP_LTZ ? TrinoTimes.instant(wall) : wall;
    }

    private String ofWall(String wall) {
        return switch (to.kind()) {
            case DATE -> "CAST(" + wall + " AS DATE)";
            case TIME -> truncated(TrinoTimes.clock(wall));
            case TIMESTAMP_NTZ -> truncated(wall);
            default -> TrinoTimes.instant(TrinoTimes.inZone(truncated(wall), zone(), false));
        };
    }

    private String truncated(String time) {
        return switch (to.precision()) {
            case 0 -> "date_trunc('second', " + time + ")";
            case 3 -> "date_trunc('millisecond', " + time + ")";
            case 6 -> time;
            default -> throw refusal();
        };
    }
}
