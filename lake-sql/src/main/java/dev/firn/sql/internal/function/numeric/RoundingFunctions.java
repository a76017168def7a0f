package dev.firn.sql.internal.function.numeric;

import static dev.firn.api.SqlType.BIGINT;
import static dev.firn.api.SqlType.DOUBLE;
import static dev.firn.api.SqlType.VARCHAR;
import static dev.firn.sql.spi.function.DuckDbTemplates.always;
import static dev.firn.sql.spi.function.DuckDbTemplates.when;
import static dev.firn.sql.spi.function.SqlFunction.scalar;

import dev.firn.api.SqlType;
import dev.firn.sql.spi.function.DuckDbTemplates;
import dev.firn.sql.spi.function.Invocation;
import dev.firn.sql.spi.function.SqlFunction;
import dev.firn.sql.spi.plan.Arguments;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.trino.TrinoTemplates;
import dev.firn.sql.spi.value.Numbers;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;

/** Signs, and dropping digits. An exact number stays exact. */
public final class RoundingFunctions {
    /** Beyond this many places either way, rounding changes nothing more, even for a FLOAT. */
    private static final int MOST_PLACES = 308;

    private static final double FIRST_WITHOUT_FRACTION = 0x1p52;

    public static final List<SqlFunction> ALL = List.of(
            scalar("ABS(number)", "The absolute value.", RoundingFunctions::absolute)
                    .onTrino("abs(#1)"),
            scalar(
                            "SIGN(number)",
                            "-1, 0 or 1.",
                            c -> c.number(0).type().isExact()
                                    ? c.sql(SqlType.integer(1), "CAST(sign(#1) AS #T)", c.number(0))
                                    : c.sql(DOUBLE, "CASE WHEN isnan(#1) THEN #1 ELSE sign(#1) END", c.number(0)))
                    .onTrino("CAST(sign(#1) AS #T)"),
            scalar(
                            "ROUND(expr [, scale [, rounding_mode]])",
                            "Rounds half away from zero, or with `'HALF_TO_EVEN'` to the even digit. The scale may be negative.",
                            c -> round(c, c.count() < 3 ? RoundingMode.HALF_UP : mode(c)))
                    .onTrino(RoundingFunctions::onTrino)
                    .limitedOnTrino("a FLOAT to a constant scale"),
            scalar("CEIL(number [, scale])", "Rounds up.", c -> round(c, RoundingMode.CEILING))
                    .onTrino(RoundingFunctions::onTrino)
                    .limitedOnTrino("a FLOAT to a constant scale"),
            scalar("FLOOR(number [, scale])", "Rounds down.", c -> round(c, RoundingMode.FLOOR))
                    .onTrino(RoundingFunctions::onTrino)
                    .limitedOnTrino("a FLOAT to a constant scale"),
            scalar(
                            "TRUNC/TRUNCATE(number [, scale])",
                            "Rounds towards zero. `TRUNC(time, part)` is `DATE_TRUNC(part, time)`.",
                            c -> c.type(0).isTemporal() && c.count() == 2
                                    ? c.call("DATE_TRUNC", Exprs.of(c.word(1)), c.value(0))
                                    : round(c, RoundingMode.DOWN))
                    .onTrino(RoundingFunctions::onTrino)
                    .limitedOnTrino("a FLOAT to a constant scale"));

    private RoundingFunctions() {}

    private static Expr absolute(Invocation c) {
        Expr number = c.number(0);
        return c.java(
                number.type(),
                a -> a.resultType().isExact()
                        ? Numbers.fit(a.decimal(0).abs(), a.resultType())
                        : (Object) Math.abs(a.floating(0)),
                always("abs(#1)"),
                number);
    }

    private static RoundingMode mode(Invocation c) {
        String mode = c.constant(2, VARCHAR, String.class).toUpperCase(Locale.ROOT);
        c.refuse(!c.number(0).type().isExact(), "takes a rounding mode only for an exact number");
        c.refuse(
                !mode.equals("HALF_TO_EVEN") && !mode.equals("HALF_AWAY_FROM_ZERO"),
                "rounds HALF_AWAY_FROM_ZERO or HALF_TO_EVEN, not " + mode);
        return mode.equals("HALF_TO_EVEN") ? RoundingMode.HALF_EVEN : RoundingMode.HALF_UP;
    }

    private static Expr round(Invocation c, RoundingMode mode) {
        Expr number = c.number(0);
        SqlType from = number.type();
        Expr scale = c.or(1, Exprs.of(0));
        Expr[] operands = {number, scale, Exprs.of(mode.name())};
        if (!(scale instanceof Expr.Constant constant && constant.value() instanceof Long places)) {
            return c.java(type(from, from.scale()), RoundingFunctions::rounded, operands);
        } else if (from.isExact() && places >= from.scale()) {
            return number;
        }
        SqlType type = type(from, Math.max(places(places), 0));
        return c.java(type, RoundingFunctions::rounded, shortcut(type, places, mode), operands);
    }

    private static SqlType type(SqlType from, int scale) {
        return switch (from.kind()) {
            case INTEGER -> SqlType.integer(Math.min(from.precision() + 1, BIGINT.precision()));
            case DECIMAL -> Numbers.decimal(Numbers.wholeDigits(from) + 1, scale);
            default -> DOUBLE;
        };
    }

    private static Operation.Shortcut shortcut(SqlType type, long places, RoundingMode mode) {
        String function = switch (mode) {
            case CEILING -> "ceil";
            case FLOOR -> "floor";
            case DOWN -> "trunc";
            default -> "round";
        };
        if (places < 0 || mode == RoundingMode.HALF_EVEN) {
            return DuckDbTemplates::none;
        } else if (!type.isExact()) {
            String unit = "1e" + places;
            return places > 15
                    ? DuckDbTemplates::none
                    : when("abs(#1) < 1e" + (15 - places), function + "(#1 * " + unit + ") / " + unit);
        } else if (mode == RoundingMode.HALF_UP) {
            return always("CAST(#1 AS #T)");
        } else if (mode == RoundingMode.DOWN) {
            return always("CAST(trunc(#1, " + places + ") AS #T)");
        }
        return places == 0 ? always("CAST(" + function + "(#1) AS #T)") : DuckDbTemplates::none;
    }

    private static String onTrino(Expr.Call call) {
        RoundingMode mode = RoundingMode.valueOf(TrinoTemplates.required(call, 2, String.class));
        String function = switch (mode) {
            case CEILING -> "ceil";
            case FLOOR -> "floor";
            case DOWN -> "truncate";
            default -> "round";
        };
        long places = TrinoTemplates.constant(call, 1, Long.class).orElse(-1L);
        if (!call.type().isExact()) {
            int known = places(TrinoTemplates.required(call, 1, Long.class));
            String unit = "DOUBLE '" + Math.pow(10, Math.abs(known)) + "'";
            String scaled = "#1" + (known < 0 ? " / " : " * ") + unit;
            return "IF(abs(" + scaled + ") < " + FIRST_WITHOUT_FRACTION + ", " + function + "(" + scaled + ")"
                    + (known < 0 ? " * " : " / ") + unit + ", #1)";
        } else if (mode == RoundingMode.HALF_UP && places >= 0) {
            return "#1";
        } else if (mode != RoundingMode.HALF_EVEN && places == 0) {
            return function + "(#1)";
        }
        // The number is n, the unit u, and what is cut off r.
        String away = switch (mode) {
            case CEILING -> "r > NUMBER '0'";
            case FLOOR -> "r < NUMBER '0'";
            case DOWN -> "false";
            case HALF_EVEN -> "abs(r + r) > u OR (abs(r + r) = u AND (n - r) % (u + u) <> NUMBER '0')";
            default -> "abs(r + r) >= u";
        };
        String unit = TrinoTemplates.unbounded("'1e' || CAST(-greatest(-39, least(#2, 39)) AS VARCHAR)");
        String rounded = "IF(" + away + ", n - r + IF(r < NUMBER '0', -u, u), n - r)";
        return "CAST("
                + TrinoTemplates.let(
                        "n",
                        TrinoTemplates.unbounded("#1"),
                        TrinoTemplates.let("u", unit, TrinoTemplates.let("r", "n % u", rounded)))
                + " AS #T)";
    }

    private static int places(long asked) {
        return (int) Math.max(-MOST_PLACES, Math.min(asked, MOST_PLACES));
    }

    private static Object rounded(Arguments a) {
        int places = places(a.integer(1));
        RoundingMode mode = a.prepared(a.text(2), RoundingMode.class, RoundingMode::valueOf);
        if (a.resultType().isExact()) {
            return Numbers.fit(a.decimal(0).setScale(places, mode), a.resultType());
        }
        double unit = Math.pow(10, Math.abs(places));
        double scaled = places < 0 ? a.floating(0) / unit : a.floating(0) * unit;
        if (Double.isNaN(scaled) || Math.abs(scaled) >= FIRST_WITHOUT_FRACTION) {
            return a.floating(0);
        }
        double whole = new BigDecimal(scaled).setScale(0, mode).doubleValue();
        return places < 0 ? whole * unit : whole / unit;
    }
}
