package dev.firn.sql.spi.optimize;

import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.PlanVisitor;
import dev.firn.sql.spi.plan.Plans;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Drops every column that nothing reads, and with it whatever computes it. */
final class ColumnPruning implements UnaryOperator<Plan> {
    private final Map<Plan.Shared, Plan> done = new HashMap<>();

    @Override
    public Plan apply(Plan plan) {
        return exactly(plan, plan.output());
    }

    private Plan exactly(Plan plan, List<Column> columns) {
        return Plans.select(prune(plan, new HashSet<>(columns)), columns);
    }

    /** Returns a plan with at least those of the needed columns that this one has. */
    private Plan prune(Plan plan, Set<Column> needed) {
        return plan.accept(new Pruner(needed));
    }

    private final class Pruner implements PlanVisitor<Plan> {
        private final Set<Column> needed;

        Pruner(Set<Column> needed) {
            this.needed = needed;
        }

        @Override
        public Plan visitScan(Plan.Scan scan) {
            List<Integer> kept = indexes(scan.output(), needed);
            List<Expr> pruning = scan.pruning().stream()
                    .filter(term -> needed.containsAll(Exprs.columns(term)))
                    .toList();
            return new Plan.Scan(scan.relation(), pick(scan.ordinals(), kept), pick(scan.output(), kept), pruning);
        }

        @Override
        public Plan visitValues(Plan.Values values) {
            return pruneInputs(values, needed);
        }

        @Override
        public Plan visitRange(Plan.Range range) {
            return range;
        }

        @Override
        public Plan visitFilter(Plan.Filter filter) {
            return pruneInputs(filter, needed);
        }

        @Override
        public Plan visitProject(Plan.Project project) {
            return pruneInputs(new Plan.Project(project.input(), used(project.assignments(), needed)), Set.of());
        }

        @Override
        public Plan visitJoin(Plan.Join join) {
            return pruneInputs(join, needed);
        }

        @Override
        public Plan visitAggregate(Plan.Aggregate aggregate) {
            List<Assignment> kept = used(aggregate.aggregates(), needed);
            return pruneInputs(
                    new Plan.Aggregate(aggregate.input(), aggregate.keys(), aggregate.sets(), kept), aggregate.keys());
        }

        @Override
        public Plan visitWindow(Plan.Window window) {
            List<Assignment> kept = used(window.functions(), needed);
            return kept.isEmpty()
                    ? prune(window.input(), needed)
                    : pruneInputs(new Plan.Window(window.input(), kept), needed);
        }

        @Override
        public Plan visitUnnest(Plan.Unnest unnest) {
            // The first list decides how many rows there are.
            Set<Column> withFirst = new HashSet<>(needed);
            withFirst.add(unnest.lists().get(0).column());
            return pruneInputs(
                    new Plan.Unnest(unnest.input(), used(unnest.lists(), withFirst), unnest.outer()), needed);
        }

        @Override
        public Plan visitSetOperation(Plan.SetOperation set) {
            if (set.operator() != Plan.SetOperator.UNION_ALL) {
                return keepAllColumns(set);
            }
            List<Integer> kept = indexes(set.output(), needed);
            List<Plan> operands = set.operands().stream()
                    .map(operand -> exactly(operand, pick(operand.output(), kept)))
                    .toList();
            return new Plan.SetOperation(set.operator(), operands, pick(set.output(), kept));
        }

        @Override
        public Plan visitSort(Plan.Sort sort) {
            return pruneInputs(sort, needed);
        }

        @Override
        public Plan visitRecursion(Plan.Recursion recursion) {
            return keepAllColumns(recursion);
        }

        @Override
        public Plan visitLastRows(Plan.LastRows last) {
            return last;
        }

        @Override
        public Plan visitShared(Plan.Shared shared) {
            if (!done.containsKey(shared)) {
                done.put(shared, keepAllColumns(shared));
            }
            return done.getOrDefault(shared, shared);
        }
    }

    private Plan keepAllColumns(Plan plan) {
        return plan.with(this, expr -> expr);
    }

    /** Narrows an operator's inputs to the columns that it reads itself, and those that it passes on. */
    private Plan pruneInputs(Plan original, Collection<Column> passed) {
        Plan plan = original.with(input -> input, expr -> Exprs.withSubplans(expr, this));
        Set<Column> below = new HashSet<>(passed);
        plan.exprs().forEach(expr -> below.addAll(Exprs.columns(expr)));
        if (plan instanceof Plan.Join join && join.lateral()) {
            below.addAll(Plans.outerColumns(join.right()));
        }
        return plan.with(input -> prune(input, below), expr -> expr);
    }

    private static List<Assignment> used(List<Assignment> assignments, Set<Column> needed) {
        return assignments.stream()
                .filter(each -> needed.contains(each.column()))
                .toList();
    }

    private static List<Integer> indexes(List<Column> columns, Set<Column> needed) {
        return IntStream.range(0, columns.size())
                .filter(i -> needed.contains(columns.get(i)))
                .boxed()
                .toList();
    }

    private static <T> List<T> pick(List<T> items, List<Integer> indexes) {
        return indexes.stream().map(items::get).toList();
    }
}
