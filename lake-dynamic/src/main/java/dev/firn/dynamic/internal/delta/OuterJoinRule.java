package dev.firn.dynamic.internal.delta;

import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plan.JoinKind;
import dev.firn.sql.spi.plan.Plans;
import java.util.List;
import java.util.Optional;

/**
 * The change of an outer, semi or anti join. What a left row gives depends on its matches alone, so the rows that stayed
 * are joined again, old against new, only if they match a changed right row. A right join is a left join turned round,
 * and a full join is a left join and the right rows that match nothing.
 */
final class OuterJoinRule {
    private OuterJoinRule() {}

    static Delta delta(Plan.Join join, DeltaDerivation derivation) {
        if (join.kind() == JoinKind.RIGHT) {
            return delta(turned(join, JoinKind.LEFT), derivation).map(rows -> Plans.select(rows, join.output()));
        } else if (join.kind() == JoinKind.FULL) {
            Delta left = delta(new Plan.Join(JoinKind.LEFT, join.left(), join.right(), join.condition()), derivation);
            Delta unmatched = delta(turned(join, JoinKind.ANTI), derivation).map(rows -> padded(rows, join));
            return Delta.sum(List.of(left, unmatched), join.output());
        }
        Delta own = InnerJoinRule.ofLeft(join, derivation.settled(join.left()), derivation);
        Optional<Plan> affected = affected(join, derivation);
        Delta rejoined = derivation.settle(InnerJoinRule.ofLeft(join, new Delta(affected, affected), derivation));
        return Delta.sum(List.of(own, rejoined), join.output());
    }

    private static Optional<Plan> affected(Plan.Join join, DeltaDerivation derivation) {
        Delta right = derivation.settled(join.right());
        if (right.isEmpty()) {
            return Optional.empty();
        }
        Expr near = JoinKeys.of(join).leftNear(right.touched(), derivation.workspace());
        return derivation.stored(new Plan.Join(
                JoinKind.SEMI, Plans.filter(derivation.stayed(join.left()), near), right.touched(), join.condition()));
    }

    private static Plan.Join turned(Plan.Join join, JoinKind kind) {
        return new Plan.Join(kind, join.right(), join.left(), join.condition());
    }

    private static Plan padded(Plan rightRows, Plan.Join join) {
        List<Assignment> nulls = join.left().output().stream()
                .map(column -> new Assignment(column, Exprs.nullOf(column.type())))
                .toList();
        return Plans.select(Plans.extend(rightRows, nulls), join.output());
    }
}
