package dev.firn.sql.internal.convert;

import static dev.firn.sql.spi.function.DuckDbTemplates.always;
import static dev.firn.sql.spi.function.DuckDbTemplates.unlessNull;
import static dev.firn.sql.spi.function.DuckDbTemplates.when;

import dev.firn.api.SqlType;
import dev.firn.api.SqlType.Kind;
import dev.firn.sql.internal.value.CastRules;
import dev.firn.sql.spi.function.DuckDbTemplates;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.plan.Operation.Shortcut;
import dev.firn.sql.spi.value.Numbers;

/**
 * The casts that DuckDB gets right. It is more lenient than Snowflake, and reads {@code '1_000'} as a number, so it is
 * given only text in the plainest spelling. Other text, and every failure, goes to the kernel.
 */
public final class CastShortcuts {
    private static final Shortcut NONE = DuckDbTemplates::none;
    private static final Shortcut NATIVE = always("CAST(#1 AS #T)");
    private static final String NUMBER = "-?[0-9]{1,38}(\\.[0-9]{1,38})?";
    private static final String DATE = "[1-9][0-9]{3}-[0-9]{2}-[0-9]{2}";
    private static final String TIMESTAMP = DATE + "([ T]([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](\\.[0-9]{1,6})?Z?)?";

    // A TIMESTAMP_TZ is one number: its microseconds, and then four digits for its offset in minutes plus one day.
    private static final String WITH_UTC_OFFSET = "CAST(CAST(epoch_us(#1) AS HUGEINT) * 10000 + 1440 AS #T)";
    private static final String WITHOUT_OFFSET = "make_timestamptz(CAST(CAST(#1 AS HUGEINT) // 10000 AS BIGINT))";

    private CastShortcuts() {}

    static Expr of(Expr.Call call, Operation kernel) {
        SqlType from = call.arguments().get(0).type();
        SqlType to = call.type();
        if (CastRules.changesNothing(from, to)) {
            return call.arguments().get(0);
        } else if (from.isJson() && to.equals(SqlType.VARCHAR)) {
            return PathShortcuts.text(call, kernel);
        }
        boolean utc = call.arguments().size() == 1 || call.arguments().get(1).equals(Exprs.of("Z"));
        return choose(from, to, utc).apply(call, kernel);
    }

    private static Shortcut choose(SqlType from, SqlType to, boolean utc) {
        if (to.isTemporal() && to.kind() != Kind.DATE && to.precision() < SqlType.TIME.precision()) {
            return NONE;
        } else if (from.isJson()) {
            return fromJson(to, utc);
        } else if (to.kind() == Kind.VARCHAR) {
            return toText(from, to);
        } else if (to.kind() == Kind.VARIANT) {
            return switch (from.kind()) {
                case VARCHAR -> always("CAST(to_json(#1) AS VARCHAR)");
                case INTEGER, BOOLEAN -> NATIVE;
                default -> from.kind() == Kind.DECIMAL && from.scale() == 0 ? NATIVE : NONE;
            };
        } else if (from.kind() == Kind.VARCHAR) {
            return fromText("#1", to, utc);
        }
        return from.isNumeric() ? fromNumber(from, to) : fromOther(from, to, utc);
    }

    private static Shortcut fromJson(SqlType to, boolean utc) {
        return switch (to.kind()) {
            case INT32, INTEGER, DECIMAL, DOUBLE -> unlessNull("TRY_CAST(#1 AS #T)");
            case BOOLEAN -> unlessNull("CASE #1 WHEN 'true' THEN true WHEN 'false' THEN false END");
            case ARRAY -> when("starts_with(#1, '[')", "#1");
            case OBJECT -> when("starts_with(#1, '{')", "#1");
            case DATE, TIMESTAMP_NTZ, TIMESTAMP_LTZ -> fromText("#1[2:-2]", to, utc);
            default -> NONE;
        };
    }

    private static Shortcut toText(SqlType from, SqlType to) {
        if (from.kind() == Kind.VARCHAR) {
            return when("length(#1) <= " + to.precision(), "#1");
        }
        return switch (from.kind()) {
            case INTEGER, DECIMAL, BOOLEAN, UUID ->
                to.equals(SqlType.VARCHAR) && (from.scale() == 0 || from.scale() < from.precision()) ? NATIVE : NONE;
            case DATE -> to.equals(SqlType.VARCHAR) ? when("year(#1) BETWEEN 1 AND 9999", "CAST(#1 AS VARCHAR)") : NONE;
            case TIMESTAMP_NTZ ->
                to.equals(SqlType.VARCHAR)
                        ? when("year(#1) BETWEEN 1000 AND 9999", "strftime(#1, '%Y-%m-%d %H:%M:%S.%g')")
                        : NONE;
            default -> NONE;
        };
    }

    private static Shortcut fromText(String text, SqlType to, boolean utc) {
        String guarded = "CASE WHEN regexp_full_match(" + text + ", '%s') THEN TRY_CAST(" + text + " AS #T) END";
        return switch (to.kind()) {
            case INT32, INTEGER, DECIMAL, DOUBLE -> unlessNull(guarded.replace("%s", NUMBER));
            case BOOLEAN -> unlessNull("CASE lower(" + text + ") WHEN 'true' THEN true WHEN 'false' THEN false END");
            case DATE, TIMESTAMP_NTZ -> unlessNull(guarded.replace("%s", TIMESTAMP));
            case TIMESTAMP_LTZ -> utc ? unlessNull(guarded.replace("%s", TIMESTAMP)) : NONE;
            default -> NONE;
        };
    }

    private static Shortcut fromNumber(SqlType from, SqlType to) {
        if (to.kind() == Kind.BOOLEAN) {
            return always("(#1 <> 0)");
        } else if (to.kind() == Kind.DOUBLE) {
            // Beyond fifteen digits DuckDB's quotient of two doubles is not always the nearest one.
            return from.scale() == 0 || from.precision() <= 15
                    ? NATIVE
                    : from.scale() <= 14 ? when("abs(#1) < 1" + "0".repeat(15 - from.scale()), "CAST(#1 AS #T)") : NONE;
        } else if (to.kind() == Kind.FLOAT32) {
            return unlessNull("TRY_CAST(CAST(#1 AS DOUBLE) AS #T)");
        } else if (!to.isExact()) {
            return fromEpoch(from, 0, to);
        } else if (!from.isExact()) {
            return to.scale() == 0 ? unlessNull("CASE WHEN abs(#1) < 1e15 THEN TRY_CAST(round(#1) AS #T) END") : NONE;
        }
        boolean holds = to.kind() == Kind.DECIMAL
                && to.scale() >= from.scale()
                && Numbers.wholeDigits(to) >= Numbers.wholeDigits(from);
        return holds ? NATIVE : unlessNull("TRY_CAST(#1 AS #T)");
    }

    /** Returns the shortcut to a timestamp from a count of seconds, or with scale 3 of milliseconds, since 1970. */
    public static Shortcut fromEpoch(SqlType from, int scale, SqlType to) {
        int finer = SqlType.TIME.precision() - scale;
        if (from.scale() > 0 || finer < 0 || !to.isTimestamp() || to.kind() == Kind.TIMESTAMP_TZ) {
            return NONE;
        }
        String most = "1" + "0".repeat(12 + scale);
        return when(
                "#1 BETWEEN -" + most + " AND " + most,
                (to.kind() == Kind.TIMESTAMP_LTZ ? "make_timestamptz" : "make_timestamp") + "(CAST(#1 AS BIGINT) * 1"
                        + "0".repeat(finer) + ")");
    }

    private static Shortcut fromOther(SqlType from, SqlType to, boolean utc) {
        if (from.kind() == Kind.BOOLEAN) {
            return to.kind() == Kind.INTEGER ? NATIVE : NONE;
        } else if (from.kind() == Kind.TIMESTAMP_LTZ && to.kind() == Kind.TIMESTAMP_TZ && utc) {
            return always(WITH_UTC_OFFSET);
        } else if (from.kind() == Kind.TIMESTAMP_TZ && to.kind() == Kind.TIMESTAMP_LTZ) {
            return when("#1 >= 0", WITHOUT_OFFSET);
        } else if (!to.isTemporal() || from.kind() == Kind.TIMESTAMP_TZ || to.kind() == Kind.TIMESTAMP_TZ) {
            return NONE;
        } else if (from.kind() == Kind.TIMESTAMP_LTZ) {
            return TimeZones::wallShortcut;
        } else if (to.kind() == Kind.TIMESTAMP_LTZ) {
            return TimeZones::instantShortcut;
        }
        return NATIVE;
    }
}
