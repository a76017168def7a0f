package dev.firn.dynamic.internal.delta;

import dev.firn.api.SqlType;
import dev.firn.sql.internal.function.Functions;
import dev.firn.sql.internal.function.family.Aggregates;
import dev.firn.sql.internal.plan.Assignment;
import dev.firn.sql.internal.plan.Column;
import dev.firn.sql.internal.plan.Expr;
import dev.firn.sql.internal.plan.Exprs;
import dev.firn.sql.internal.plan.Plan;
import dev.firn.sql.internal.plan.Plans;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * COUNT and exact SUM add up, so a group's new state is its stored state plus that of the added rows less that of the
 * removed ones, and the sources are not read again. The state has two things more than the query asks for: the group's
 * row count, which says when the group goes, and for each sum its count of values, which says when it is NULL again.
 */
public final class FoldRule {
    private final Plan.Aggregate state;
    private final Map<Column, Column> valueCounts;
    private final Column rowCount;

    private FoldRule(Plan.Aggregate state, Map<Column, Column> valueCounts, Column rowCount) {
        this.state = state;
        this.valueCounts = valueCounts;
        this.rowCount = rowCount;
    }

    /** Returns the rule if all the aggregates add up. One of them is the row count. */
    public static Optional<FoldRule> of(Plan.Aggregate aggregate, Column rowCount) {
        List<Assignment> state = new ArrayList<>(aggregate.aggregates());
        Map<Column, Column> valueCounts = new HashMap<>();
        for (Assignment each : aggregate.aggregates()) {
            Expr.Aggregate function = (Expr.Aggregate) each.value();
            boolean sum = function.operation().equals(Aggregates.SUM)
                    && function.type().isExact();
            if (function.distinct() || !(sum || function.operation().equals(Aggregates.COUNT))) {
                return Optional.empty();
            } else if (sum) {
                Assignment count = Assignment.of(
                        "VALUES",
                        new Expr.Aggregate(
                                Aggregates.COUNT,
                                function.arguments(),
                                false,
                                List.of(),
                                function.filter(),
                                SqlType.BIGINT));
                state.add(count);
                valueCounts.put(each.column(), count.column());
            }
        }
        return Optional.of(
                new FoldRule(new Plan.Aggregate(aggregate.input(), aggregate.keys(), state), valueCounts, rowCount));
    }

    /** Returns the aggregation that computes the state from scratch. */
    public Plan.Aggregate state() {
        return state;
    }

    /** Returns what a change of the input adds to each group's state, in one row or two. */
    public Plan contribution(Delta input) {
        List<Plan> parts = new ArrayList<>();
        input.added().ifPresent(rows -> parts.add(state.with(unused -> rows, expr -> expr)));
        input.removed().ifPresent(rows -> {
            List<Assignment> negated =
                    new ArrayList<>(state.keys().stream().map(Assignment::keep).toList());
            for (Assignment each : state.aggregates()) {
                negated.add(Assignment.of(
                        "LESS", Functions.call("UNARY -", each.column().reference())));
            }
            parts.add(new Plan.Project(state.with(unused -> rows, expr -> expr), negated));
        });
        return Plans.unionAll(parts, state.output());
    }

    /** Returns the new state of the groups that stay. Both inputs have the state's columns, by position. */
    public Plan fold(Plan stored, Plan contribution) {
        Map<Column, Expr> totals = new HashMap<>();
        List<Assignment> sums = new ArrayList<>();
        for (Assignment each : state.aggregates()) {
            Assignment sum =
                    Assignment.of("TOTAL", Functions.call("SUM", each.column().reference()));
            sums.add(sum);
            totals.put(
                    each.column(),
                    Functions.cast(sum.column().reference(), each.column().type()));
        }
        List<Assignment> output =
                new ArrayList<>(state.keys().stream().map(Assignment::keep).toList());
        for (Assignment each : state.aggregates()) {
            Column column = each.column();
            Expr total = Exprs.substitute(column.reference(), totals);
            Column values = valueCounts.get(column);
            output.add(Assignment.of(
                    column.name(),
                    values == null
                            ? total
                            : Exprs.when(
                                    isNonZero(Exprs.substitute(values.reference(), totals)),
                                    total,
                                    Exprs.nullOf(column.type()))));
        }
        Plan added =
                new Plan.Aggregate(Plans.unionAll(List.of(stored, contribution), state.output()), state.keys(), sums);
        Plan groups = Plans.as(new Plan.Project(added, output), state.output());
        return state.keys().isEmpty() ? groups : Plans.filter(groups, isNonZero(rowCount.reference()));
    }

    private static Expr isNonZero(Expr count) {
        return new Expr.Comparison(Expr.Operator.NOT_EQUAL, count, Exprs.of(0));
    }
}
