package dev.firn.dynamic.internal.normal;

import dev.firn.api.SqlType;
import dev.firn.sql.spi.builtin.Operations;
import dev.firn.sql.spi.optimize.EvaluationOrder;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.plan.Plan;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Tells which expressions a rewrite or a rule must not show more rows than the query does. It knows more than {@link
 * EvaluationOrder#mayFail}: arithmetic whose type has room for every result cannot fail.
 */
public final class FailingExprs {
    private static final Set<Operation> ARITHMETIC = Set.of(Operations.ADD, Operations.SUBTRACT, Operations.MULTIPLY);

    private FailingExprs() {}

    /** Tells whether some rows may make an expression fail, and others not. Subqueries' plans are left aside. */
    public static boolean canFail(Expr expr) {
        return expr.anyMatch(each -> each instanceof Expr.Call call
                && call.operation().kernel().isPresent()
                && call.anyMatch(part -> part instanceof Expr.Reference || isSummary(part))
                && !isSafe(call));
    }

    /** As {@link #canFail(Expr)}, for an expression over a plan's columns. */
    static boolean canFail(Expr expr, Plan input) {
        Map<Column, Expr> aggregates = new HashMap<>();
        if (input instanceof Plan.Aggregate groups) {
            groups.aggregates().forEach(each -> aggregates.put(each.column(), each.value()));
        }
        return canFail(Exprs.substitute(expr, aggregates));
    }

    private static boolean isSummary(Expr expr) {
        return expr instanceof Expr.Aggregate || expr instanceof Expr.Subquery;
    }

    private static boolean isSafe(Expr.Call call) {
        SqlType type = call.type();
        List<Expr> arguments = call.arguments();
        if (call.operation().equals(Operations.CAST)) {
            SqlType from = arguments.get(0).type();
            return Operations.castChangesNothing(from, type)
                    || (from.isExact() && (hasRoom(call) || (type.isExact() && isWider(type, from))));
        }
        return hasRoom(call)
                && (ARITHMETIC.contains(call.operation())
                        || (call.operation().name().equals("/") && isNonZero(arguments.get(1), arguments.get(0))));
    }

    private static boolean isWider(SqlType type, SqlType than) {
        return type.kind() == SqlType.Kind.DECIMAL
                && type.scale() >= than.scale()
                && type.precision() - type.scale() >= than.precision() - than.scale();
    }

    /**
     * Tells whether a result surely fits its type. A sum has the widest type whatever it holds, so what is computed from
     * one is taken to fit, as the sum itself is.
     */
    private static boolean hasRoom(Expr.Call call) {
        SqlType type = call.type();
        if (type.kind() == SqlType.Kind.DOUBLE) {
            return true;
        } else if (type.kind() == SqlType.Kind.DECIMAL && type.precision() == SqlType.MAX_PRECISION) {
            return call.anyMatch(FailingExprs::isSummary);
        }
        return !call.operation().equals(Operations.CAST)
                && (type.kind() == SqlType.Kind.DECIMAL
                        || (type.kind() == SqlType.Kind.INTEGER && type.precision() <= Operations.NARROW_DIGITS));
    }

    /** A divisor is harmless if it is a constant other than zero, or the count of an average, whose sum is then NULL. */
    private static boolean isNonZero(Expr divisor, Expr dividend) {
        if (divisor instanceof Expr.Call cast && cast.operation().equals(Operations.CAST)) {
            return cast.type().kind() == SqlType.Kind.DOUBLE
                    && isNonZero(cast.arguments().get(0), dividend);
        } else if (divisor instanceof Expr.Constant constant) {
            return constant.value() instanceof Number number && number.doubleValue() != 0;
        }
        return divisor instanceof Expr.Aggregate count
                && dividend instanceof Expr.Aggregate sum
                && count.operation().equals(Operations.COUNT)
                && sum.operation().equals(Operations.SUM)
                && count.arguments().equals(sum.arguments())
                && count.filter().equals(sum.filter());
    }
}
