package dev.firn.engine.internal.duckdb.rewrite;

import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Cuts a very deep expression into shallow ones, each a column of a projection below, because DuckDB's planning time
 * grows far faster than the depth. Only what every row evaluates anyway is moved, so the rewrite causes no new error.
 */
public final class DeepExpressions {
    private static final int DEEPEST_WHOLE = 24;
    private static final int DEEPEST_PART = 4;

    private Plan input;

    private DeepExpressions(Plan input) {
        this.input = input;
    }

    public static Plan apply(Plan plan) {
        return Plans.transform(plan, DeepExpressions::cut);
    }

    private static Plan cut(Plan plan) {
        boolean rowWise = plan instanceof Plan.Project
                || plan instanceof Plan.Aggregate
                || (plan instanceof Plan.Filter filter && !(filter.condition() instanceof Expr.And));
        if (!rowWise || plan.exprs().stream().noneMatch(expr -> isDeeper(expr, DEEPEST_WHOLE))) {
            return plan;
        }
        DeepExpressions parts = new DeepExpressions(plan.inputs().get(0));
        Plan shallow =
                plan.with(same -> same, expr -> isDeeper(expr, DEEPEST_WHOLE) ? parts.withShallowOperands(expr) : expr);
        return Plans.select(shallow.with(unused -> parts.input, same -> same), plan.output());
    }

    private static boolean isDeeper(Expr expr, int depth) {
        return depth == 0 || expr.operands().stream().anyMatch(operand -> isDeeper(operand, depth - 1));
    }

    private Expr withShallowOperands(Expr expr) {
        int eager = eagerOperands(expr);
        AtomicInteger index = new AtomicInteger();
        return expr.withOperands(operand -> index.getAndIncrement() < eager ? shallow(operand) : operand);
    }

    /** Returns how many of the leading operands are always evaluated. */
    private static int eagerOperands(Expr expr) {
        if (expr instanceof Expr.Call call) {
            return call.operation().kernel().isPresent() ? call.arguments().size() : 1;
        } else if (expr instanceof Expr.Aggregate aggregate) {
            return aggregate.filter().equals(Exprs.TRUE) ? aggregate.arguments().size() : 0;
        }
        return expr instanceof Expr.Comparison ? 2 : expr instanceof Expr.Lambda ? 0 : 1;
    }

    private Expr shallow(Expr expr) {
        Expr cut = withShallowOperands(expr);
        if (cut instanceof Expr.Lambda || !isDeeper(cut, DEEPEST_PART)) {
            return cut;
        }
        Assignment part = Assignment.of("PART", cut);
        input = Plans.extend(input, List.of(part));
        return part.column().reference();
    }
}
