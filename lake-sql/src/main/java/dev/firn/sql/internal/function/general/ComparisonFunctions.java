package dev.firn.sql.internal.function.general;

import static dev.firn.sql.spi.function.SqlFunction.scalar;

import dev.firn.api.SqlType;
import dev.firn.sql.internal.convert.Coercion;
import dev.firn.sql.spi.function.Invocation;
import dev.firn.sql.spi.function.SqlFunction;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Expr.Operator;
import dev.firn.sql.spi.plan.Exprs;
import java.util.List;

/** Comparison and logic. */
public final class ComparisonFunctions {
    public static final List<SqlFunction> ALL = List.of(
            comparison(Operator.EQUAL),
            comparison(Operator.NOT_EQUAL),
            comparison(Operator.LESS),
            comparison(Operator.LESS_OR_EQUAL),
            comparison(Operator.GREATER),
            comparison(Operator.GREATER_OR_EQUAL),
            scalar(
                    "EQUAL_NULL(a, b)",
                    "Equality under which NULL equals NULL; also written `a IS NOT DISTINCT FROM b`.",
                    c -> c.compare(Operator.NOT_DISTINCT, c.value(0), c.value(1))),
            scalar("IS NULL(value)", "", c -> new Expr.IsNull(c.value(0))),
            scalar("BETWEEN(value, low, high)", "", ComparisonFunctions::between),
            scalar("IN(value, candidate [, ...])", "", ComparisonFunctions::in),
            scalar("AND(condition [, ...])", "", c -> Exprs.and(conditions(c))),
            scalar("OR(condition [, ...])", "", c -> Exprs.or(conditions(c))),
            scalar("NOT(condition)", "", c -> new Expr.Not(c.as(0, SqlType.BOOLEAN))));

    private ComparisonFunctions() {}

    private static SqlFunction comparison(Operator operator) {
        return scalar(operator.symbol() + "(a, b)", "", c -> c.compare(operator, c.value(0), c.value(1)));
    }

    private static Expr between(Invocation c) {
        return Exprs.let(
                c.value(0),
                value -> Exprs.and(
                        c.compare(Operator.GREATER_OR_EQUAL, value, c.value(1)),
                        c.compare(Operator.LESS_OR_EQUAL, value, c.value(2))));
    }

    private static Expr in(Invocation c) {
        List<Expr> values = Coercion.forComparison(c, c.values());
        return new Expr.In(values.get(0), values.subList(1, values.size()));
    }

    private static List<Expr> conditions(Invocation c) {
        return c.values().stream()
                .map(value -> c.coerce(value, SqlType.BOOLEAN))
                .toList();
    }
}
