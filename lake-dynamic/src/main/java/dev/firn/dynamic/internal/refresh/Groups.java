package dev.firn.dynamic.internal.refresh;

import dev.firn.dynamic.internal.delta.FoldRule;
import dev.firn.engine.internal.table.HiddenColumn;
import dev.firn.sql.internal.function.Functions;
import dev.firn.sql.internal.plan.Assignment;
import dev.firn.sql.internal.plan.Column;
import dev.firn.sql.internal.plan.Expr;
import dev.firn.sql.internal.plan.Plan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A query that is an aggregation with only projections and filters above it, so that each stored row is one group. Each
 * row keeps its group's key and, where changes can be folded in, its state: in the visible column that has the value, or
 * else in a hidden one.
 */
final class Groups {
    private final Plan query;
    private final Plan.Aggregate original;
    private final Plan.Aggregate aggregation;
    private final Optional<FoldRule> fold;
    private final List<Column> hidden = new ArrayList<>();
    private final Map<Column, Integer> ordinals = new HashMap<>();

    private Groups(Plan query, Plan.Aggregate original, boolean filtered) {
        this.query = query;
        this.original = original;
        Assignment rowCount = Assignment.of("ROWS", Functions.call("COUNT"));
        Plan.Aggregate counted = new Plan.Aggregate(
                original.input(),
                original.keys(),
                Stream.concat(Stream.of(rowCount), original.aggregates().stream())
                        .toList());
        // A group that HAVING leaves out has no row to keep its state in.
        this.fold = filtered ? Optional.empty() : FoldRule.of(counted, rowCount.column());
        this.aggregation = fold.map(FoldRule::state).orElse(counted);

        List<Column> visible = query.output();
        for (int i = 0; i < visible.size(); i++) {
            int ordinal = i;
            origin(query, visible.get(i)).ifPresent(column -> ordinals.putIfAbsent(column, ordinal));
        }
        List<Column> kept = new ArrayList<>(List.of(rowCount.column()));
        kept.addAll(fold.isPresent() ? aggregation.output() : aggregation.keys());
        for (Column column : kept) {
            if (ordinals.putIfAbsent(column, visible.size() + hidden.size()) == null) {
                hidden.add(column);
            }
        }
    }

    static Optional<Groups> of(Plan query) {
        Plan plan = query;
        boolean filtered = false;
        while (isRowWise(plan)) {
            filtered |= plan instanceof Plan.Filter;
            plan = plan.inputs().get(0);
        }
        return plan instanceof Plan.Aggregate aggregate
                        && aggregate.sets().isEmpty()
                        && aggregate.keys().stream().noneMatch(key -> key.type().isStructured())
                ? Optional.of(new Groups(query, aggregate, filtered))
                : Optional.empty();
    }

    private static boolean isRowWise(Plan plan) {
        return plan instanceof Plan.Project || plan instanceof Plan.Filter;
    }

    /** Returns the column of the aggregation that a column above it only renames. */
    private static Optional<Column> origin(Plan plan, Column column) {
        if (!(plan instanceof Plan.Project project)) {
            return isRowWise(plan) ? origin(plan.inputs().get(0), column) : Optional.of(column);
        }
        Expr value = project.assignments().get(project.output().indexOf(column)).value();
        return value instanceof Expr.Reference from ? origin(project.input(), from.column()) : Optional.empty();
    }

    /** Returns the aggregation as the query has it. */
    Plan.Aggregate original() {
        return original;
    }

    /** Returns the aggregation with all that is stored of it. */
    Plan.Aggregate aggregation() {
        return aggregation;
    }

    Optional<FoldRule> fold() {
        return fold;
    }

    /** Returns the hidden columns. The first is the row count, which is never NULL unless a rewrite lost them all. */
    List<HiddenColumn> hiddenColumns() {
        return IntStream.range(0, hidden.size())
                .mapToObj(i ->
                        new HiddenColumn(i, hidden.get(i).name(), hidden.get(i).type()))
                .toList();
    }

    /** Returns where stored rows keep these columns of the aggregation. */
    List<Integer> ordinals(List<Column> columns) {
        return columns.stream().map(ordinals::get).toList();
    }

    /** Returns the rows to store for some groups, which have the columns of {@link #aggregation}. */
    Plan rows(Plan groups) {
        return above(query, groups);
    }

    private Plan above(Plan plan, Plan groups) {
        if (plan instanceof Plan.Project project) {
            List<Assignment> assignments = new ArrayList<>(project.assignments());
            List<Column> present = project.output();
            hidden.stream()
                    .filter(column -> !present.contains(column))
                    .forEach(column -> assignments.add(Assignment.keep(column)));
            return new Plan.Project(above(project.input(), groups), assignments);
        }
        return isRowWise(plan) ? plan.with(input -> above(input, groups), expr -> expr) : groups;
    }
}
