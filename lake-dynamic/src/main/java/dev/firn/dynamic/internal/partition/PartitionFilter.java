package dev.firn.dynamic.internal.partition;

import dev.firn.api.Position;
import dev.firn.api.SqlType;
import dev.firn.dynamic.internal.delta.RegroupRule;
import dev.firn.dynamic.internal.normal.Inlining;
import dev.firn.sql.spi.builtin.Functions;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;

/**
 * Moves a condition on some keys of a plan's rows down to every scan of a source that lost files, where the keys must
 * follow from what a whole file shares. If that succeeds, a file can affect only the rows that have its keys.
 */
final class PartitionFilter {
    /** The types whose equal values are identical, so that a function gives the same for both. */
    private static final Set<SqlType.Kind> EXACT = EnumSet.of(
            SqlType.Kind.BOOLEAN,
            SqlType.Kind.INT32,
            SqlType.Kind.INTEGER,
            SqlType.Kind.DECIMAL,
            SqlType.Kind.VARCHAR,
            SqlType.Kind.DATE,
            SqlType.Kind.TIME,
            SqlType.Kind.TIMESTAMP_NTZ,
            SqlType.Kind.TIMESTAMP_LTZ);

    private final LostSources lost;
    private final BiFunction<Plan, List<Expr>, Plan> filter;
    private final Map<List<Object>, Optional<Plan>> shared = new HashMap<>();

    /**
     * Takes what applies the condition, given the keys over a plan's columns. That plan is a scan of a source that lost
     * files, or reads none.
     */
    PartitionFilter(LostSources lost, BiFunction<Plan, List<Expr>, Plan> filter) {
        this.lost = lost;
        this.filter = filter;
    }

    /** Returns exactly the rows of a plan whose keys meet the condition; nothing if it cannot be moved that far. */
    Optional<Plan> apply(Plan plan, List<Expr> keys) {
        if (keys.stream().anyMatch(Inlining::isTooLarge) || !follow(keys, plan.output())) {
            return Optional.empty();
        } else if (!readsLost(plan)) {
            return Optional.of(filter.apply(plan, keys));
        } else if (plan.exprs().stream()
                .flatMap(expr -> Exprs.subplans(expr).stream())
                .anyMatch(this::readsLost)) {
            return Optional.empty();
        } else if (plan instanceof Plan.Scan scan) {
            return follow(keys, lost.files(scan).output()) ? Optional.of(filter.apply(scan, keys)) : Optional.empty();
        } else if (plan instanceof Plan.Join join) {
            return join(join, keys);
        } else if (plan instanceof Plan.Shared) {
            List<Object> use = List.of(plan, keys);
            Optional<Plan> known = shared.containsKey(use) ? shared.get(use) : below(plan, keys);
            shared.put(use, known);
            return known;
        }
        return separates(plan, keys) ? below(plan, keys) : Optional.empty();
    }

    private static boolean follow(List<Expr> keys, List<Column> columns) {
        return keys.stream()
                .allMatch(key -> LostSources.follows(key, columns)
                        && (Exprs.isNullConstant(key)
                                || EXACT.contains(key.type().kind()))
                        && Exprs.columns(key).stream()
                                .allMatch(column -> EXACT.contains(column.type().kind())));
    }

    private boolean readsLost(Plan plan) {
        return !lost.scans(plan).isEmpty();
    }

    /** Tells whether an operator makes the rows of each value of the keys from the input rows of that value alone. */
    private static boolean separates(Plan plan, List<Expr> keys) {
        if (plan instanceof Plan.Aggregate groups) {
            return groups.sets().isEmpty() && !groups.keys().isEmpty() && follow(keys, groups.keys());
        } else if (plan instanceof Plan.Window) {
            return follow(keys, RegroupRule.keys(plan));
        } else if (plan instanceof Plan.Sort sort) {
            return sort.limit().isEmpty() && sort.offset() == 0;
        }
        return !(plan instanceof Plan.Recursion);
    }

    private Optional<Plan> below(Plan plan, List<Expr> keys) {
        List<Plan> inputs = new ArrayList<>();
        for (Plan input : plan.inputs()) {
            Map<Column, Expr> meanings = new HashMap<>();
            if (plan instanceof Plan.Project project) {
                project.assignments().forEach(each -> meanings.put(each.column(), each.value()));
            } else if (plan instanceof Plan.SetOperation) {
                meanings.putAll(Exprs.mapping(plan.output(), input.output()));
            }
            apply(
                            input,
                            keys.stream()
                                    .map(key -> Exprs.substitute(key, meanings))
                                    .toList())
                    .ifPresent(inputs::add);
        }
        Iterator<Plan> filtered = inputs.iterator();
        return inputs.size() == plan.inputs().size()
                ? Optional.of(plan.with(input -> filtered.next(), expr -> expr))
                : Optional.empty();
    }

    /** Filters each side that keeps its unmatched rows by its own columns, and any other through the join's equalities. */
    private Optional<Plan> join(Plan.Join join, List<Expr> keys) {
        boolean full = join.kind() == Plan.JoinKind.FULL;
        boolean keepsRight = full || join.kind() == Plan.JoinKind.RIGHT;
        boolean keepsLeft = full || (!keepsRight && join.kind() != Plan.JoinKind.INNER);
        Optional<Plan> left = side(join, join.left(), keys, keepsLeft);
        Optional<Plan> right = join.lateral()
                ? Optional.of(join.right()).filter(rows -> !keepsRight && !readsLost(rows))
                : side(join, join.right(), keys, keepsRight);
        return left.flatMap(first ->
                right.map(second -> new Plan.Join(join.kind(), first, second, join.condition(), join.lateral())));
    }

    private Optional<Plan> side(Plan.Join join, Plan side, List<Expr> keys, boolean keepsUnmatched) {
        Map<Expr, Expr> own = new HashMap<>();
        for (Expr term : Exprs.conjuncts(join.condition())) {
            if (term instanceof Expr.Comparison equality
                    && (equality.operator() == Expr.Operator.EQUAL
                            || equality.operator() == Expr.Operator.NOT_DISTINCT)) {
                boolean swapped = follow(List.of(equality.right()), side.output());
                Expr mine = swapped ? equality.right() : equality.left();
                Expr theirs = swapped ? equality.left() : equality.right();
                if (areOpposite(mine, theirs, side)) {
                    // A padded column is NULL, but an expression over it need not be.
                    if (join.kind() == Plan.JoinKind.FULL && theirs instanceof Expr.Reference) {
                        own.put(Functions.call("COALESCE", mine, theirs), mine);
                        own.put(Functions.call("COALESCE", theirs, mine), mine);
                    } else if (!keepsUnmatched) {
                        own.merge(theirs, mine, (first, second) -> first);
                    }
                }
            }
        }
        List<Expr> translated = keys.stream()
                .map(key -> Exprs.replace(key, part -> own.get(withoutPosition(part))))
                .toList();
        return apply(side, translated).or(() -> Optional.of(side).filter(rows -> !keepsUnmatched && !readsLost(rows)));
    }

    /** Tells whether the first value reads only this side of a join and the second only the other, in one type. */
    private static boolean areOpposite(Expr mine, Expr theirs, Plan side) {
        return follow(List.of(mine), side.output())
                && !Exprs.columns(mine).isEmpty()
                && !Exprs.columns(theirs).isEmpty()
                && Collections.disjoint(Exprs.columns(theirs), side.output())
                && mine.type().widened().equals(theirs.type().widened());
    }

    private static Expr withoutPosition(Expr expr) {
        return expr instanceof Expr.Call call
                ? new Expr.Call(call.operation(), call.arguments(), call.type(), Position.NONE)
                : expr;
    }
}
