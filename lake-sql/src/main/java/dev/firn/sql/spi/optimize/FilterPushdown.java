package dev.firn.sql.spi.optimize;

import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plan.JoinKind;
import dev.firn.sql.spi.plan.PlanVisitor;
import dev.firn.sql.spi.plan.Plans;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Moves each term of a filter as far down the plan as keeps its meaning. A scan gets the terms that reach it as pruning
 * conditions.
 */
final class FilterPushdown implements UnaryOperator<Plan> {
    private final Map<Plan.Shared, Plan> done = new HashMap<>();

    @Override
    public Plan apply(Plan plan) {
        return push(plan, List.of());
    }

    /** Returns the plan filtered by the terms. Earlier terms stay earlier, as they may guard later ones. */
    private Plan push(Plan original, List<Expr> above) {
        List<Expr> terms = new ArrayList<>(above);
        // A shared plan is known by its identity, so it is not rebuilt here.
        Plan plan = original instanceof Plan.Shared
                ? original
                : original.with(input -> input, expr -> Exprs.withSubplans(expr, this));
        Plan result = plan.accept(new Pusher(terms));
        return Plans.filter(result, Exprs.and(terms));
    }

    /** Moves terms below one operator, and takes them out of the list. The rest stay in a filter above it. */
    private final class Pusher implements PlanVisitor<Plan> {
        private final List<Expr> terms;

        Pusher(List<Expr> terms) {
            this.terms = terms;
        }

        @Override
        public Plan visitScan(Plan.Scan scan) {
            Set<Expr> pruning = new LinkedHashSet<>(scan.pruning());
            pruning.addAll(terms);
            return scan.withPruning(List.copyOf(pruning));
        }

        @Override
        public Plan visitValues(Plan.Values values) {
            return values;
        }

        @Override
        public Plan visitRange(Plan.Range range) {
            return range;
        }

        @Override
        public Plan visitFilter(Plan.Filter filter) {
            terms.addAll(0, Exprs.conjuncts(filter.condition()));
            // A term that is held back above a join could not become a join condition.
            return push(filter.input(), remove(terms, filter.output(), !(filter.input() instanceof Plan.Join)));
        }

        @Override
        public Plan visitProject(Plan.Project project) {
            return project(project, terms);
        }

        @Override
        public Plan visitJoin(Plan.Join join) {
            return join.lateral() ? through(join, List.of()) : join(join, terms);
        }

        @Override
        public Plan visitAggregate(Plan.Aggregate aggregate) {
            return through(aggregate, aggregate.sets().isEmpty() ? aggregate.keys() : List.of());
        }

        @Override
        public Plan visitWindow(Plan.Window window) {
            List<Set<Expr>> partitions = window.functions().stream()
                    .map(each -> Set.copyOf(((Expr.Window) each.value()).partition()))
                    .toList();
            List<Column> partitionKeys = window.input().output().stream()
                    .filter(column -> partitions.stream().allMatch(keys -> keys.contains(column.reference())))
                    .toList();
            return through(window, partitionKeys);
        }

        @Override
        public Plan visitUnnest(Plan.Unnest unnest) {
            return through(unnest, unnest.input().output());
        }

        @Override
        public Plan visitSetOperation(Plan.SetOperation set) {
            List<Expr> moved = take(terms, set.output());
            return set.with(input -> push(input, over(moved, Exprs.mapping(set.output(), input.output()))), e -> e);
        }

        @Override
        public Plan visitSort(Plan.Sort sort) {
            return through(sort, sort.limit().isEmpty() && sort.offset() == 0 ? sort.output() : List.of());
        }

        @Override
        public Plan visitRecursion(Plan.Recursion recursion) {
            return through(recursion, List.of());
        }

        @Override
        public Plan visitLastRows(Plan.LastRows last) {
            return last;
        }

        @Override
        public Plan visitShared(Plan.Shared shared) {
            if (!done.containsKey(shared)) {
                done.put(shared, through(shared, List.of()));
            }
            return done.getOrDefault(shared, shared);
        }

        /** Moves the terms that read only these columns, which can be filtered before the operator as well as after. */
        private Plan through(Plan plan, List<Column> passing) {
            List<Expr> moved = passing.isEmpty() ? List.of() : take(terms, passing);
            return plan.with(input -> push(input, moved), expr -> expr);
        }
    }

    private Plan project(Plan.Project project, List<Expr> terms) {
        Set<Column> input = new HashSet<>(project.input().output());
        Map<Column, Expr> renames = new HashMap<>();
        project.assignments().stream()
                .filter(each -> each.value() instanceof Expr.Reference from && input.contains(from.column()))
                .forEach(each -> renames.put(each.column(), each.value()));
        return new Plan.Project(
                push(project.input(), over(take(terms, renames.keySet()), renames)), project.assignments());
    }

    private Plan join(Plan.Join join, List<Expr> terms) {
        JoinKind kind = join.kind();
        List<Column> leftColumns = join.left().output();
        List<Column> rightColumns = join.right().output();
        List<Expr> on = new ArrayList<>(Exprs.conjuncts(join.condition()));
        if (kind == JoinKind.INNER) {
            on.addAll(split(terms, join.output()));
        }
        List<Expr> left = switch (kind) {
            case INNER, RIGHT -> split(on, leftColumns);
            case LEFT, SEMI, ANTI, ASOF -> split(terms, leftColumns);
            case FULL -> List.of();
        };
        List<Expr> right = switch (kind) {
            case INNER, LEFT, SEMI, ANTI -> split(on, rightColumns);
            case RIGHT -> split(terms, rightColumns);
            case FULL, ASOF -> List.of();
        };
        return new Plan.Join(kind, push(join.left(), left), push(join.right(), right), Exprs.and(on));
    }

    static boolean canMove(Expr term) {
        return !Exprs.hasSubquery(term) && Exprs.determinism(term) != Operation.Determinism.VOLATILE;
    }

    /**
     * Removes and returns the terms that can move and read only these columns. A term that may fail never passes an
     * earlier one.
     */
    private static List<Expr> take(List<Expr> terms, Collection<Column> columns) {
        return remove(terms, columns, true);
    }

    /** As {@link #take}, for one side of a join. Here a term may pass earlier ones, which belong to the other side. */
    private static List<Expr> split(List<Expr> terms, Collection<Column> columns) {
        return remove(terms, columns, false);
    }

    private static List<Expr> remove(List<Expr> terms, Collection<Column> columns, boolean guarded) {
        Set<Column> available = terms.isEmpty() ? Set.of() : new HashSet<>(columns);
        List<Expr> taken = new ArrayList<>();
        List<Expr> left = new ArrayList<>();
        for (Expr term : terms) {
            boolean moves = canMove(term)
                    && available.containsAll(Exprs.columns(term))
                    && (!guarded || left.isEmpty() || !EvaluationOrder.mayFail(term));
            (moves ? taken : left).add(term);
        }
        terms.clear();
        terms.addAll(left);
        return taken;
    }

    private static List<Expr> over(List<Expr> terms, Map<Column, Expr> renames) {
        return terms.stream().map(term -> Exprs.substitute(term, renames)).toList();
    }
}
