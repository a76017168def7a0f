package dev.firn.dynamic.internal.delta;

import dev.firn.engine.spi.scan.ChangedKeys;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The change of an operator that works on each group of its input apart, and stores no state: the groups that the
 * input's change touches, old against new. Their rows that stayed are looked up once for both.
 */
public final class RegroupRule {
    private RegroupRule() {}

    static Delta delta(Plan operator, DeltaDerivation derivation) {
        List<Column> keys = keys(operator);
        List<Plan> changed = operator.inputs().stream()
                .filter(input -> !derivation.settled(input).isEmpty())
                .map(input -> Plans.select(derivation.settled(input).touched(), keysIn(input, operator)))
                .toList();
        if (changed.isEmpty()) {
            return Delta.NONE;
        } else if (keys.isEmpty()) {
            return derivation.between(derivation.before(operator), operator);
        }
        ChangedKeys touched = ChangedKeys.of(Plans.unionAll(changed, keys), derivation.workspace());
        IdentityHashMap<Plan, Plan> stayed = new IdentityHashMap<>();
        for (Plan input : operator.inputs()) {
            Plan rows = derivation.lookup(derivation.stayed(input), keysIn(input, operator), touched);
            stayed.put(input, new Plan.Shared(rows));
        }
        Function<Function<Delta, Optional<Plan>>, Plan> with = side -> operator.with(
                input -> Plans.unionAll(
                        Stream.concat(Stream.of(stayed.get(input)), side.apply(derivation.settled(input)).stream())
                                .toList(),
                        input.output()),
                expr -> expr);
        return derivation.between(with.apply(Delta::removed), with.apply(Delta::added));
    }

    /** Returns the columns that tell groups apart: GROUP BY's, those that every window partitions by, or else all. */
    public static List<Column> keys(Plan operator) {
        if (operator instanceof Plan.Window window) {
            return window.input().output().stream()
                    .filter(column -> window.functions().stream()
                            .allMatch(each ->
                                    ((Expr.Window) each.value()).partition().contains(column.reference())))
                    .toList();
        }
        return operator instanceof Plan.Aggregate aggregate ? aggregate.keys() : operator.output();
    }

    private static List<Column> keysIn(Plan input, Plan operator) {
        return operator instanceof Plan.SetOperation ? input.output() : keys(operator);
    }
}
