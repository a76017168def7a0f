package dev.firn.dynamic.internal.fold;

import dev.firn.api.SqlType;
import dev.firn.api.spi.Lists;
import dev.firn.dynamic.internal.delta.Delta;
import dev.firn.engine.spi.scan.ChangedKeys;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.LongFunction;

/**
 * Folds changes into stored aggregates. The added and the removed rows of each touched group are aggregated as its stored
 * ones were, and each {@link Accumulator} makes its new value from the three.
 *
 * <p>The state also has what the query does not ask for, such as the group's row count, which says when it is gone.
 */
public final class AggregateFold implements GroupFold {
    private final Plan.Aggregate aggregation;
    private final Accumulators accumulators;
    private final Column rowCount;

    /**
     * What a change brings to each group and takes from it.
     *
     * @param rows the keys, and then aggregates
     * @param added for each aggregate of the state, its column for the added rows; empty if there are none
     */
    public record Contribution(Plan rows, Map<Column, Expr> added, Map<Column, Expr> removed) {
        /** Takes the same rows from another plan. */
        public Contribution from(Plan equal) {
            return new Contribution(Plans.as(equal, rows.output()), added, removed);
        }
    }

    private AggregateFold(
            Plan input, List<Column> keys, List<Assignment> state, Accumulators accumulators, Column rowCount) {
        this.aggregation = new Plan.Aggregate(input, keys, state);
        this.accumulators = accumulators;
        this.rowCount = rowCount;
    }

    /** Returns the rule if all the aggregates can be folded. One of them is the row count. */
    public static Optional<AggregateFold> of(Plan.Aggregate aggregate, Column rowCount) {
        return Accumulators.of(aggregate.aggregates(), rowCount)
                .map(accumulators -> new AggregateFold(
                        aggregate.input(), aggregate.keys(), accumulators.state(), accumulators, rowCount));
    }

    /** Returns the same fold over rows that each stand for several, with the aggregates that merge those into the state. */
    public AggregateFold over(Plan partials, List<Assignment> merged) {
        return new AggregateFold(partials, aggregation.keys(), merged, accumulators, rowCount);
    }

    private List<Assignment> extremes() {
        Map<Column, Assignment> declared = new HashMap<>();
        accumulators.extremes().forEach(each -> declared.put(each.column(), each));
        return aggregation.aggregates().stream()
                .filter(each -> declared.containsKey(each.column()))
                .map(each -> accumulators.state().contains(each)
                        ? Objects.requireNonNull(declared.get(each.column()))
                        : each)
                .toList();
    }

    /** Returns the plan that computes the state from scratch. */
    public Plan.Aggregate aggregation() {
        return aggregation;
    }

    public Column rowCount() {
        return rowCount;
    }

    @Override
    public List<Column> state() {
        return aggregation.output();
    }

    /** Tells whether the fold itself cancels the rows that are on both sides of a change. */
    public boolean cancels() {
        return accumulators.cancels();
    }

    /** Aggregates both sides of a change of the input, in one pass. */
    public Contribution contribution(Delta change) {
        Plan rows = change.isMixed() ? change.signed() : change.touched();
        Map<Expr, Assignment> aggregates = new LinkedHashMap<>();
        LongFunction<Map<Column, Expr>> side = sign -> aggregated(
                aggregation.aggregates(),
                change.isMixed() ? Exprs.equal(Delta.sign(rows).reference(), Exprs.of(sign)) : Exprs.TRUE,
                aggregates);
        Map<Column, Expr> added = change.added().isPresent() ? side.apply(1) : Map.of();
        Map<Column, Expr> removed = change.removed().isPresent() ? side.apply(-1) : Map.of();
        return new Contribution(
                new Plan.Aggregate(rows, aggregation.keys(), List.copyOf(aggregates.values())), added, removed);
    }

    /** Returns a new column for each of some aggregates over the rows that pass a filter, and adds it to a map. */
    private static Map<Column, Expr> aggregated(List<Assignment> wanted, Expr filter, Map<Expr, Assignment> computed) {
        Map<Column, Expr> columns = new HashMap<>();
        for (Assignment each : wanted) {
            Expr.Aggregate function = (Expr.Aggregate) each.value();
            Assignment found = computed.computeIfAbsent(
                    function.withFilter(Exprs.and(function.filter(), filter)),
                    value -> Assignment.of(each.column().name(), value));
            columns.put(each.column(), found.column().reference());
        }
        return columns;
    }

    /** Tells whether rows of the present input can settle a doubt, by showing that a stored MIN or MAX is still there. */
    public boolean takesSample() {
        return !accumulators.extremes().isEmpty();
    }

    /**
     * Returns a row for each group that changes: the columns of its stored row, which are NULL if it is new; its new
     * {@link #state}; and whether that is in doubt.
     *
     * @param stored has at least the touched groups
     * @param state the columns of the stored rows that have the state
     * @param sample some rows of the present input
     */
    public Plan fold(Plan stored, List<Column> state, Contribution change, Optional<Plan> sample) {
        List<Column> keys = aggregation.keys();
        List<Column> totals = state().subList(keys.size(), state.size());
        List<Column> oldTotals = state.subList(keys.size(), state.size());
        Plan groups = withGroupOf(change.rows(), stored, state);
        Map<Column, Expr> sampled = new HashMap<>();
        if (sample.isPresent()) {
            Plan.Aggregate extremes = new Plan.Aggregate(sample.get(), keys, extremes());
            Plan apart = Plans.renamed(extremes);
            sampled.putAll(Exprs.mapping(extremes.output(), apart.output()));
            groups = withGroupOf(groups, apart, apart.output());
        }
        FoldStep step = new FoldStep(
                new FoldStep.Sides(Exprs.mapping(totals, oldTotals), change.added(), change.removed(), sampled),
                rowCount);
        accumulators.fold(step);
        Column doubtful = Column.of("DOUBTFUL", SqlType.BOOLEAN);
        Plan folded = step.appendTo(groups, totals, doubtful);
        if (keys.isEmpty() || !(change.added().isEmpty() || change.removed().isEmpty())) {
            folded = Plans.filter(
                    folded, Exprs.or(doubtful.reference(), new Expr.Not(ChangedKeys.same(totals, oldTotals))));
        }
        return Plans.select(folded, Lists.concat(stored.output(), Lists.append(state(), doubtful)));
    }

    /** Joins each touched group to its row among others, whose keys come first in a list of their columns. */
    private Plan withGroupOf(Plan groups, Plan others, List<Column> columns) {
        return new Plan.Join(Plan.JoinKind.LEFT, groups, others, ChangedKeys.same(aggregation.keys(), columns));
    }

    @Override
    public String description() {
        return "folds the changed rows into the stored groups"
                + (accumulators.isAlwaysSure()
                        ? ""
                        : "; computes a group again if its state cannot give the new value");
    }
}
