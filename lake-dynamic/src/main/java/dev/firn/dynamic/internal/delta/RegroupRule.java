package dev.firn.dynamic.internal.delta;

import dev.firn.engine.internal.scan.Keys;
import dev.firn.sql.internal.plan.Plan;
import dev.firn.sql.internal.plan.Plans;
import java.util.Optional;

/** The change of an aggregation that stores no state: the groups that its input's change touches, old against new. */
final class RegroupRule {
    private RegroupRule() {}

    static Delta delta(Plan.Aggregate aggregate, Derivation derivation) {
        Delta input = derivation.settle(derivation.of(aggregate.input()));
        if (input.isEmpty()) {
            return Delta.NONE;
        }
        Keys touched = Keys.of(Plans.select(input.touched(), aggregate.keys()), derivation.workspace());
        Plan before = derivation.before(aggregate.input());
        return derivation.settle(new Delta(Optional.of(aggregate.input()), Optional.of(before))
                .map(rows -> aggregate.with(unused -> touched.restrict(rows, aggregate.keys()), expr -> expr)));
    }
}
