package dev.firn.dynamic.internal.normal;

import dev.firn.api.spi.Lists;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Computes an aggregation that {@link GroupingSets} has expanded without repeating its input: the rows are grouped once by
 * all keys, and those groups are repeated for each set and merged.
 */
public final class RepeatedGroups {
    private RepeatedGroups() {}

    /** A plan without the projections at its top, and what the columns above those stand for. */
    private record Projected(Plan rows, UnaryOperator<Expr> over) {
        static Projected of(Plan plan, UnaryOperator<Expr> over) {
            if (!(plan instanceof Plan.Project project)) {
                return new Projected(plan, over);
            }
            Map<Column, Expr> values = new HashMap<>();
            project.assignments().forEach(each -> values.put(each.column(), each.value()));
            return of(project.input(), expr -> Exprs.substitute(over.apply(expr), values));
        }

        /** Goes on into an operand of a union. */
        Projected operand(int index) {
            Plan operand = rows.inputs().get(index);
            Map<Column, Expr> renames = Exprs.mapping(rows.output(), operand.output());
            return of(operand, expr -> Exprs.substitute(over.apply(expr), renames));
        }

        List<Assignment> copies(List<Assignment> assignments) {
            return assignments.stream()
                    .map(each -> new Assignment(each.column().copy(), over.apply(each.value())))
                    .toList();
        }
    }

    /** Returns a plan with the rows of an operator: the operator itself, unless it is such an aggregation and can be merged. */
    public static Plan of(Plan plan) {
        if (!(plan instanceof Plan.Aggregate aggregate)
                || !plan.exprs().stream().allMatch(each -> PartialAggregates.canMerge((Expr.Aggregate) each))) {
            return plan;
        }
        Projected input = Projected.of(aggregate.input(), UnaryOperator.identity());
        if (!(input.rows() instanceof Plan.SetOperation union)
                || union.operator() != Plan.SetOperator.UNION_ALL
                || union.operands().size() != 2
                || !(input.operand(1).rows() instanceof Plan.Values)) {
            return plan;
        }
        PartialAggregates steps = new PartialAggregates();
        aggregate.aggregates().forEach(steps::add);
        List<Assignment> keys = aggregate.keys().stream().map(Assignment::keep).toList();
        List<Column> columns = Lists.concat(aggregate.keys(), columns(steps.partials()));
        return repeated(input.operand(0), keys, steps.partials())
                .map(groups ->
                        Plans.unionAll(List.of(groups, grouped(input.operand(1), keys, steps.partials())), columns))
                .map(groups ->
                        steps.results(new Plan.Aggregate(groups, aggregate.keys(), steps.merged()), plan.output()))
                .orElse(plan);
    }

    private static Optional<Plan> repeated(Projected counted, List<Assignment> keys, List<Assignment> partials) {
        if (!(counted.rows() instanceof Plan.Join join)
                || !JoinPlacement.isInner(join)
                || !(join.right() instanceof Plan.Values)
                || !join.condition().equals(Exprs.TRUE)) {
            return Optional.empty();
        }
        List<Assignment> shown = counted.copies(keys);
        List<Assignment> functions = counted.copies(partials);
        List<Column> finest =
                join.left().output().stream().filter(read(shown)::contains).toList();
        if (finest.isEmpty() || !join.left().output().containsAll(read(functions))) {
            return Optional.empty();
        }
        Plan groups = new Plan.Aggregate(join.left(), finest, functions);
        return Optional.of(new Plan.Project(
                new Plan.Join(join.kind(), groups, join.right(), Exprs.TRUE),
                Lists.concat(
                        shown, columns(functions).stream().map(Assignment::keep).toList())));
    }

    private static Plan grouped(Projected uncounted, List<Assignment> keys, List<Assignment> partials) {
        List<Assignment> shown = uncounted.copies(keys);
        return new Plan.Aggregate(Plans.extend(uncounted.rows(), shown), columns(shown), uncounted.copies(partials));
    }

    private static Set<Column> read(List<Assignment> assignments) {
        return Exprs.columns(
                new Expr.And(assignments.stream().map(Assignment::value).toList()));
    }

    private static List<Column> columns(List<Assignment> assignments) {
        return assignments.stream().map(Assignment::column).toList();
    }
}
