package dev.firn.dynamic.internal.delta;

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
import java.util.function.Supplier;

/**
 * Collects the rows for which an expression may have another value than at the last refresh, because a subquery or the
 * clock has changed. Too many rows only cost time, so where a change cannot be traced, all rows count as affected. The
 * tests that it builds never raise an error, as the query may guard the original expression against one.
 */
final class AffectedRows {
    private final List<Column> columns;
    private final DeltaDerivation derivation;
    private final List<Expr> ranges = new ArrayList<>();
    private final List<Expr> tests = new ArrayList<>();
    private boolean all;

    AffectedRows(List<Column> columns, DeltaDerivation derivation) {
        this.columns = columns;
        this.derivation = derivation;
    }

    /** Keeps the affected rows; nothing when there can be none. */
    Optional<Plan> among(Supplier<Plan> rows) {
        if (all) {
            return Optional.of(rows.get());
        }
        return tests.isEmpty()
                ? Optional.empty()
                : Optional.of(Plans.filter(Plans.filter(rows.get(), Exprs.or(ranges)), Exprs.or(tests)));
    }

    private void add(Expr range, Expr test) {
        ranges.add(range);
        tests.add(test);
    }

    void by(Expr expr) {
        if (all || !derivation.mayHaveChanged(expr)) {
            return;
        } else if (expr instanceof Expr.Comparison comparison
                && isSteady(comparison.left())
                && CurrentTime.isBound(comparison.right())) {
            byTime(comparison.left(), comparison.right());
        } else if (expr instanceof Expr.Comparison comparison
                && isSteady(comparison.right())
                && CurrentTime.isBound(comparison.left())) {
            byTime(comparison.right(), comparison.left());
        } else if (CurrentTime.isBound(expr)) {
            all = !CurrentTime.valueAt(expr, derivation.then(), derivation.workspace())
                    .equals(CurrentTime.value(expr, derivation.workspace()));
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
                && !EvaluationOrder.mayFail(value)
                && !Exprs.hasSubquery(value)
                && !CurrentTime.isIn(value);
    }

    /** A comparison with a bound that moved changes only for the values that the bound passed. */
    private void byTime(Expr value, Expr bound) {
        Expr old = CurrentTime.valueAt(bound, derivation.then(), derivation.workspace());
        Expr current = CurrentTime.value(bound, derivation.workspace());
        if (Exprs.isNullConstant(old) || Exprs.isNullConstant(current)) {
            all = true;
        } else if (!old.equals(current)) {
            Expr passed = Exprs.or(between(value, old, current), between(value, current, old));
            add(passed, passed);
        }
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
            add(near(subquery, changed), new Expr.Not(Exprs.notDistinct(subquery.withPlan(changed), Exprs.FALSE)));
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
        add(
                keys.leftNear(change.touched(), derivation.workspace()),
                new Expr.Subquery(Expr.Quantifier.EXISTS, List.of(), Expr.Operator.EQUAL, matches));
    }
}
