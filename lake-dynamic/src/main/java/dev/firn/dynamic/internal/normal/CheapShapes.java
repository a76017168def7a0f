package dev.firn.dynamic.internal.normal;

import dev.firn.sql.spi.optimize.Optimizer;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Brings a query that is refreshed incrementally into plain joins and aggregations, whose changes cost least. */
public final class CheapShapes {
    private CheapShapes() {}

    /**
     * Takes an optimised plan, and returns one with the same rows and columns.
     *
     * @param exactSums whether floating-point sums become exact ones, which may change their last digits
     */
    public static Plan of(Plan query, boolean exactSums) {
        // A lateral join holds filters back, which the later steps need in their places.
        Plan plan = rewritten(query, Decorrelation::ofLateral);
        plan = rewritten(plan, ImpliedTerms::added);
        plan = rewritten(plan, Decorrelation::ofSubqueries);
        plan = exactSums ? rewritten(plan, FloatSums::exact) : plan;
        plan = rewritten(plan, GroupingSets::rolledUp);
        return rewritten(plan, each -> AsOfTies.removed(DistinctAggregates.split(each)));
    }

    /** Applies a rule to every operator and, if it changed any, brings filters and column lists down again. */
    private static Plan rewritten(Plan plan, UnaryOperator<Plan> rule) {
        List<Plan> changed = new ArrayList<>();
        Plan result = Plans.transform(plan, operator -> {
            Plan other = rule.apply(operator);
            if (!other.equals(operator)) {
                changed.add(other);
            }
            return other;
        });
        return changed.isEmpty() ? plan : Optimizer.optimize(result);
    }
}
