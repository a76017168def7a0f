package dev.firn.dynamic.internal.delta;

import dev.firn.dynamic.internal.normal.TieBreaking;
import dev.firn.sql.spi.builtin.Operations;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.PlanVisitor;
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
                .or(() -> stored.equals(Optional.of(operator)) ? Optional.empty() : operator.accept(new InOperator()))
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

    /** Names what in an operator itself rules out incremental refresh. */
    private static final class InOperator implements PlanVisitor<Optional<String>> {
        @Override
        public Optional<String> visitScan(Plan.Scan scan) {
            return Optional.empty();
        }

        @Override
        public Optional<String> visitValues(Plan.Values values) {
            return Optional.empty();
        }

        @Override
        public Optional<String> visitRange(Plan.Range range) {
            return Optional.empty();
        }

        @Override
        public Optional<String> visitFilter(Plan.Filter filter) {
            return Optional.empty();
        }

        @Override
        public Optional<String> visitProject(Plan.Project project) {
            return Optional.empty();
        }

        @Override
        public Optional<String> visitJoin(Plan.Join join) {
            return Optional.empty();
        }

        @Override
        public Optional<String> visitAggregate(Plan.Aggregate aggregate) {
            return Optional.empty();
        }

        @Override
        public Optional<String> visitWindow(Plan.Window window) {
            return window.exprs().stream().allMatch(function -> TieBreaking.canBreak((Expr.Window) function))
                    ? Optional.empty()
                    : Optional.of(
                            "a floating-point or order-dependent function of a moving frame below another operator");
        }

        @Override
        public Optional<String> visitUnnest(Plan.Unnest unnest) {
            return Optional.empty();
        }

        @Override
        public Optional<String> visitSetOperation(Plan.SetOperation set) {
            return Optional.empty();
        }

        @Override
        public Optional<String> visitSort(Plan.Sort sort) {
            return sort.keys().isEmpty() && DeltaRule.of(sort) == DeltaRule.FIRST_ROWS
                    ? Optional.of("LIMIT without ORDER BY")
                    : Optional.empty();
        }

        @Override
        public Optional<String> visitRecursion(Plan.Recursion recursion) {
            return Optional.of("recursion");
        }

        @Override
        public Optional<String> visitLastRows(Plan.LastRows last) {
            return Optional.empty();
        }

        @Override
        public Optional<String> visitShared(Plan.Shared shared) {
            return Optional.empty();
        }
    }

    /** Returns a sentence, without its full stop. */
    @Override
    public String toString() {
        return "The query has " + what;
    }
}
