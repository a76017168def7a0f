package dev.firn.dynamic.internal.normal;

import dev.firn.api.SqlType;
import dev.firn.sql.spi.builtin.Functions;
import dev.firn.sql.spi.builtin.Operations;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.ArrayList;
import java.util.List;

/**
 * Rewrites floating-point sums into exact ones, which fold without drift and do not depend on the order of their terms.
 *
 * <p>A value from 2^-26 up to 2^48 is, exactly, two 63-bit integers: its limbs. Each limb is summed, and the total is
 * rounded at the end. The rare other values, NaN and the infinities among them, are summed apart as they are.
 */
public final class FloatSums {
    private static final String SCALE = "32768e0";
    private static final String LIMB = "9223372036854775808e0";
    private static final Operation FITS =
            operation("abs(#1) < 281474976710656e0 AND (abs(#1) >= 1.4901161193847656e-8 OR #1 = 0)");
    private static final Operation HIGH = limb("HIGH LIMB", "CAST(%s(#1) AS BIGINT)");
    private static final Operation LOW = limb("LOW LIMB", "CAST((#1 - %s(#1)) * " + LIMB + " AS BIGINT)");

    /** DuckDB converts the two 64-bit halves apart, so Trino must too, or it may round the other way. */
    private static final Operation TO_FLOAT = Operation.embedded("LIMB TOTAL", "(sign(#1) * CAST(abs(#1) AS DOUBLE))")
            .onTrino("(CAST(#1 % DECIMAL '18446744073709551616' AS DOUBLE)"
                    + " + CAST(#1 - #1 % DECIMAL '18446744073709551616' AS DOUBLE))");

    private final List<Assignment> values = new ArrayList<>();
    private final List<Assignment> scaled = new ArrayList<>();
    private final List<Assignment> aggregates;

    private FloatSums(List<Assignment> others) {
        this.aggregates = new ArrayList<>(others);
    }

    private static Operation limb(String name, String template) {
        return Operation.embedded(name, template.formatted("trunc")).onTrino(template.formatted("truncate"));
    }

    /** Returns an expression whose template means the same to every warehouse. */
    public static Expr sql(SqlType type, String template, Expr... arguments) {
        return Exprs.call(operation(template), type, arguments);
    }

    private static Operation operation(String template) {
        String sql = "(" + template + ")";
        return Operation.embedded("FOLD", sql).onTrino(sql);
    }

    /** Rewrites one operator, if it has such sums. */
    public static Plan exact(Plan operator) {
        return areIn(operator) ? rewritten((Plan.Aggregate) operator) : operator;
    }

    /** Tells whether an operator is an aggregation with a floating-point sum. */
    public static boolean areIn(Plan operator) {
        return operator instanceof Plan.Aggregate && operator.exprs().stream().anyMatch(FloatSums::isFloatSum);
    }

    /** Tells whether a function sums the values that have no limbs. */
    public static boolean isOfOthers(Expr.Aggregate function) {
        return function.filter() instanceof Expr.Not not
                && not.operand() instanceof Expr.Call call
                && call.operation().equals(FITS);
    }

    private static boolean isFloatSum(Expr expr) {
        return expr instanceof Expr.Aggregate sum
                && sum.operation().equals(Operations.SUM)
                && sum.type().kind() == SqlType.Kind.DOUBLE
                && !sum.distinct();
    }

    /** Tells whether a sum is that of a limb, which every row has. */
    public static boolean isLimb(Expr.Aggregate sum) {
        return sum.filter().equals(Exprs.TRUE)
                && sum.arguments().get(0) instanceof Expr.Call call
                && (call.operation().equals(HIGH) || call.operation().equals(LOW));
    }

    private static Plan rewritten(Plan.Aggregate groups) {
        FloatSums sums = new FloatSums(groups.aggregates().stream()
                .filter(each -> !isFloatSum(each.value()))
                .toList());
        List<Assignment> output =
                new ArrayList<>(groups.keys().stream().map(Assignment::keep).toList());
        for (Assignment each : groups.aggregates()) {
            output.add(
                    isFloatSum(each.value())
                            ? new Assignment(each.column(), sums.total((Expr.Aggregate) each.value()))
                            : Assignment.keep(each.column()));
        }
        Plan input = Plans.extend(Plans.extend(groups.input(), sums.values), sums.scaled);
        return new Plan.Project(new Plan.Aggregate(input, groups.keys(), groups.sets(), sums.aggregates), output);
    }

    private Expr total(Expr.Aggregate sum) {
        Expr argument = Exprs.when(sum.filter(), sum.arguments().get(0), Exprs.nullOf(SqlType.DOUBLE));
        Expr value = Exprs.isAtom(argument) ? argument : named(values, "VALUE", argument);
        Expr fits = Exprs.call(FITS, SqlType.BOOLEAN, value);
        Expr shifted = named(
                scaled,
                "SCALED",
                sql(SqlType.DOUBLE, "CASE WHEN #2 THEN #1 * " + SCALE + " ELSE 0e0 END", value, fits));
        Expr.Aggregate others = new Expr.Aggregate(Operations.SUM, List.of(value), SqlType.DOUBLE);
        return sql(
                SqlType.DOUBLE,
                "CASE WHEN #1 > 0 THEN (#2 + #3 / " + LIMB + ") / " + SCALE + " + coalesce(#4, 0e0) END",
                named(aggregates, "VALUES", Functions.call("COUNT", value)),
                limbTotal(HIGH, shifted),
                limbTotal(LOW, shifted),
                named(aggregates, "OTHERS", others.withFilter(new Expr.Not(fits))));
    }

    private Expr limbTotal(Operation limb, Expr shifted) {
        Expr total = named(aggregates, "LIMB", Functions.call("SUM", Exprs.call(limb, SqlType.BIGINT, shifted)));
        return Exprs.call(TO_FLOAT, SqlType.DOUBLE, total);
    }

    /** Returns the column that has a value, which is added to a list unless it is there. */
    private static Expr named(List<Assignment> list, String name, Expr value) {
        Assignment found = list.stream()
                .filter(each -> each.value().equals(value))
                .findFirst()
                .orElseGet(() -> Assignment.of(name, value));
        if (!list.contains(found)) {
            list.add(found);
        }
        return found.column().reference();
    }
}
