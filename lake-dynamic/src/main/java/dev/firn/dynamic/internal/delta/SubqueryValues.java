package dev.firn.dynamic.internal.delta;

import dev.firn.api.FirnException;
import dev.firn.api.Row;
import dev.firn.sql.spi.optimize.Correlation;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The values of an operator's uncorrelated scalar and EXISTS subqueries, at the last refresh and now. They are computed
 * once, in one statement, and stand in the operator as constants.
 */
final class SubqueryValues {
    private final DeltaDerivation derivation;
    private final Map<Expr, Expr> old = new HashMap<>();
    private final Map<Expr, Expr> current = new HashMap<>();

    SubqueryValues(Plan operator, DeltaDerivation derivation) {
        this.derivation = derivation;
        Map<Expr, Expr> before = new LinkedHashMap<>();
        operator.exprs().forEach(expr -> collect(expr, before));
        List<Expr> wanted = Stream.concat(before.keySet().stream(), before.values().stream())
                .distinct()
                .toList();
        computed(wanted)
                .ifPresent(values -> before.forEach((subquery, earlier) -> {
                    current.put(subquery, values.get(wanted.indexOf(subquery)));
                    old.put(subquery, values.get(wanted.indexOf(earlier)));
                }));
    }

    private void collect(Expr expr, Map<Expr, Expr> before) {
        if (expr instanceof Expr.Subquery subquery
                && subquery.quantifier() != Expr.Quantifier.ANY
                && !subquery.type().isJson()
                && Correlation.isFree(subquery.plan())) {
            before.put(
                    expr,
                    derivation.mayHaveChanged(expr) ? subquery.withPlan(derivation.before(subquery.plan())) : expr);
        }
        expr.operands().forEach(operand -> collect(operand, before));
    }

    /** Computes expressions that read no column. Gives nothing if one fails, which counts only if a row reaches it. */
    Optional<List<Expr>> computed(List<Expr> exprs) {
        if (exprs.stream().allMatch(Expr.Constant.class::isInstance)) {
            return Optional.of(exprs);
        }
        Plan plan = new Plan.Project(
                Plans.ONE_ROW,
                exprs.stream().map(each -> Assignment.of("VALUE", each)).toList());
        try {
            Row row = derivation.workspace().query(plan).toList().get(0);
            return Optional.of(IntStream.range(0, exprs.size())
                    .<Expr>mapToObj(
                            i -> new Expr.Constant(row.get(i), exprs.get(i).type()))
                    .toList());
        } catch (FirnException e) {
            derivation.workspace().cancellation().check();
            return Optional.empty();
        }
    }

    /** Returns an expression with the values of the last refresh, and its time. Other subqueries stay as they are. */
    Expr then(Expr expr) {
        return CurrentTime.set(with(old, expr), derivation.then());
    }

    Expr now(Expr expr) {
        return with(current, expr);
    }

    private static Expr with(Map<Expr, Expr> values, Expr expr) {
        return expr instanceof Expr.Subquery && values.containsKey(expr)
                ? values.get(expr)
                : expr.withOperands(operand -> with(values, operand));
    }

    /** Tells whether an expression may give a row another value than at the last refresh. */
    boolean mayDiffer(Expr expr) {
        return derivation.mayHaveChanged(now(expr)) || !with(old, expr).equals(now(expr));
    }
}
