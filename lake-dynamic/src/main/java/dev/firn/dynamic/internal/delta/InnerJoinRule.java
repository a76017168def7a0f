package dev.firn.dynamic.internal.delta;

import dev.firn.engine.internal.scan.Keys;
import dev.firn.sql.internal.plan.Column;
import dev.firn.sql.internal.plan.Expr;
import dev.firn.sql.internal.plan.Exprs;
import dev.firn.sql.internal.plan.Plan;
import dev.firn.sql.internal.plan.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The change of an inner join: added left rows meet the new right, removed left rows the old right, and the left rows
 * that stayed meet the right's change. The textbook rule has fewer terms, but pairs rows that never existed together.
 */
final class InnerJoinRule {
    private final Plan.Join join;
    private final Derivation derivation;
    private final List<Column> leftKeys = new ArrayList<>();
    private final List<Column> rightKeys = new ArrayList<>();

    private InnerJoinRule(Plan.Join join, Derivation derivation) {
        this.join = join;
        this.derivation = derivation;
        List<Column> left = join.left().output();
        for (Expr term : Exprs.conjuncts(join.condition())) {
            if (term instanceof Expr.Comparison equality
                    && equality.operator() == Expr.Operator.EQUAL
                    && equality.left() instanceof Expr.Reference a
                    && equality.right() instanceof Expr.Reference b
                    && left.contains(a.column()) != left.contains(b.column())) {
                leftKeys.add(left.contains(a.column()) ? a.column() : b.column());
                rightKeys.add(left.contains(a.column()) ? b.column() : a.column());
            }
        }
    }

    static Delta delta(Plan.Join join, Derivation derivation) {
        return new InnerJoinRule(join, derivation).delta();
    }

    private Delta delta() {
        Delta left = derivation.settle(derivation.of(join.left()));
        Delta right = derivation.settle(derivation.of(join.right()));
        Delta ofLeft = new Delta(
                left.added().map(rows -> withLeft(rows, join.right())),
                left.removed().map(rows -> withLeft(rows, derivation.before(join.right()))));
        return Delta.sum(List.of(ofLeft, right.map(rows -> withRight(stayed(left.removed()), rows))), join.output());
    }

    private Plan stayed(Optional<Plan> removed) {
        Plan before = derivation.before(join.left());
        return removed.map(rows -> Plans.exceptAll(before, rows)).orElse(before);
    }

    private Plan withLeft(Plan changed, Plan right) {
        Expr near = Keys.range(Plans.select(changed, leftKeys), rightKeys, derivation.workspace());
        return new Plan.Join(join.kind(), changed, Plans.filter(right, near), join.condition());
    }

    private Plan withRight(Plan left, Plan changed) {
        Expr near = Keys.range(Plans.select(changed, rightKeys), leftKeys, derivation.workspace());
        return new Plan.Join(join.kind(), Plans.filter(left, near), changed, join.condition());
    }
}
