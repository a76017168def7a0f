package dev.firn.sql.spi.optimize;

import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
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
        if (plan instanceof Plan.Shared shared) {
            if (!done.containsKey(shared)) {
                done.put(shared, shared.with(this, expr -> expr));
            }
            return done.getOrDefault(shared, shared);
        } else if (plan instanceof Plan.Scan scan) {
            List<Integer> kept = indexes(scan.output(), needed);
            List<Expr> pruning = scan.pruning().stream()
                    .filter(term -> needed.containsAll(Exprs.columns(term)))
                    .toList();
            return new Plan.Scan(scan.relation(), pick(scan.ordinals(), kept), pick(scan.output(), kept), pruning);
        } else if (plan instanceof Plan.SetOperation set && set.operator() == Plan.SetOperator.UNION_ALL) {
            List<Integer> kept = indexes(set.output(), needed);
            List<Plan> operands = set.operands().stream()
                    .map(operand -> exactly(operand, pick(operand.output(), kept)))
                    .toList();
            return new Plan.SetOperation(set.operator(), operands, pick(set.output(), kept));
        } else if (plan instanceof Plan.SetOperation || plan instanceof Plan.Recursion) {
            return plan.with(this, expr -> expr);
        } else if (plan instanceof Plan.Window window
                && used(window.functions(), needed).isEmpty()) {
            return prune(window.input(), needed);
        }
        Plan trimmed = trim(plan, needed).with(input -> input, expr -> Exprs.withSubplans(expr, this));
        Set<Column> below = readsFromInput(trimmed, needed);
        return trimmed.with(input -> prune(input, below), expr -> expr);
    }

    private static Set<Column> readsFromInput(Plan plan, Set<Column> needed) {
        Set<Column> below = new HashSet<>();
        if (plan instanceof Plan.Aggregate aggregate) {
            below.addAll(aggregate.keys());
        } else if (!(plan instanceof Plan.Project)) {
            below.addAll(needed);
        }
        plan.exprs().forEach(expr -> below.addAll(Exprs.columns(expr)));
        if (plan instanceof Plan.Join join && join.lateral()) {
            below.addAll(Plans.outerColumns(join.right()));
        }
        return below;
    }

    private static Plan trim(Plan plan, Set<Column> needed) {
        if (plan instanceof Plan.Project project) {
            return new Plan.Project(project.input(), used(project.assignments(), needed));
        } else if (plan instanceof Plan.Aggregate a) {
            return new Plan.Aggregate(a.input(), a.keys(), a.sets(), used(a.aggregates(), needed));
        } else if (plan instanceof Plan.Window window) {
            return new Plan.Window(window.input(), used(window.functions(), needed));
        } else if (plan instanceof Plan.Unnest unnest) {
            Set<Column> withFirst = new HashSet<>(needed);
            withFirst.add(unnest.lists().get(0).column());
            return new Plan.Unnest(unnest.input(), used(unnest.lists(), withFirst), unnest.outer());
        }
        return plan;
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
