package dev.firn.dynamic.internal.delta;

import dev.firn.dynamic.internal.normal.FailingExprs;
import dev.firn.engine.spi.scan.ChangedKeys;
import dev.firn.sql.spi.optimize.EvaluationOrder;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * Collects the rows for which an expression may have another value than at the last refresh, because a subquery or the
 * clock has changed. Too many rows only cost time, so where a change cannot be traced, all rows count as affected. The
 * tests that it builds never raise an error, as the query may guard the original expression against one.
 */
final class AffectedRows {
    private final Plan input;
    private final List<Column> columns;
    private final SubqueryValues values;
    private final DeltaDerivation derivation;
    private final List<Cause> causes = new ArrayList<>();

    /** What the query itself computes for every row. */
    private final List<Expr> unguarded = new ArrayList<>();

    private boolean all;

    /** A test for affected rows, and a step that leaves out most others without reading them. */
    private record Cause(UnaryOperator<Plan> near, Expr test) {}

    AffectedRows(Plan input, SubqueryValues values, DeltaDerivation derivation) {
        this.input = input;
        this.columns = input.output();
        this.values = values;
        this.derivation = derivation;
    }

    /** Returns the affected rows among those that stayed; nothing when there can be none. */
    Optional<Plan> rows() {
        if (all) {
            return Optional.of(derivation.stayed(input));
        }
        List<Plan> parts = new ArrayList<>();
        List<Expr> notYet = new ArrayList<>();
        for (Cause cause : causes) {
            Plan near = cause.near().apply(derivation.stayed(input));
            parts.add(Plans.filter(Plans.filter(near, cause.test()), Exprs.and(notYet)));
            notYet.add(new Expr.Not(Exprs.notDistinct(cause.test(), Exprs.TRUE)));
        }
        return parts.isEmpty() ? Optional.empty() : Optional.of(Plans.unionAll(parts, columns));
    }

    /** As {@link #by}, for the condition of a filter. */
    void byCondition(Expr condition) {
        List<Plan> below = new ArrayList<>();
        Plans.walk(input, below::add);
        // Below a join, a test would be moved to rows that the filter never gets.
        if (condition instanceof Expr.Comparison && below.stream().noneMatch(Plan.Join.class::isInstance)) {
            unguarded.addAll(condition.operands());
        }
        by(condition);
    }

    void by(Expr expr) {
        if (all || !values.mayDiffer(expr)) {
            return;
        } else if (expr instanceof Expr.Comparison c && isSteady(c.left()) && isBound(c.right())) {
            byBound(c.left(), c.operator(), c.right());
        } else if (expr instanceof Expr.Comparison c && isSteady(c.right()) && isBound(c.left())) {
            byBound(c.right(), c.operator(), c.left());
        } else if (isBound(expr)) {
            all = thenAndNow(expr)
                    .filter(both -> both.get(0).equals(both.get(1)))
                    .isEmpty();
        } else {
            expr.operands().forEach(this::by);
            if (expr instanceof Expr.Subquery subquery) {
                bySubquery(subquery);
            }
        }
    }

    /**
     * Tells whether an expression can be computed for every row without an error, and gives what it gave at the last
     * refresh.
     */
    private boolean isSteady(Expr value) {
        return columns.containsAll(Exprs.columns(value))
                && (unguarded.contains(value) || !FailingExprs.canFail(value))
                && !Exprs.hasSubquery(value)
                && !CurrentTime.isIn(value);
    }

    /** Tells whether an expression has one value for all rows, which follows from the clock and the known values. */
    private boolean isBound(Expr expr) {
        return !(expr instanceof Expr.Lambda) && Exprs.columns(expr).isEmpty() && !Exprs.hasSubquery(values.now(expr));
    }

    private Optional<List<Expr>> thenAndNow(Expr bound) {
        return values.computed(List.of(values.then(bound), values.now(bound)));
    }

    /** A comparison with a bound that moved changes only for the values that the bound left, passed or reached. */
    private void byBound(Expr value, Expr.Operator operator, Expr bound) {
        List<Expr> both = thenAndNow(bound).orElse(List.of());
        if (both.isEmpty()) {
            all = true;
            return;
        }
        Expr old = both.get(0);
        Expr current = both.get(1);
        if (old.equals(current)) {
            return;
        }
        all = Exprs.isNullConstant(old) || Exprs.isNullConstant(current);
        Expr test = switch (operator) {
            case EQUAL, NOT_EQUAL, NOT_DISTINCT -> Exprs.or(Exprs.equal(value, old), Exprs.equal(value, current));
            case LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL ->
                Exprs.or(between(value, old, current), between(value, current, old));
        };
        causes.add(new Cause(UnaryOperator.identity(), test));
    }

    private static Expr between(Expr value, Expr low, Expr high) {
        return Exprs.and(
                new Expr.Comparison(Expr.Operator.GREATER_OR_EQUAL, value, low),
                new Expr.Comparison(Expr.Operator.LESS_OR_EQUAL, value, high));
    }

    /**
     * Adds the rows that a subquery can affect. The result of IN or ANY stays the same for a value whose comparison
     * with every changed row is false. A comparison with NULL is never false.
     */
    private void bySubquery(Expr.Subquery subquery) {
        if (subquery.quantifier() != Expr.Quantifier.ANY
                || !Plans.outerColumns(subquery.plan()).isEmpty()
                || !subquery.compared().stream().allMatch(this::isSteady)) {
            byCorrelated(subquery.plan());
        } else if (!derivation.settled(subquery.plan()).isEmpty()) {
            Plan changed = derivation.settled(subquery.plan()).touched();
            causes.add(new Cause(
                    rows -> Plans.filter(rows, near(subquery, changed)),
                    new Expr.Not(Exprs.notDistinct(subquery.withPlan(changed), Exprs.FALSE))));
        }
    }

    private Expr near(Expr.Subquery subquery, Plan changed) {
        Column candidate = changed.output().get(0);
        if (subquery.operator() == Expr.Operator.EQUAL
                && subquery.compared().get(0) instanceof Expr.Reference value
                && derivation
                        .stored(Plans.filter(changed, new Expr.IsNull(candidate.reference())))
                        .isEmpty()) {
            Expr range = ChangedKeys.range(
                    Plans.select(changed, List.of(candidate)), List.of(value.column()), derivation.workspace());
            return Exprs.or(range, new Expr.IsNull(value));
        }
        return Exprs.TRUE;
    }

    /** A subquery gives a row what it gave before, unless a changed row passes its correlating equalities. */
    void byCorrelated(Plan plan) {
        if (all || !derivation.mayHaveChanged(plan)) {
            return;
        } else if (Plans.outerColumns(plan).isEmpty()) {
            all = !derivation.settled(plan).isEmpty();
        } else if (plan.exprs().stream().anyMatch(derivation::mayHaveChanged)) {
            all = true;
        } else if (plan instanceof Plan.Filter filter
                && Plans.outerColumns(filter.input()).isEmpty()) {
            byEqualities(filter);
        } else {
            plan.inputs().forEach(this::byCorrelated);
        }
    }

    private void byEqualities(Plan.Filter filter) {
        Delta change = derivation.settled(filter.input());
        if (change.isEmpty()) {
            return;
        }
        List<Expr> safe = Exprs.conjuncts(filter.condition()).stream()
                .filter(term -> !EvaluationOrder.mayFail(term))
                .toList();
        JoinKeys keys = JoinKeys.of(safe, columns, filter.input().output());
        Plan matches = Plans.filter(change.touched(), Exprs.and(keys.terms()));
        UnaryOperator<Plan> near = rows -> derivation.isWorthLookup(input)
                ? derivation.lookup().matching(rows, keys.turned().indexed(), change.touched())
                : rows;
        causes.add(new Cause(near, Exprs.exists(matches)));
    }
}
