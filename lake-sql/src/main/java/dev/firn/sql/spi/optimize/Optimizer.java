package dev.firn.sql.spi.optimize;

import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * Brings filters and column lists down to the scans, so that few files are opened. Join order and all else that depends
 * on cost is left to the warehouse.
 */
public final class Optimizer {
    private Optimizer() {}

    /** Returns a plan with the same rows and the same output columns. */
    public static Plan optimize(Plan plan) {
        return new ColumnPruning().apply(new FilterPushdown().apply(inline(plan)));
    }

    /**
     * Inlines shared plans, because filters cannot be pushed into them. A plan stays shared if it is costly and read
     * twice, or has random values.
     */
    private static Plan inline(Plan plan) {
        Map<Plan.Shared, Integer> uses = new HashMap<>();
        Plans.walk(plan, each -> {
            if (each instanceof Plan.Shared shared) {
                uses.merge(shared, 1, Integer::sum);
            }
        });
        return uses.isEmpty() ? plan : new Inlining(uses).apply(plan);
    }

    private static final class Inlining implements UnaryOperator<Plan> {
        private final Map<Plan.Shared, Integer> uses;
        private final Map<Plan.Shared, Plan> done = new HashMap<>();

        Inlining(Map<Plan.Shared, Integer> uses) {
            this.uses = uses;
        }

        @Override
        public Plan apply(Plan plan) {
            if (!(plan instanceof Plan.Shared shared)) {
                return plan.with(this, expr -> Exprs.withSubplans(expr, this));
            }
            Plan result = done.get(shared);
            if (result == null) {
                Plan input = apply(shared.input());
                boolean repeatable = Plans.determinism(input) != Operation.Determinism.VOLATILE;
                result = repeatable && (uses.getOrDefault(shared, 0) == 1 || isCheap(input))
                        ? input
                        : new Plan.Shared(input);
                done.put(shared, result);
            }
            return result;
        }

        private static boolean isCheap(Plan plan) {
            return plan instanceof Plan.Scan
                    || ((plan instanceof Plan.Project || plan instanceof Plan.Filter)
                            && plan.exprs().stream().noneMatch(Exprs::hasSubquery)
                            && isCheap(plan.inputs().get(0)));
        }
    }
}
