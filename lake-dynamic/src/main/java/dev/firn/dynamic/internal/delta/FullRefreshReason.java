package dev.firn.dynamic.internal.delta;

import dev.firn.sql.spi.builtin.Operations;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Something in a query that rules out incremental refresh.
 *
 * @param what a noun phrase
 */
public record FullRefreshReason(String what) {
    /**
     * Finds the first obstacle.
     *
     * @param stored the operator, if any, whose groups are found in the table by their keys
     */
    public static Optional<FullRefreshReason> in(Plan plan, Optional<Plan> stored) {
        List<FullRefreshReason> found = new ArrayList<>();
        Plans.walk(plan, each -> at(each, stored).ifPresent(found::add));
        return found.stream().findFirst();
    }

    /** As {@link #in}, for one operator and not those below it. */
    public static Optional<FullRefreshReason> at(Plan operator, Optional<Plan> stored) {
        return operator.exprs().stream()
                .flatMap(expr -> inExpression(expr, operator).stream())
                .findFirst()
                .or(() -> stored.equals(Optional.of(operator)) ? Optional.empty() : inOperator(operator))
                .map(FullRefreshReason::new);
    }

    private static Optional<String> inExpression(Expr expr, Plan operator) {
        if (Exprs.determinism(expr) == Operation.Determinism.VOLATILE) {
            return Optional.of("a random function, a sequence or SAMPLE");
        } else if (expr.anyMatch(FullRefreshReason::readsSession)) {
            return Optional.of("a function of the session");
        } else if (CurrentTime.isIn(expr) && !(operator instanceof Plan.Filter || operator instanceof Plan.Join)) {
            return Optional.of("the current time outside a condition");
        }
        return Optional.empty();
    }

    private static boolean readsSession(Expr expr) {
        return expr instanceof Expr.Call call
                && call.operation().determinism() == Operation.Determinism.STABLE
                && !Operations.isNow(call);
    }

    private static Optional<String> inOperator(Plan plan) {
        if (plan instanceof Plan.Sort sort && (sort.limit().isPresent() || sort.offset() > 0)) {
            return Optional.of("LIMIT");
        } else if (plan instanceof Plan.Recursion) {
            return Optional.of("recursion");
        } else if (plan instanceof Plan.Join join && join.kind() == Plan.JoinKind.ASOF) {
            return Optional.of("an ASOF JOIN, whose ties may fall either way");
        } else if (plan instanceof Plan.Window
                && !plan.exprs().stream().allMatch(function -> TieBreaking.canBreak((Expr.Window) function))) {
            return Optional.of("a floating-point or order-dependent function of a moving frame below another operator");
        }
        return Optional.empty();
    }

    /** Returns a sentence, without its full stop. */
    @Override
    public String toString() {
        return "The query has " + what;
    }
}
