package dev.firn.dynamic.internal.delta;

import dev.firn.sql.internal.plan.Expr;
import dev.firn.sql.internal.plan.Exprs;
import dev.firn.sql.internal.plan.Operation;
import dev.firn.sql.internal.plan.Plan;
import dev.firn.sql.internal.plan.Plans;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Something in a query that rules out incremental refresh.
 *
 * @param what a noun phrase
 * @param inherent whether no rule could exist; otherwise Firn has not built one
 */
public record Obstacle(String what, boolean inherent) {
    /** Aggregates that give the same value whatever the order of their rows, so that a rerun retracts what was stored. */
    private static final Set<String> REPEATABLE = Set.of("COUNT", "MIN", "MAX", "BOOL_AND", "BOOL_OR");

    /**
     * Finds an obstacle, an inherent one first.
     *
     * @param keyed the aggregation, if any, whose groups are found in the table by their keys
     */
    public static Optional<Obstacle> in(Plan plan, Optional<Plan.Aggregate> keyed) {
        List<Obstacle> found = new ArrayList<>();
        Operation.Determinism determinism = Plans.determinism(plan);
        if (determinism == Operation.Determinism.VOLATILE) {
            found.add(new Obstacle("a random function or SAMPLE", true));
        } else if (determinism == Operation.Determinism.STABLE) {
            found.add(new Obstacle("a function of the clock or the session", false));
        }
        Plans.walk(plan, each -> {
            if (each.exprs().stream().anyMatch(Exprs::hasSubquery)) {
                found.add(new Obstacle("a subquery outside FROM", false));
            }
            inherentIn(each).ifPresent(what -> found.add(new Obstacle(what, true)));
            if (!keyed.equals(Optional.of(each))) {
                unbuiltIn(each).ifPresent(what -> found.add(new Obstacle(what, false)));
            }
        });
        return found.stream().min(Comparator.comparing(obstacle -> !obstacle.inherent));
    }

    private static Optional<String> inherentIn(Plan plan) {
        if (plan instanceof Plan.Sort sort && (sort.limit().isPresent() || sort.offset() > 0)) {
            return Optional.of("LIMIT");
        } else if (plan instanceof Plan.Recursion) {
            return Optional.of("recursion");
        }
        return Optional.empty();
    }

    private static Optional<String> unbuiltIn(Plan plan) {
        if (plan instanceof Plan.Join join && (join.kind() != Plan.JoinKind.INNER || join.lateral())) {
            return Optional.of(
                    switch (join.kind()) {
                        case SEMI -> "INTERSECT";
                        case ANTI -> "EXCEPT";
                        case INNER -> "a lateral subquery";
                        case LEFT, RIGHT, FULL, ASOF -> join.kind() + " JOIN";
                    });
        } else if (plan instanceof Plan.Window) {
            return Optional.of("a window function, or FLATTEN's SEQ");
        } else if (plan instanceof Plan.SetOperation set && set.operator() != Plan.SetOperator.UNION_ALL) {
            return Optional.of(set.operator().toString());
        }
        return plan instanceof Plan.Aggregate aggregate ? unbuiltInGrouping(aggregate) : Optional.empty();
    }

    private static Optional<String> unbuiltInGrouping(Plan.Aggregate aggregate) {
        if (!aggregate.sets().isEmpty()) {
            return Optional.of("grouping sets");
        }
        return aggregate.exprs().stream().allMatch(Obstacle::isRepeatable)
                ? Optional.empty()
                : Optional.of("a floating-point or order-dependent aggregate below a join, a union or a grouping");
    }

    private static boolean isRepeatable(Expr aggregate) {
        String name = ((Expr.Aggregate) aggregate).operation().name();
        return REPEATABLE.contains(name)
                || (name.equals("SUM") && aggregate.type().isExact());
    }

    /** Returns a sentence, without its full stop. */
    @Override
    public String toString() {
        return "The query has " + what;
    }
}
