package dev.firn.dynamic.internal.fold;

import dev.firn.api.SqlType;
import dev.firn.dynamic.internal.delta.Delta;
import dev.firn.dynamic.internal.delta.GroupFold;
import dev.firn.sql.spi.builtin.Functions;
import dev.firn.sql.spi.builtin.Operations;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Folds changes into stored aggregates. COUNT and exact SUM add up, so a group's new state is its stored state, plus
 * that of the added rows, less that of the removed ones. MIN and MAX can only take added rows.
 *
 * <p>The state holds two things that the query does not ask for: the group's row count, which says when the group is
 * gone, and for each sum its count of values, which says when the sum is NULL again.
 *
 * @param aggregation computes the state from scratch
 * @param valueCounts for each sum, the column that counts its values
 */
public record AggregateFold(Plan.Aggregate aggregation, Map<Column, Column> valueCounts, Column rowCount)
        implements GroupFold {
    /** Returns the rule if all the aggregates can be folded. One of them is the row count. */
    public static Optional<AggregateFold> of(Plan.Aggregate aggregate, Column rowCount) {
        List<Assignment> state = new ArrayList<>(aggregate.aggregates());
        Map<Column, Column> valueCounts = new HashMap<>();
        for (Assignment each : aggregate.aggregates()) {
            Expr.Aggregate function = (Expr.Aggregate) each.value();
            boolean sum = function.operation().equals(Operations.SUM)
                    && function.type().isExact();
            boolean adds = !function.distinct() && (sum || function.operation().equals(Operations.COUNT));
            if (!adds && !isExtreme(function)) {
                return Optional.empty();
            } else if (sum) {
                Assignment count = Assignment.of(
                        "VALUES",
                        new Expr.Aggregate(
                                Operations.COUNT,
                                function.arguments(),
                                false,
                                List.of(),
                                function.filter(),
                                SqlType.BIGINT));
                state.add(count);
                valueCounts.put(each.column(), count.column());
            }
        }
        return Optional.of(new AggregateFold(
                new Plan.Aggregate(aggregate.input(), aggregate.keys(), state), valueCounts, rowCount));
    }

    private static boolean isExtreme(Expr function) {
        return List.of("MIN", "MAX")
                .contains(((Expr.Aggregate) function).operation().name());
    }

    private boolean hasExtremes() {
        return aggregation.exprs().stream().anyMatch(AggregateFold::isExtreme);
    }

    @Override
    public List<Column> state() {
        return aggregation.output();
    }

    @Override
    public boolean takes(Delta input) {
        return input.removed().isEmpty() || !hasExtremes();
    }

    @Override
    public Plan contribution(Delta input) {
        List<Plan> parts = new ArrayList<>();
        input.added().ifPresent(rows -> parts.add(aggregation.with(unused -> rows, expr -> expr)));
        input.removed().ifPresent(rows -> {
            List<Assignment> negated = keptKeys();
            for (Assignment each : aggregation.aggregates()) {
                negated.add(Assignment.of(
                        "LESS", Functions.call("UNARY -", each.column().reference())));
            }
            parts.add(new Plan.Project(aggregation.with(unused -> rows, expr -> expr), negated));
        });
        return Plans.unionAll(parts, state());
    }

    private List<Assignment> keptKeys() {
        return new ArrayList<>(aggregation.keys().stream().map(Assignment::keep).toList());
    }

    @Override
    public Plan fold(Plan stored, Plan contribution) {
        Map<Column, Expr> totals = new HashMap<>();
        List<Assignment> merged = new ArrayList<>();
        for (Assignment each : aggregation.aggregates()) {
            Expr.Aggregate function = (Expr.Aggregate) each.value();
            Expr part = each.column().reference();
            Assignment total = Assignment.of(
                    "TOTAL",
                    isExtreme(function)
                            ? new Expr.Aggregate(
                                    function.operation(), List.of(part), false, List.of(), Exprs.TRUE, function.type())
                            : Functions.call("SUM", part));
            merged.add(total);
            totals.put(
                    each.column(),
                    Functions.cast(total.column().reference(), each.column().type()));
        }
        List<Assignment> output = keptKeys();
        for (Assignment each : aggregation.aggregates()) {
            Column column = each.column();
            Column values = valueCounts.get(column);
            Expr total = values == null
                    ? column.reference()
                    : Exprs.when(isNonZero(values), column.reference(), Exprs.nullOf(column.type()));
            output.add(Assignment.of(column.name(), Exprs.substitute(total, totals)));
        }
        Plan added =
                new Plan.Aggregate(Plans.unionAll(List.of(stored, contribution), state()), aggregation.keys(), merged);
        Plan groups = Plans.as(new Plan.Project(added, output), state());
        return aggregation.keys().isEmpty() ? groups : Plans.filter(groups, isNonZero(rowCount));
    }

    private static Expr isNonZero(Column count) {
        return new Expr.Comparison(Expr.Operator.NOT_EQUAL, count.reference(), Exprs.of(0));
    }

    @Override
    public String description() {
        return hasExtremes()
                ? "folds added rows into the stored groups; after a delete, computes the touched groups again"
                : "folds the changed rows into the stored groups";
    }
}
