package dev.firn.dynamic.internal.fold;

import dev.firn.dynamic.internal.delta.Delta;
import dev.firn.dynamic.internal.delta.GroupFold;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Folds changes into a query that keeps the first few rows of each partition, such as the latest row of each key. While
 * rows are only added, a row that has dropped out never comes back, so the new top rows are among the stored and the
 * added ones.
 *
 * @param window has one ranking function
 * @param unique whether at most one row of a partition is kept
 */
public record TopRowsFold(Plan.Window window, boolean unique) implements GroupFold {
    private static final Set<String> RANKINGS = Set.of("ROW_NUMBER", "RANK", "DENSE_RANK");

    /** Returns the rule if the one condition above a window only caps its one ranking. */
    public static Optional<TopRowsFold> of(Plan.Window window, Expr condition) {
        Assignment ranking = window.functions().get(0);
        String name = ((Expr.Window) ranking.value()).function().operation().name();
        if (window.functions().size() > 1 || !RANKINGS.contains(name) || !(condition instanceof Expr.Comparison cap)) {
            return Optional.empty();
        }
        boolean turned = cap.left() instanceof Expr.Constant;
        if (!(turned ? cap.right() : cap.left()).equals(ranking.column().reference())
                || !((turned ? cap.left() : cap.right()) instanceof Expr.Constant limit)) {
            return Optional.empty();
        }
        boolean one = Long.valueOf(1).equals(limit.value());
        boolean caps = switch (turned ? cap.operator().flipped() : cap.operator()) {
            case LESS, LESS_OR_EQUAL -> true;
            case EQUAL, NOT_DISTINCT -> one;
            case NOT_EQUAL, GREATER, GREATER_OR_EQUAL -> false;
        };
        return caps ? Optional.of(new TopRowsFold(window, one && name.equals("ROW_NUMBER"))) : Optional.empty();
    }

    @Override
    public List<Column> state() {
        return window.input().output();
    }

    @Override
    public boolean takes(Delta input) {
        return input.removed().isEmpty();
    }

    @Override
    public Plan contribution(Delta input) {
        return input.touched();
    }

    @Override
    public Plan fold(Plan stored, Plan contribution) {
        return new Plan.Window(Plans.unionAll(List.of(stored, contribution), state()), window.functions());
    }

    @Override
    public String description() {
        return "ranks added rows against the stored ones; after a delete, computes the touched partitions again";
    }
}
