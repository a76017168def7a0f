package dev.firn.dynamic.internal.delta;

import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.List;
import java.util.function.BinaryOperator;

/**
 * The change of an inner join: added left rows meet the new right, removed left rows the old right, and the left rows
 * that stayed meet the right's change. The textbook rule has fewer terms, but pairs rows that never existed together.
 */
final class InnerJoinRule {
    private InnerJoinRule() {}

    static Delta delta(Plan.Join join, DeltaDerivation derivation) {
        JoinKeys keys = JoinKeys.of(join);
        Delta ofRight = derivation
                .settled(join.right())
                .mapTogether(
                        rows -> {
                            Plan left = Plans.filter(
                                    derivation.stayed(join.left()), keys.leftNear(rows, derivation.workspace()));
                            return new Plan.Join(join.kind(), left, rows, join.condition());
                        },
                        join.output());
        return Delta.sum(List.of(ofLeft(join, derivation.settled(join.left()), derivation), ofRight), join.output());
    }

    /**
     * Joins added left rows to the new right side, and removed ones to the old. It holds for any join but RIGHT and
     * FULL.
     */
    static Delta ofLeft(Plan.Join join, Delta left, DeltaDerivation derivation) {
        JoinKeys keys = JoinKeys.of(join);
        BinaryOperator<Plan> meet = (rows, right) -> new Plan.Join(
                join.kind(), rows, Plans.filter(right, keys.rightNear(rows, derivation.workspace())), join.condition());
        if (!derivation.mayHaveChanged(join.right())) {
            return left.mapTogether(rows -> meet.apply(rows, join.right()), join.output());
        }
        return new Delta(
                left.added().map(rows -> meet.apply(rows, join.right())),
                left.removed().map(rows -> meet.apply(rows, derivation.before(join.right()))));
    }
}
