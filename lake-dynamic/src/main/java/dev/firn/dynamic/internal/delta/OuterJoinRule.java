package dev.firn.dynamic.internal.delta;

import dev.firn.api.spi.Lists;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plan.JoinKind;
import dev.firn.sql.spi.plan.Plans;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;

/**
 * The change of an outer, semi, anti or ASOF join. What a left row gives depends on its matches alone, so the rows that
 * stayed are joined again, old against new, only if they match a changed right row. A right join is a left join turned
 * round, and a full join is a left join and the right rows that match nothing.
 */
public final class OuterJoinRule {
    private OuterJoinRule() {}

    static Delta delta(Plan.Join join, DeltaDerivation derivation) {
        if (join.kind() == JoinKind.RIGHT) {
            return delta(turned(join, JoinKind.LEFT), derivation).through(select(join, join.output()));
        } else if (join.kind() == JoinKind.FULL) {
            Delta left = delta(new Plan.Join(JoinKind.LEFT, join.left(), join.right(), join.condition()), derivation);
            Delta unmatched = delta(turned(join, JoinKind.ANTI), derivation).through(padded(join.right(), join));
            return Delta.sum(List.of(left, unmatched), join.output());
        }
        Delta own = derivation.settled(join.left());
        Optional<Plan> affected = affected(join, derivation);
        if (affected.isEmpty()) {
            return joined(own, join, derivation);
        }
        Delta all = Delta.sum(
                List.of(own, new Delta(affected, affected)), join.left().output());
        return derivation.settle(joined(all, join, derivation));
    }

    /** Returns the left rows that stayed, and that match a changed right row. */
    private static Optional<Plan> affected(Plan.Join join, DeltaDerivation derivation) {
        Delta right = derivation.settled(join.right());
        if (right.isEmpty()) {
            return Optional.empty();
        }
        Plan stayed = derivation.stayed(join.left());
        Plan near = derivation.isWorthLookup(join.left())
                ? derivation
                        .lookup()
                        .matching(stayed, JoinKeys.of(join).turned().indexed(), right.touched())
                : stayed;
        return derivation.stored(
                join.kind() == JoinKind.ASOF
                        ? AsOfReach.within(near, right.touched(), join, derivation)
                        : new Plan.Join(JoinKind.SEMI, near, right.touched(), join.condition()));
    }

    /** Joins added left rows to the new right side, and removed ones to the old. The rows are cheap to compute again. */
    private static Delta joined(Delta left, Plan.Join join, DeltaDerivation derivation) {
        if (left.isEmpty()) {
            return left;
        }
        Plan right = join.right();
        boolean steady = derivation.settled(right).isEmpty();
        UnaryOperator<Plan> near = derivation.isWorthLookup(right)
                ? derivation.lookup().matching(JoinKeys.of(join).indexed(), left.touched())
                : UnaryOperator.identity();
        if (!left.isMixed() || (join.kind() == JoinKind.ASOF && !steady)) {
            BinaryOperator<Plan> meet =
                    (rows, version) -> new Plan.Join(join.kind(), rows, near.apply(version), join.condition());
            return new Delta(
                    left.added().map(rows -> meet.apply(rows, right)),
                    left.removed().map(rows -> meet.apply(rows, steady ? right : derivation.before(right))));
        }
        Plan rows = left.signed();
        Plan partners = steady ? right : derivation.oldAndNew(right);
        Expr condition = Coexistence.condition(
                Exprs.conjuncts(join.condition()),
                Delta.sign(rows),
                steady ? List.of() : List.of(Delta.sign(partners)));
        Plan met = new Plan.Join(join.kind(), rows, near.apply(partners), condition);
        return Delta.ofSigned(Plans.select(met, Lists.append(join.output(), Delta.sign(rows))), true, true);
    }

    static Plan.Join turned(Plan.Join join, JoinKind kind) {
        return new Plan.Join(kind, /* left= */ join.right(), /* right= */ join.left(), join.condition());
    }

    private static Plan select(Plan rows, List<Column> columns) {
        return new Plan.Project(rows, columns.stream().map(Assignment::keep).toList());
    }

    /** Gives the rows of one side of a join the join's columns, with NULL in those of the other side. */
    public static Plan padded(Plan side, Plan.Join join) {
        Set<Column> present = new HashSet<>(side.output());
        return new Plan.Project(
                side,
                join.output().stream()
                        .map(column -> present.contains(column)
                                ? Assignment.keep(column)
                                : new Assignment(column, Exprs.nullOf(column.type())))
                        .toList());
    }
}
