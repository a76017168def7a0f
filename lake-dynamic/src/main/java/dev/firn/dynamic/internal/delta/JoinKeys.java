package dev.firn.dynamic.internal.delta;

import dev.firn.engine.spi.scan.ChangedKeys;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.optimize.EvaluationOrder;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The terms of a condition that equate a value of one side with a value of the other. They tell which rows of one side
 * a change of the other can reach.
 */
public record JoinKeys(List<Expr> terms, List<Expr> left, List<Expr> right) {
    public static JoinKeys of(Plan.Join join) {
        return of(
                Exprs.conjuncts(join.condition()),
                join.left().output(),
                join.right().output());
    }

    static JoinKeys of(List<Expr> conjuncts, List<Column> leftColumns, List<Column> rightColumns) {
        JoinKeys found = new JoinKeys(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        Set<Column> leftSide = new HashSet<>(leftColumns);
        Set<Column> rightSide = new HashSet<>(rightColumns);
        for (Expr term : conjuncts) {
            if (term instanceof Expr.Comparison equality
                    && (equality.operator() == Expr.Operator.EQUAL
                            || equality.operator() == Expr.Operator.NOT_DISTINCT)) {
                boolean swapped = reads(equality.left(), rightSide);
                Expr left = swapped ? equality.right() : equality.left();
                Expr right = swapped ? equality.left() : equality.right();
                if (reads(left, leftSide) && reads(right, rightSide)) {
                    found.terms.add(term);
                    found.left.add(left);
                    found.right.add(right);
                }
            }
        }
        return found;
    }

    private static boolean reads(Expr value, Set<Column> side) {
        Set<Column> columns = Exprs.columns(value);
        return !columns.isEmpty() && side.containsAll(columns) && !Exprs.hasSubquery(value);
    }

    JoinKeys turned() {
        return new JoinKeys(terms, /* left= */ right, /* right= */ left);
    }

    /**
     * Keeps the terms by which right rows can be looked up: their right side is a column, and their left side can be
     * computed for every row.
     */
    JoinKeys indexed() {
        JoinKeys found = new JoinKeys(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        for (int i = 0; i < terms.size(); i++) {
            if (right.get(i) instanceof Expr.Reference && !EvaluationOrder.mayFail(left.get(i))) {
                found.terms.add(terms.get(i));
                found.left.add(left.get(i));
                found.right.add(right.get(i));
            }
        }
        return found;
    }

    boolean isEmpty() {
        return terms.isEmpty();
    }

    /** Returns the right sides of {@link #indexed} terms. */
    List<Column> rightColumns() {
        return right.stream().map(each -> ((Expr.Reference) each).column()).toList();
    }

    /** Returns the keys that some left rows can match. The rows must be cheap to compute again. */
    ChangedKeys keysOf(Plan leftRows, Workspace workspace) {
        Plan keys = new Plan.Project(
                leftRows, left.stream().map(key -> Assignment.of("KEY", key)).toList());
        return terms.stream().allMatch(term -> ((Expr.Comparison) term).operator() == Expr.Operator.EQUAL)
                ? ChangedKeys.nonNull(keys, workspace)
                : ChangedKeys.of(keys, workspace);
    }
}
