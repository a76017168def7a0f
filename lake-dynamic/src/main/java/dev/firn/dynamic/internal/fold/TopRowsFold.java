package dev.firn.dynamic.internal.fold;

import dev.firn.dynamic.internal.delta.Delta;
import dev.firn.engine.spi.scan.ChangedKeys;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Folds changes into a query that keeps the first few rows of each partition, such as the latest row of each key. While
 * its stored rows stay, a row that has dropped out never comes back, so the new top rows are among the stored and the
 * added ones.
 *
 * @param window has one ranking function
 * @param unique whether at most one row of a partition is kept
 */
public record TopRowsFold(Plan.Window window, boolean unique) implements WindowFold {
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
    public Plan input(Plan stored, Delta change) {
        return change.added()
                .map(rows -> Plans.unionAll(List.of(stored, rows), state()))
                .orElse(stored);
    }

    /** A removed row may be a stored one if it agrees with one in all that ranks them. JSON may be spelled otherwise. */
    @Override
    public Plan doubtful(Plan stored, Plan removed) {
        Set<Column> ranked = Exprs.columns(window.functions().get(0).value());
        List<Column> compared = state().stream()
                .filter(column -> ranked.contains(column) && !column.type().isJson())
                .toList();
        Plan kept = Plans.renamed(Plans.select(stored, compared));
        return new Plan.Join(Plan.JoinKind.SEMI, removed, kept, ChangedKeys.same(compared, kept.output()));
    }

    @Override
    public String description() {
        return "ranks added rows against the stored ones; computes a partition again if it loses a stored row";
    }
}
