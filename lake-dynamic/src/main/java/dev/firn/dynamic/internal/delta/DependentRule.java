package dev.firn.dynamic.internal.delta;

import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * The change of an operator that treats each row on its own, but also reads the clock, a subquery or a lateral one.
 * Added rows go through it as it is now, removed rows as it was, and the {@link AffectedRows} rows that stayed through both.
 */
final class DependentRule {
    private DependentRule() {}

    static Delta delta(Plan operator, DeltaDerivation derivation) {
        Plan input = operator.inputs().get(0);
        Plan old = derivation.before(operator);
        UnaryOperator<Delta> through = rows -> new Delta(
                rows.added().map(added -> over(operator, added)), rows.removed().map(removed -> over(old, removed)));

        AffectedRows affected = new AffectedRows(input.output(), derivation);
        if (operator instanceof Plan.Join lateral) {
            affected.byCorrelated(Plans.filter(lateral.right(), lateral.condition()));
        } else {
            operator.exprs().forEach(affected::by);
        }
        Optional<Plan> again = affected.among(() -> derivation.stayed(input)).flatMap(derivation::stored);
        return Delta.sum(
                List.of(
                        through.apply(derivation.settled(input)),
                        derivation.settle(through.apply(new Delta(again, again)))),
                operator.output());
    }

    private static Plan over(Plan operator, Plan rows) {
        return operator instanceof Plan.Join join
                ? new Plan.Join(join.kind(), rows, join.right(), join.condition(), true)
                : operator.with(input -> rows, expr -> expr);
    }
}
