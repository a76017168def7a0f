package dev.firn.dynamic.internal.delta;

import dev.firn.engine.spi.scan.ChangedKeys;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;

/**
 * The change of an operator that works on each group of its input apart, and stores no state: the groups that the
 * input's change touches, old against new. Their rows that stayed are looked up once for both.
 */
public final class RegroupRule {
    private RegroupRule() {}

    /**
     * What the touched groups are looked up in.
     *
     * @param keys the columns of these rows that tell the groups apart
     */
    private record Base(Plan rows, List<Column> keys) {}

    static Delta delta(Plan operator, DeltaDerivation derivation) {
        List<Base> bases = operator.inputs().stream()
                .map(input -> new Base(input, operator instanceof Plan.SetOperation ? input.output() : keys(operator)))
                .map(base -> operator instanceof Plan.SetOperation
                        ? base
                        : lowest(base).orElse(base))
                .toList();
        List<Plan> changed = bases.stream()
                .filter(base -> !derivation.settled(base.rows()).isEmpty())
                .map(base -> Plans.select(derivation.settled(base.rows()).touched(), base.keys()))
                .toList();
        if (changed.isEmpty()) {
            return Delta.NONE;
        } else if (keys(operator).isEmpty()) {
            return derivation.between(derivation.before(operator), operator);
        }
        ChangedKeys touched = ChangedKeys.of(Plans.unionAll(changed), derivation.workspace());
        IdentityHashMap<Plan, Plan> old = new IdentityHashMap<>();
        IdentityHashMap<Plan, Plan> current = new IdentityHashMap<>();
        for (Base base : bases) {
            Plan stayed = new Plan.Shared(derivation.lookup(derivation.stayed(base.rows()), base.keys(), touched));
            Delta change = derivation.settled(base.rows());
            old.put(base.rows(), with(stayed, change.removed()));
            current.put(base.rows(), with(stayed, change.added()));
        }
        return derivation.between(over(operator, old), over(operator, current));
    }

    /**
     * Goes down through the windows whose partitions lie within the groups. Those are computed again with them, which
     * spares a lookup for each.
     */
    private static Optional<Base> lowest(Base base) {
        Plan operator = base.rows();
        DeltaRule rule = DeltaRule.of(operator);
        if (base.keys().isEmpty() || (rule != DeltaRule.ROW_WISE && rule != DeltaRule.PARTITIONS)) {
            return Optional.empty();
        }
        Plan input = operator.inputs().get(0);
        List<Column> passing = rule == DeltaRule.PARTITIONS ? keys(operator) : input.output();
        List<Column> keys = base.keys().stream()
                .map(key -> origin(key, operator))
                .filter(passing::contains)
                .toList();
        Base below = new Base(input, keys);
        if (keys.size() < base.keys().size()) {
            return Optional.empty();
        }
        return rule == DeltaRule.PARTITIONS ? lowest(below).or(() -> Optional.of(below)) : lowest(below);
    }

    /** Returns the column that a projection passes on as another, or else a column that no plan has. */
    private static Column origin(Column column, Plan operator) {
        if (!(operator instanceof Plan.Project project)) {
            return column;
        }
        Expr value = project.assignments().get(project.output().indexOf(column)).value();
        return value instanceof Expr.Reference reference ? reference.column() : column.copy();
    }

    private static Plan with(Plan stayed, Optional<Plan> more) {
        return more.map(rows -> Plans.unionAll(List.of(stayed, rows), stayed.output()))
                .orElse(stayed);
    }

    private static Plan over(Plan operator, IdentityHashMap<Plan, Plan> bases) {
        Plan base = bases.get(operator);
        return base != null ? base : operator.with(input -> over(input, bases), expr -> expr);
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
}
