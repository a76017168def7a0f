package dev.firn.dynamic.internal.fold;

import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;

/**
 * The value of the row that ranks first: MIN, MAX, MIN_BY or MAX_BY. It is in doubt only when a row of that rank goes and
 * none as good comes.
 *
 * @param rank the first rank; for MIN and MAX, the value itself
 * @param breaksTies whether it matters which of two rows of one rank gives the value
 */
record Pick(Column value, Column rank, boolean greatest, boolean breaksTies) implements Accumulator {
    @Override
    public void fold(FoldStep step) {
        Expr old = step.old(rank);
        Expr added = step.added(rank);
        Expr.Operator better = greatest ? Expr.Operator.GREATER : Expr.Operator.LESS;
        Expr beats = Exprs.or(new Expr.IsNull(old), new Expr.Comparison(better, added, old));
        Expr ties = Exprs.equal(added, old);
        Expr lost = Exprs.equal(step.removed(rank), old);
        Expr takes = step.once(FoldStep.holds(Exprs.or(beats, Exprs.and(lost, ties))));
        step.setUnlessReplaced(value, Exprs.when(takes, step.added(value), step.old(value)));
        if (!value.equals(rank)) {
            step.setUnlessReplaced(rank, Exprs.when(takes, added, old));
        }
        step.doubt(Exprs.and(lost, new Expr.Not(takes), new Expr.Not(Exprs.notDistinct(step.sampled(rank), old))));
        if (breaksTies) {
            step.doubt(Exprs.and(ties, new Expr.Not(Exprs.notDistinct(step.added(value), step.old(value)))));
        }
    }
}
