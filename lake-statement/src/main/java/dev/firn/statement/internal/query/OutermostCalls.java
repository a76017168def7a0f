package dev.firn.statement.internal.query;

import dev.firn.api.Position;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.HashSet;
import java.util.Set;

/**
 * Finds the calls of a query that run after all its filters and joins, and so on no row that a view hides. A call in a
 * condition is never among them, as a warehouse may move it beneath the view's own.
 */
final class OutermostCalls {
    private OutermostCalls() {}

    static Set<Position> positions(Plan query) {
        Set<Position> outer = new HashSet<>();
        Set<Position> inner = new HashSet<>();
        Plan plan = query;
        while (plan instanceof Plan.Project
                || plan instanceof Plan.Sort
                || plan instanceof Plan.Aggregate
                || plan instanceof Plan.Window) {
            for (Expr expr : plan.exprs()) {
                collect(expr, Exprs.hasSubquery(expr) ? inner : outer);
                Exprs.subplans(expr).forEach(subplan -> collect(subplan, inner));
            }
            plan = plan.inputs().get(0);
        }
        if (!outer.isEmpty()) {
            collect(plan, inner);
        }
        outer.removeAll(inner);
        return outer;
    }

    private static void collect(Plan plan, Set<Position> positions) {
        Plans.walk(plan, each -> each.exprs().forEach(expr -> collect(expr, positions)));
    }

    private static void collect(Expr expr, Set<Position> positions) {
        if (expr instanceof Expr.Call call) {
            positions.add(call.position());
        }
        expr.operands().forEach(operand -> collect(operand, positions));
    }
}
