package dev.firn.sql.internal.function.aggregate;

import static dev.firn.api.SqlType.BIGINT;
import static dev.firn.api.SqlType.DOUBLE;
import static dev.firn.sql.spi.function.SqlFunction.aggregate;

import dev.firn.api.ErrorCode;
import dev.firn.api.SqlType;
import dev.firn.sql.internal.convert.Coercion;
import dev.firn.sql.internal.function.numeric.Arithmetic;
import dev.firn.sql.spi.function.Invocation;
import dev.firn.sql.spi.function.SqlFunction;
import dev.firn.sql.spi.plan.Arguments;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.SortKey;
import dev.firn.sql.spi.trino.TrinoTemplates;
import dev.firn.sql.spi.value.Numbers;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Aggregates that describe how numbers are distributed. */
public final class StatisticalAggregates {
    private static final int KEPT_SCALE = 12;
    private static final int EXACT_IN_DOUBLE = 15;
    private static final BigDecimal HALF = new BigDecimal("0.5");

    public static final List<SqlFunction> ALL = List.of(
            aggregate(
                    "MEDIAN(number)",
                    "The middle value, with three more digits of scale.",
                    StatisticalAggregates::median),
            aggregate(
                    "PERCENTILE_CONT(fraction)",
                    "With `WITHIN GROUP (ORDER BY number)`: the interpolated percentile, with three more digits of"
                            + " scale. An exact one of more than 15 digits is refused.",
                    StatisticalAggregates::continuous),
            aggregate(
                    "PERCENTILE_DISC(fraction)",
                    "With `WITHIN GROUP (ORDER BY value)`: the first value that reaches the fraction.",
                    StatisticalAggregates::discrete),
            aggregate(
                    "APPROX_PERCENTILE(number, fraction)",
                    "The interpolated percentile, as a FLOAT.",
                    c -> c.aggregate(DOUBLE, "quantile_cont", c.as(0, DOUBLE), constant(fraction(c, 1)))),
            aggregate(
                    "VARIANCE/VAR_SAMP/VARIANCE_SAMP(number)",
                    "The sample variance. An exact one has twice the scale and six more, up to twelve.",
                    c -> variance(c, 1)),
            aggregate("VAR_POP/VARIANCE_POP(number)", "The population variance.", c -> variance(c, 0)),
            floating("STDDEV/STDDEV_SAMP(number)", "The sample standard deviation.", "stddev_samp"),
            floating("STDDEV_POP(number)", "The population standard deviation.", "stddev_pop"),
            ratio("SKEW(number)", "The sample skewness.", "skewness"),
            ratio("KURTOSIS(number)", "The sample excess kurtosis.", "kurtosis"),
            floating("COVAR_SAMP(y, x)", "The sample covariance of the pairs without NULL.", "covar_samp"),
            floating("COVAR_POP(y, x)", "The population covariance.", "covar_pop"),
            ratio("CORR(y, x)", "The correlation coefficient; NULL if either side is constant.", "corr"),
            ratio("REGR_SLOPE(y, x)", "The slope of the least-squares line.", "regr_slope"),
            ratio("REGR_INTERCEPT(y, x)", "The intercept of the least-squares line.", "regr_intercept"),
            ratio("REGR_R2(y, x)", "The coefficient of determination.", "regr_r2"),
            aggregate("REGR_COUNT(y, x)", "The number of pairs.", c -> c.aggregate(BIGINT, "regr_count", doubles(c))),
            floating("REGR_AVGX(y, x)", "The mean of x over the pairs.", "regr_avgx"),
            floating("REGR_AVGY(y, x)", "The mean of y over the pairs.", "regr_avgy"),
            floating("REGR_SXX(y, x)", "The sum of squares of x about its mean.", "regr_sxx"),
            floating("REGR_SYY(y, x)", "The sum of squares of y about its mean.", "regr_syy"),
            floating("REGR_SXY(y, x)", "The sum of products about the means.", "regr_sxy"));

    private StatisticalAggregates() {}

    private static Expr[] doubles(Invocation c) {
        return IntStream.range(0, c.count()).mapToObj(i -> c.as(i, DOUBLE)).toArray(Expr[]::new);
    }

    private static SqlFunction floating(String usage, String summary, String embedded) {
        return aggregate(usage, summary, c -> c.aggregate(DOUBLE, embedded, doubles(c)));
    }

    /** Declares an aggregate that divides by a variance. Where that is zero, DuckDB gives NaN and this gives NULL. */
    private static SqlFunction ratio(String usage, String summary, String embedded) {
        return aggregate(
                        usage,
                        summary,
                        c -> c.sql(
                                DOUBLE,
                                "CASE WHEN isfinite(#1) THEN #1 END",
                                c.aggregate(DOUBLE, embedded, doubles(c))))
                .onTrino("IF(is_finite(#1), #1)");
    }

    private static BigDecimal fraction(Invocation c, int index) {
        BigDecimal fraction = c.constant(index, SqlType.decimal(SqlType.MAX_PRECISION, 17), BigDecimal.class);
        c.refuse(fraction.signum() < 0 || fraction.compareTo(BigDecimal.ONE) > 0, "takes a fraction from 0 to 1");
        return fraction.stripTrailingZeros();
    }

    private static Expr constant(BigDecimal fraction) {
        return new Expr.Constant(fraction, Numbers.decimal(1, fraction.scale()));
    }

    private static SortKey key(Invocation c) {
        c.refuse(c.withinGroup().size() != 1, "needs WITHIN GROUP (ORDER BY ...) with one key");
        return c.withinGroup().get(0);
    }

    private static SqlType interpolated(SqlType type) {
        int whole = Numbers.wholeDigits(type);
        return Numbers.decimal(whole, Math.min(type.scale() + 3, SqlType.MAX_PRECISION - 1));
    }

    private static Expr median(Invocation c) {
        return median(c, BasicAggregates.summand(c));
    }

    /** Binds MEDIAN. An exact one averages the two middle values; in DuckDB a negative fraction counts from the top. */
    private static Expr median(Invocation c, Expr number) {
        SqlType type = number.type();
        if (!type.isExact()) {
            return c.aggregate(DOUBLE, "quantile_cont", number, constant(HALF));
        }
        Expr middle = c.java(
                interpolated(type),
                a -> Numbers.fit(a.decimal(0).add(a.decimal(1)).multiply(HALF), a.resultType()),
                c.aggregate(type, "quantile_disc", number, constant(HALF)),
                c.aggregate(type, "quantile_disc", number, constant(HALF.negate())));
        return TrinoTemplates.translated(
                middle,
                "(" + TrinoTemplates.unbounded("#1") + " + " + TrinoTemplates.unbounded("#2") + ") * NUMBER '0.5'");
    }

    private static Expr discrete(Invocation c) {
        SortKey key = key(c);
        BigDecimal fraction = fraction(c, 0);
        c.refuse(key.key().type().isJson(), "cannot order by " + key.key().type());
        if (key.descending()) {
            fraction = fraction.signum() == 0 ? BigDecimal.ONE : fraction.negate();
        }
        return c.aggregate(key.key().type(), "quantile_disc", key.key(), constant(fraction));
    }

    /**
     * Binds PERCENTILE_CONT. DuckDB interpolates in floating point; the true result has few digits, so rounding to them
     * recovers it.
     */
    private static Expr continuous(Invocation c) {
        SortKey key = key(c);
        Expr number = Coercion.number(c, key.key()).orElseThrow(c::mismatch);
        BigDecimal fraction = key.descending() ? BigDecimal.ONE.subtract(fraction(c, 0)) : fraction(c, 0);
        if (fraction.compareTo(HALF) == 0) {
            return median(c, number);
        }
        Expr approximate = c.aggregate(DOUBLE, "quantile_cont", c.cast(number, DOUBLE), constant(fraction));
        if (!number.type().isExact()) {
            return approximate;
        }
        Expr scale = Exprs.of((long) number.type().scale() + fraction.scale());
        return TrinoTemplates.translated(
                c.java(interpolated(number.type()), StatisticalAggregates::recovered, approximate, scale), call -> {
                    long digits = TrinoTemplates.required(call, 1, Long.class);
                    return "IF(abs(#1) >= 1e"
                            + (EXACT_IN_DOUBLE - Math.min(digits, call.type().scale())) + ", "
                            + TrinoTemplates.refuse("PERCENTILE_CONT with an exact result of more than 15 digits")
                            + ", CAST(#1 AS DECIMAL(38," + Math.min(digits, 30) + ")))";
                });
    }

    private static Object recovered(Arguments a) {
        BigDecimal result = BigDecimal.valueOf(a.floating(0)).setScale((int) a.integer(1), RoundingMode.HALF_UP);
        int shown = Math.min(result.scale(), a.resultType().scale());
        if (result.setScale(shown, RoundingMode.HALF_UP).precision() > EXACT_IN_DOUBLE) {
            throw ErrorCode.UNSUPPORTED
                    .error("PERCENTILE_CONT is not supported for exact results of more than 15 digits")
                    .withRemedy("Cast the key to FLOAT, or use PERCENTILE_DISC.");
        }
        return Numbers.fit(result, a.resultType());
    }

    /**
     * Binds a variance. An exact one comes from the count, the sum and the sum of squares; a sample has one degree of
     * freedom less.
     */
    private static Expr variance(Invocation c, int lostDegrees) {
        Expr number = BasicAggregates.summand(c);
        int scale = number.type().scale();
        SqlType type = SqlType.decimal(SqlType.MAX_PRECISION, Math.max(scale, Math.min(2 * scale + 6, KEPT_SCALE)));
        if (!number.type().isExact() || c.distinct() || 2 * scale > KEPT_SCALE) {
            Expr floating = c.aggregate(DOUBLE, lostDegrees == 0 ? "var_pop" : "var_samp", c.cast(number, DOUBLE));
            return number.type().isExact() ? c.cast(floating, type) : floating;
        }
        Expr wide = c.cast(number, SqlType.decimal(SqlType.MAX_PRECISION, scale));
        Expr exact = c.java(
                type,
                StatisticalAggregates::fromSums,
                c.aggregate(SqlType.integer(18), "count", number),
                c.aggregate(wide.type(), "sum", number),
                c.aggregate(SqlType.decimal(SqlType.MAX_PRECISION, 2 * scale), "sum", c.call("*", wide, wide)),
                Exprs.of(lostDegrees));
        String spread = "(CAST(#1 AS NUMBER) * CAST(#3 AS NUMBER) - CAST(#2 AS NUMBER) * CAST(#2 AS NUMBER))";
        return TrinoTemplates.translated(
                exact,
                "IF(#1 > #4, "
                        + Arithmetic.roundableOnTrino(
                                spread, "(CAST(#1 AS NUMBER) * CAST(#1 - #4 AS NUMBER))", type.scale())
                        + ")");
    }

    private static @Nullable Object fromSums(Arguments a) {
        BigDecimal count = a.decimal(0);
        BigDecimal divisor = count.multiply(count.subtract(a.decimal(3)));
        BigDecimal spread = count.multiply(a.decimal(2)).subtract(a.decimal(1).pow(2));
        return divisor.signum() == 0
                ? null
                : Numbers.fit(spread.divide(divisor, a.resultType().scale(), RoundingMode.HALF_UP), a.resultType());
    }
}
