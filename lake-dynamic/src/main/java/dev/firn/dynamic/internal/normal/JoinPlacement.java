package dev.firn.dynamic.internal.normal;

import dev.firn.sql.spi.optimize.Correlation;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Puts what only drops rows directly above the table that it reads, so that fewer changes go through the joins. */
final class JoinPlacement {
    private JoinPlacement() {}

    static boolean isInner(Plan plan) {
        return plan instanceof Plan.Join join && join.kind() == Plan.JoinKind.INNER && !join.lateral();
    }

    /** Applies an operator that reads these columns. It never comes between inner joins, which one rule takes together. */
    static Plan lowest(Plan rows, Set<Column> columns, UnaryOperator<Plan> operator) {
        return below(rows, columns, operator).orElseGet(() -> operator.apply(rows));
    }

    private static Optional<Plan> below(Plan rows, Set<Column> columns, UnaryOperator<Plan> operator) {
        if (!(rows instanceof Plan.Join join)
                || join.lateral()
                || !(isInner(join) || join.kind() == Plan.JoinKind.LEFT)) {
            return Optional.empty();
        }
        Function<Plan, Optional<Plan>> into = side -> {
            if (!side.output().containsAll(columns)) {
                return Optional.empty();
            }
            return isInner(join) && isInner(side)
                    ? below(side, columns, operator)
                    : Optional.of(lowest(side, columns, operator));
        };
        return into.apply(join.left())
                .<Plan>map(left -> new Plan.Join(join.kind(), left, join.right(), join.condition()))
                .or(() -> Optional.of(join.right())
                        .filter(right -> isInner(join))
                        .flatMap(into)
                        .map(right -> new Plan.Join(join.kind(), join.left(), right, join.condition())));
    }

    /** Returns a SEMI or ANTI join, as low among the left side's joins as its condition may go. */
    static Plan matching(Plan.JoinKind kind, Plan left, Correlation right) {
        if (FailingExprs.canFail(right.condition())) {
            return right.joined(kind, left);
        }
        Set<Column> columns = Exprs.columns(right.condition());
        right.rows().output().forEach(columns::remove);
        return lowest(left, columns, rows -> right.joined(kind, rows));
    }
}
