package dev.firn.sql.internal.function.numeric;

import static dev.firn.sql.spi.function.DuckDbTemplates.always;
import static dev.firn.sql.spi.function.DuckDbTemplates.when;
import static dev.firn.sql.spi.function.SqlFunction.scalar;
import static dev.firn.sql.spi.value.Numbers.wholeDigits;
import static java.lang.Math.max;
import static java.lang.Math.min;

import dev.firn.api.ErrorCode;
import dev.firn.api.SqlType;
import dev.firn.api.SqlType.Kind;
import dev.firn.sql.internal.function.datetime.DateArithmetic;
import dev.firn.sql.spi.function.CallSite;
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
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;

/** The arithmetic operators, with Snowflake's result types. Exact numbers never pass through a double. */
public final class Arithmetic {
    /** The most digits that DuckDB holds in 64 bits. */
    public static final int NARROW = 18;

    public static final Operation ADD = operation("+", BigDecimal::add, Double::sum, Arithmetic::sumShortcut);
    public static final Operation SUBTRACT =
            operation("-", BigDecimal::subtract, (a, b) -> a - b, Arithmetic::sumShortcut);
    public static final Operation MULTIPLY =
            operation("*", BigDecimal::multiply, (a, b) -> a * b, Arithmetic::productShortcut);

    private static final int KEPT_SCALE = 12;

    /** The digits after the point that Trino keeps in any product or quotient. */
    private static final int SCALE_ON_TRINO = 6;

    private static final Operation DIVIDE = Operation.java("/", Arithmetic::quotient)
            .withShortcut(Arithmetic::quotientShortcut)
            .onTrino(Arithmetic::quotientOnTrino);
    private static final Operation REMAINDER = Operation.java("%", Arithmetic::remainder)
            .withShortcut(Arithmetic::remainderShortcut)
            .onTrino(Arithmetic::remainderOnTrino);

    public static final List<SqlFunction> ALL = List.of(
            scalar("+(a, b)", "", c -> sum(c, ADD)),
            scalar("-(a, b)", "", c -> sum(c, SUBTRACT)),
            scalar("*(a, b)", "", Arithmetic::product),
            scalar("/(a, b)", "", c -> divide(c, c.number(0), c.number(1), 6)),
            scalar("MOD/%(a, b)", "The remainder, with the sign of `a`.", Arithmetic::modulo),
            scalar("UNARY +(number)", "", c -> c.number(0)),
            scalar("UNARY -(number)", "", Arithmetic::negate).onTrino("-#1"),
            scalar("DIV0(a, b)", "`a / b`, but 0 when `b` is 0.", c -> safeDivide(c, c.number(1))),
            scalar(
                    "DIV0NULL(a, b)",
                    "`a / b`, but 0 when `b` is 0 or NULL.",
                    c -> safeDivide(c, c.call("ZEROIFNULL", c.number(1)))));

    private Arithmetic() {}

    private static Operation operation(
            String symbol, BinaryOperator<BigDecimal> exact, DoubleBinaryOperator floating, Operation.Shortcut fast) {
        return Operation.java(
                        symbol,
                        a -> a.resultType().isExact()
                                ? Numbers.fit(exact.apply(a.decimal(0), a.decimal(1)), a.resultType())
                                : (Object) floating.applyAsDouble(a.floating(0), a.floating(1)))
                .withShortcut(fast)
                .onTrino(Arithmetic::onTrino);
    }

    /** Applies an operator in floating point if either operand is a FLOAT, and else with the exact type. */
    private static Expr apply(CallSite site, Operation operation, Expr a, Expr b, int wholeDigits, int scale) {
        if (!a.type().isExact() || !b.type().isExact()) {
            return site.apply(operation, SqlType.DOUBLE, site.cast(a, SqlType.DOUBLE), site.cast(b, SqlType.DOUBLE));
        }
        // Integers stay in 64 bits where they surely fit, and where one is a full INT, whose overflow is an error.
        boolean integers = a.type().kind() == Kind.INTEGER && b.type().kind() == Kind.INTEGER && scale == 0;
        boolean full = max(a.type().precision(), b.type().precision()) > NARROW;
        return integers && (wholeDigits <= NARROW || full)
                ? site.apply(operation, SqlType.integer(min(wholeDigits, NARROW + 1)), a, b)
                : site.apply(operation, Numbers.decimal(wholeDigits, scale), a, b);
    }

    private static Expr sum(Invocation c, Operation operation) {
        if (c.type(0).kind() == Kind.DATE || c.type(1).kind() == Kind.DATE) {
            return DateArithmetic.days(c, operation.equals(ADD));
        }
        SqlType a = c.number(0).type();
        SqlType b = c.number(1).type();
        return apply(
                c,
                operation,
                c.number(0),
                c.number(1),
                max(wholeDigits(a), wholeDigits(b)) + 1,
                max(a.scale(), b.scale()));
    }

    private static Expr product(Invocation c) {
        SqlType a = c.number(0).type();
        SqlType b = c.number(1).type();
        int scale = min(a.scale() + b.scale(), max(max(a.scale(), b.scale()), KEPT_SCALE));
        return apply(c, MULTIPLY, c.number(0), c.number(1), wholeDigits(a) + wholeDigits(b), scale);
    }

    /**
     * Divides two numbers. An exact quotient has {@code moreDigits} more digits of scale than the dividend, up to
     * twelve.
     */
    public static Expr divide(CallSite site, Expr a, Expr b, int moreDigits) {
        int scale = max(a.type().scale(), min(a.type().scale() + moreDigits, KEPT_SCALE));
        return apply(site, DIVIDE, a, b, wholeDigits(a.type()) + b.type().scale(), scale);
    }

    private static Expr safeDivide(Invocation c, Expr divisor) {
        return Exprs.let(List.of(c.number(0), divisor), both -> {
            Expr quotient = divide(c, both.get(0), both.get(1), 6);
            Expr zero = c.compare(Expr.Operator.EQUAL, both.get(1), Exprs.of(0));
            return Exprs.when(
                    Exprs.and(zero, Exprs.isNotNull(both.get(0))), c.cast(Exprs.of(0), quotient.type()), quotient);
        });
    }

    private static Expr modulo(Invocation c) {
        SqlType a = c.number(0).type();
        SqlType b = c.number(1).type();
        return apply(
                c, REMAINDER, c.number(0), c.number(1), max(wholeDigits(a), wholeDigits(b)), max(a.scale(), b.scale()));
    }

    private static Expr negate(Invocation c) {
        return c.java(
                c.number(0).type(),
                a -> a.resultType().isExact()
                        ? Numbers.fit(a.decimal(0).negate(), a.resultType())
                        : (Object) (-a.floating(0)),
                always("(-#1)"),
                c.number(0));
    }

    private static Object quotient(Arguments a) {
        requireDivisor(a);
        SqlType type = a.resultType();
        return type.isExact()
                ? Numbers.fit(a.decimal(0).divide(a.decimal(1), type.scale(), RoundingMode.HALF_UP), type)
                : (Object) (a.floating(0) / a.floating(1));
    }

    private static Object remainder(Arguments a) {
        requireDivisor(a);
        return a.resultType().isExact()
                ? Numbers.fit(a.decimal(0).remainder(a.decimal(1)), a.resultType())
                : (Object) (a.floating(0) % a.floating(1));
    }

    private static void requireDivisor(Arguments a) {
        if (((Number) a.value(1)).doubleValue() == 0) {
            throw ErrorCode.DIVISION_BY_ZERO.error("Division by zero");
        }
    }

    private static Expr sumShortcut(Expr.Call call, Operation kernel) {
        String operator = " " + kernel.name() + " ";
        if (call.type().kind() == Kind.DECIMAL
                && call.arguments().stream().anyMatch(each -> wholeDigits(each.type()) > wholeDigits(call.type()))) {
            // An operand may not fit the common scale, which is no error beside NULL or a number that cancels it.
            return DuckDbTemplates.unlessNull("TRY_CAST(#1 AS #T)" + operator + "TRY_CAST(#2 AS #T)")
                    .apply(call, kernel);
        }
        return always(
                        call.type().kind() == Kind.DECIMAL
                                ? "CAST(" + decimal(call, 0, 1) + operator + decimal(call, 1, 1) + " AS #T)"
                                : "(#1" + operator + "#2)")
                .apply(call, kernel);
    }

    /**
     * The shortcut of a product. DuckDB multiplies two narrow decimals in 64 bits, whatever the product needs, so one
     * is widened.
     */
    private static Expr productShortcut(Expr.Call call, Operation kernel) {
        SqlType a = call.arguments().get(0).type();
        SqlType b = call.arguments().get(1).type();
        int digits = a.precision() + b.precision();
        if (call.type().kind() != Kind.DECIMAL) {
            return always("(#1 * #2)").apply(call, kernel);
        } else if (digits > SqlType.MAX_PRECISION
                && a.scale() + b.scale() > call.type().scale()) {
            return DuckDbTemplates.none(call, kernel);
        }
        String left = decimal(call, 0, digits > NARROW ? NARROW + 1 : 1);
        return always("CAST(" + left + " * " + decimal(call, 1, 1) + " AS #T)").apply(call, kernel);
    }

    /** Divides the unscaled values as 64-bit integers where they are small enough, rounding half away from zero. */
    private static Expr quotientShortcut(Expr.Call call, Operation kernel) {
        if (!call.type().isExact()) {
            return when("#2 <> 0", "(#1 / #2)").apply(call, kernel);
        }
        int left = call.arguments().get(0).type().scale();
        int right = call.arguments().get(1).type().scale();
        int scale = call.type().scale();
        int dividendDigits = NARROW - max(scale + right + 1, 2 * left);
        int divisorDigits = NARROW - 2 * right;
        if (min(dividendDigits, divisorDigits) < 1) {
            return DuckDbTemplates.none(call, kernel);
        }
        String guard = below("#1", dividendDigits) + " AND " + below("#2", divisorDigits) + " AND #2 <> 0";
        String doubled =
                unscaled("#1", left) + " * 2" + "0".repeat(scale - left + right) + " // " + unscaled("#2", right);
        String rounded = "(" + doubled + " + sign(#1) * sign(#2)) // 2";
        String unit = BigDecimal.ONE.movePointLeft(scale).toPlainString();
        return when(guard, "CAST(CAST(" + rounded + " AS DECIMAL(18,0)) * " + unit + " AS #T)")
                .apply(call, kernel);
    }

    private static Expr remainderShortcut(Expr.Call call, Operation kernel) {
        return call.type().kind() == Kind.DECIMAL
                ? DuckDbTemplates.none(call, kernel)
                : when("#2 > 0", "(#1 % #2)").apply(call, kernel);
    }

    /**
     * Translates an operator. Trino drops digits after the point where its own type for the result would pass 38
     * digits.
     */
    private static String onTrino(Expr.Call call) {
        String operator = " " + call.operation().name() + " ";
        if (call.type().kind() != Kind.DECIMAL) {
            return "#1" + operator + "#2";
        }
        SqlType a = TrinoTemplates.typeOf(call, 0);
        SqlType b = TrinoTemplates.typeOf(call, 1);
        boolean exact = call.operation().equals(MULTIPLY)
                ? a.scale() + b.scale() <= max(SCALE_ON_TRINO, SqlType.MAX_PRECISION - wholeDigits(a) - wholeDigits(b))
                : max(wholeDigits(a), wholeDigits(b)) + call.type().scale() <= SqlType.MAX_PRECISION;
        return exact
                ? decimal(call, 0, 1) + operator + decimal(call, 1, 1)
                : TrinoTemplates.unbounded("#1") + operator + TrinoTemplates.unbounded("#2");
    }

    /**
     * Translates a division. Trino rounds the quotient before Firn's cast does, which is harmless if it keeps more
     * extra digits than the divisor has.
     */
    private static String quotientOnTrino(Expr.Call call) {
        if (!call.type().isExact()) {
            return byNonZero("#1 / #2");
        }
        int scale = call.type().scale();
        int whole = wholeDigits(TrinoTemplates.typeOf(call, 0));
        SqlType divisor = TrinoTemplates.typeOf(call, 1);
        return whole + divisor.scale() + max(SCALE_ON_TRINO, scale + divisor.precision() + 1) <= SqlType.MAX_PRECISION
                ? "CAST(#1 AS DECIMAL(" + (whole + scale) + "," + scale + ")) / " + decimal(call, 1, 1)
                : byNonZero(roundableOnTrino(TrinoTemplates.unbounded("#1"), TrinoTemplates.unbounded("#2"), scale));
    }

    /** Returns the quotient of two unbounded numbers, cut off one digit after a scale, so that a cast rounds it once. */
    public static String roundableOnTrino(String dividend, String divisor, int scale) {
        return "(%s * NUMBER '1e%s' - %1$s * NUMBER '1e%2$s' %% %s) / %3$s * NUMBER '1e-%2$s'"
                .formatted(dividend, scale + 1, divisor);
    }

    private static String remainderOnTrino(Expr.Call call) {
        return byNonZero(
                call.type().kind() == Kind.DECIMAL
                        ? TrinoTemplates.unbounded("#1") + " % " + TrinoTemplates.unbounded("#2")
                        : "#1 % #2");
    }

    private static String byNonZero(String sql) {
        return "IF(#2 = 0 AND #1 IS NOT NULL, " + TrinoTemplates.fail(ErrorCode.DIVISION_BY_ZERO, "'Division by zero'")
                + ", " + sql + ")";
    }

    private static String below(String number, int digits) {
        return "abs(CAST(" + number + " AS DOUBLE)) < 9e" + (digits - 1);
    }

    private static String unscaled(String number, int scale) {
        return scale == 0
                ? "CAST(" + number + " AS BIGINT)"
                : "CAST(CAST(" + number + " AS DECIMAL(18," + scale + ")) * 1" + "0".repeat(scale) + " AS BIGINT)";
    }

    private static String decimal(Expr.Call call, int index, int leastDigits) {
        SqlType type = call.arguments().get(index).type();
        return "CAST(#" + (index + 1) + " AS DECIMAL(" + max(type.precision(), leastDigits) + "," + type.scale() + "))";
    }
}
