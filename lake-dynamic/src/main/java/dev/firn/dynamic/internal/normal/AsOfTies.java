package dev.firn.dynamic.internal.normal;

import dev.firn.sql.spi.builtin.Operations;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.List;

/**
 * Leaves an ASOF JOIN no choice. Of the right rows that are equal in all that its condition compares, it may give any, so
 * only one is kept. They are numbered by a window, whose ties are broken as those of any other.
 */
final class AsOfTies {
    private AsOfTies() {}

    static Plan removed(Plan plan) {
        if (!(plan instanceof Plan.Join join) || join.kind() != Plan.JoinKind.ASOF) {
            return plan;
        }
        List<Column> columns = join.right().output();
        List<Expr> compared = Exprs.conjuncts(join.condition()).stream()
                .flatMap(term -> term.operands().stream())
                .filter(value -> columns.containsAll(Exprs.columns(value)))
                .distinct()
                .toList();
        if (compared.containsAll(Exprs.references(columns))) {
            return plan;
        }
        Assignment place = Assignment.of("PLACE", new Expr.Window(Operations.rowNumber(), compared, List.of()));
        Plan first = new Plan.Filter(
                new Plan.Window(join.right(), List.of(place)),
                Exprs.equal(place.column().reference(), Exprs.of(1)));
        return new Plan.Join(join.kind(), join.left(), Plans.select(first, columns), join.condition());
    }
}
