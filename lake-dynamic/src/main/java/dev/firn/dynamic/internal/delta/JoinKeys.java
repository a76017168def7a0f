package dev.firn.dynamic.internal.delta;

import dev.firn.engine.spi.scan.ChangedKeys;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * The terms of a condition that equate a value of one side with a value of the other. They tell which rows of one side
 * a change of the other can reach.
 */
record JoinKeys(List<Expr> terms, List<Expr> left, List<Expr> right) {
    static JoinKeys of(Plan.Join join) {
        return of(
                Exprs.conjuncts(join.condition()),
                join.left().output(),
                join.right().output());
    }

    static JoinKeys of(List<Expr> conjuncts, List<Column> leftColumns, List<Column> rightColumns) {
        JoinKeys found = new JoinKeys(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        for (Expr term : conjuncts) {
            if (term instanceof Expr.Comparison equality
                    && (equality.operator() == Expr.Operator.EQUAL
                            || equality.operator() == Expr.Operator.NOT_DISTINCT)) {
                boolean swapped = reads(equality.left(), rightColumns);
                Expr left = swapped ? equality.right() : equality.left();
                Expr right = swapped ? equality.left() : equality.right();
                if (reads(left, leftColumns) && reads(right, rightColumns)) {
                    found.terms.add(term);
                    found.left.add(left);
                    found.right.add(right);
                }
            }
        }
        return found;
    }

    private static boolean reads(Expr value, List<Column> side) {
        Set<Column> columns = Exprs.columns(value);
        return !columns.isEmpty() && side.containsAll(columns) && !Exprs.hasSubquery(value);
    }

    /** Returns a condition, which scans can prune by, that holds for every left row that can meet these right rows. */
    Expr leftNear(Plan rightRows, Workspace workspace) {
        return near(left, right, rightRows, workspace);
    }

    Expr rightNear(Plan leftRows, Workspace workspace) {
        return near(right, left, leftRows, workspace);
    }

    private static Expr near(List<Expr> wanted, List<Expr> known, Plan rows, Workspace workspace) {
        List<Column> columns = new ArrayList<>();
        List<Assignment> keys = new ArrayList<>();
        for (int i = 0; i < wanted.size(); i++) {
            if (wanted.get(i) instanceof Expr.Reference reference) {
                columns.add(reference.column());
                keys.add(Assignment.of("KEY", known.get(i)));
            }
        }
        return ChangedKeys.range(new Plan.Project(rows, keys), columns, workspace);
    }
}
