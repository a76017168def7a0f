package dev.firn.sql.internal.function.numeric;

import static dev.firn.api.SqlType.BIGINT;
import static dev.firn.api.SqlType.DOUBLE;
import static dev.firn.sql.spi.function.DuckDbTemplates.when;
import static dev.firn.sql.spi.function.SqlFunction.scalar;

import dev.firn.api.ErrorCode;
import dev.firn.api.SqlType;
import dev.firn.sql.spi.function.SqlFunction;
import dev.firn.sql.spi.plan.Arguments;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Kernel;
import dev.firn.sql.spi.trino.TrinoTemplates;
import dev.firn.sql.spi.value.Numbers;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Powers, logarithms and trigonometry. They work in FLOAT, and an argument outside the domain is an error. */
public final class MathFunctions {
    private static final int LARGEST_FACTORIAL = 33;

    public static final List<SqlFunction> ALL = List.of(
            binary("POWER/POW(base, exponent)", "The power.", Math::pow, "#1 > 0 AND isfinite(#2)", "pow(#1, #2)"),
            unary("SQUARE", "The square.", x -> x * x, "true", "#1 * #1").onTrino("#1 * #1"),
            unary("SQRT", "The square root.", Math::sqrt, "#1 >= 0", "sqrt(#1)")
                    .onTrino("IF(#1 < 0, "
                            + TrinoTemplates.fail(
                                    ErrorCode.INVALID_ARGUMENT,
                                    "'Invalid floating point operation: SQRT(' || format('%s', #1) || ')'")
                            + ", sqrt(#1))"),
            unary("CBRT", "The cube root.", Math::cbrt, "true", "cbrt(#1)"),
            unary("EXP", "The power of e.", Math::exp, "true", "exp(#1)"),
            unary("LN", "The natural logarithm.", MathFunctions::logarithm, "#1 > 0", "ln(#1)"),
            binary(
                    "LOG(base, number)",
                    "The logarithm to a base.",
                    (base, x) -> base == 1 || base <= 0 || x <= 0 ? Double.NaN : Math.log10(x) / Math.log10(base),
                    "#1 > 0 AND #1 <> 1 AND #2 > 0 AND isfinite(#1)",
                    "log10(#2) / log10(#1)"),
            scalar("PI()", "The number π.", c -> new Expr.Constant(Math.PI, DOUBLE)),
            unary("SIN", "The sine of an angle in radians.", Math::sin, "isfinite(#1)", "sin(#1)"),
            unary("COS", "The cosine.", Math::cos, "isfinite(#1)", "cos(#1)"),
            unary("TAN", "The tangent.", Math::tan, "isfinite(#1)", "tan(#1)"),
            unary("COT", "The cotangent.", x -> 1 / Math.tan(x), "isfinite(#1) AND #1 <> 0", "1 / tan(#1)"),
            unary("ASIN", "The inverse sine.", Math::asin, "abs(#1) <= 1", "asin(#1)"),
            unary("ACOS", "The inverse cosine.", Math::acos, "abs(#1) <= 1", "acos(#1)"),
            unary("ATAN", "The inverse tangent.", Math::atan, "true", "atan(#1)"),
            binary("ATAN2(y, x)", "The angle of a point.", Math::atan2, "true", "atan2(#1, #2)"),
            unary("SINH", "The hyperbolic sine.", Math::sinh, "true", "sinh(#1)"),
            unary("COSH", "The hyperbolic cosine.", Math::cosh, "true", "cosh(#1)"),
            unary("TANH", "The hyperbolic tangent.", Math::tanh, "true", "tanh(#1)"),
            scalar("ASINH(number)", "The inverse hyperbolic sine.", c -> c.sql(DOUBLE, "asinh(#1)", c.as(0, DOUBLE))),
            unary(
                    "ACOSH",
                    "The inverse hyperbolic cosine.",
                    x -> Math.log(x) + Math.log1p(Math.sqrt(x - 1) / x * Math.sqrt(x + 1)),
                    "#1 >= 1",
                    "acosh(#1)"),
            unary(
                    "ATANH",
                    "The inverse hyperbolic tangent.",
                    x -> (Math.log1p(x) - Math.log1p(-x)) / 2,
                    "abs(#1) < 1",
                    "atanh(#1)"),
            unary("DEGREES", "Radians as degrees.", x -> x * (180 / Math.PI), "true", "#1 * (180 / pi())")
                    .onTrino("#1 * (180 / pi())"),
            unary("RADIANS", "Degrees as radians.", x -> x * (Math.PI / 180), "true", "#1 * (pi() / 180)")
                    .onTrino("#1 * (pi() / 180)"),
            scalar(
                    "FACTORIAL(n)",
                    "The exact factorial, for 0 to 33.",
                    c -> c.java(SqlType.NUMBER, MathFunctions::factorial, c.integer(0))),
            scalar(
                    "WIDTH_BUCKET(number, low, high, buckets)",
                    "The bucket, from 1, among so many of equal width; 0 below `low` and `buckets + 1` from `high` on.",
                    c -> c.java(BIGINT, MathFunctions::bucket, c.number(0), c.number(1), c.number(2), c.integer(3))));

    private MathFunctions() {}

    private static SqlFunction unary(String name, String summary, DoubleUnaryOperator f, String guard, String sql) {
        Kernel kernel = a -> checked(name, f.applyAsDouble(a.floating(0)), a);
        return scalar(name + "(number)", summary, c -> c.java(DOUBLE, kernel, when(guard, sql), c.as(0, DOUBLE)));
    }

    private static SqlFunction binary(String usage, String summary, DoubleBinaryOperator f, String guard, String sql) {
        String name = usage.replaceFirst("\\W.*", "");
        Kernel kernel = a -> checked(name, f.applyAsDouble(a.floating(0), a.floating(1)), a);
        return scalar(usage, summary, c -> c.java(DOUBLE, kernel, when(guard, sql), c.as(0, DOUBLE), c.as(1, DOUBLE)));
    }

    private static double logarithm(double x) {
        return x <= 0 ? Double.NaN : Math.log(x);
    }

    private static double checked(String name, double result, Arguments a) {
        if (Double.isNaN(result) && IntStream.range(0, a.count()).noneMatch(i -> Double.isNaN(a.floating(i)))) {
            throw ErrorCode.INVALID_ARGUMENT.error("Invalid floating point operation: "
                    + IntStream.range(0, a.count())
                            .mapToObj(i -> Numbers.text(a.floating(i)))
                            .collect(Collectors.joining(", ", name + "(", ")")));
        }
        return result;
    }

    private static Object factorial(Arguments a) {
        if (a.integer(0) < 0 || a.integer(0) > LARGEST_FACTORIAL) {
            throw Numbers.outOfRange(Long.toString(a.integer(0))).withRemedy("FACTORIAL takes 0 to 33.");
        }
        return IntStream.rangeClosed(1, (int) a.integer(0))
                .mapToObj(BigDecimal::valueOf)
                .reduce(BigDecimal.ONE, BigDecimal::multiply);
    }

    private static Object bucket(Arguments a) {
        BigDecimal low = Numbers.exact(a.value(1));
        BigDecimal width = Numbers.exact(a.value(2)).subtract(low);
        BigDecimal buckets = a.decimal(3);
        if (width.signum() <= 0 || buckets.signum() <= 0) {
            throw ErrorCode.INVALID_ARGUMENT.error("WIDTH_BUCKET needs low below high, and at least one bucket");
        }
        BigDecimal before =
                Numbers.exact(a.value(0)).subtract(low).multiply(buckets).divide(width, 0, RoundingMode.FLOOR);
        return before.min(buckets).add(BigDecimal.ONE).max(BigDecimal.ZERO).longValueExact();
    }
}
