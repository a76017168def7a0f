package dev.firn.dynamic.internal.delta;

import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * How the rows of a plan changed: {@code new = old + added - removed}, as bags with the plan's own columns. The removed
 * rows are among the old ones and the added rows among the new, so no expression ever sees a row that never existed.
 *
 * @param added absent when there are known to be none
 * @param removed likewise
 */
public record Delta(Optional<Plan> added, Optional<Plan> removed) {
    public static final Delta NONE = new Delta(Optional.empty(), Optional.empty());

    public boolean isEmpty() {
        return added.isEmpty() && removed.isEmpty();
    }

    /** Applies an operator that treats each row on its own. */
    public Delta map(UnaryOperator<Plan> operator) {
        return new Delta(added.map(operator), removed.map(operator));
    }

    /**
     * As {@link #map}, for an operator that also reads something large and passes its input's columns on. A plan that reads
     * both sides of the result runs it once.
     */
    Delta mapTogether(UnaryOperator<Plan> operator, List<Column> output) {
        if (added.isEmpty() || removed.isEmpty()) {
            return map(operator);
        }
        Plan came = Plans.extend(added.get(), List.of(Assignment.of("ADDED", Exprs.TRUE)));
        Plan went = Plans.extend(removed.get(), List.of(Assignment.of("ADDED", Exprs.FALSE)));
        Plan both = new Plan.Shared(operator.apply(Plans.unionAll(List.of(came, went), came.output())));
        Expr isAdded = came.output().get(came.output().size() - 1).reference();
        return new Delta(
                Optional.of(Plans.select(Plans.filter(both, isAdded), output)),
                Optional.of(Plans.select(Plans.filter(both, new Expr.Not(isAdded)), output)));
    }

    /** Returns every row that came or went; there must be some. */
    public Plan touched() {
        List<Plan> both = Stream.concat(added.stream(), removed.stream()).toList();
        return Plans.unionAll(both, both.get(0).output());
    }

    static Delta sum(List<Delta> terms, List<Column> output) {
        return new Delta(
                union(terms.stream().flatMap(term -> term.added.stream()).toList(), output),
                union(terms.stream().flatMap(term -> term.removed.stream()).toList(), output));
    }

    private static Optional<Plan> union(List<Plan> parts, List<Column> output) {
        return parts.isEmpty() ? Optional.empty() : Optional.of(Plans.unionAll(parts, output));
    }
}
