package dev.firn.dynamic.internal.fold;

import dev.firn.api.SqlType;
import dev.firn.dynamic.internal.normal.FloatSums;
import dev.firn.sql.spi.builtin.Functions;
import dev.firn.sql.spi.builtin.Operations;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.SortKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Chooses the accumulator of each aggregate, and collects the further aggregates that those need as state. Tables store
 * the state in this order.
 */
final class Accumulators {
    private final Column rowCount;
    private final List<Assignment> state;
    private final List<Accumulator> chosen = new ArrayList<>();
    private final List<Assignment> extremes = new ArrayList<>();
    private boolean alwaysSure = true;
    private boolean cancels = true;

    private Accumulators(List<Assignment> aggregates, Column rowCount) {
        this.state = new ArrayList<>(aggregates);
        this.rowCount = rowCount;
    }

    /** Returns the accumulators, if every aggregate has one. One of the aggregates is the row count. */
    static Optional<Accumulators> of(List<Assignment> aggregates, Column rowCount) {
        Accumulators all = new Accumulators(aggregates, rowCount);
        for (Assignment each : aggregates) {
            Expr.Aggregate function = (Expr.Aggregate) each.value();
            Optional<Accumulator> exact = all.additive(each.column(), function);
            Optional<Accumulator> found = exact.or(() -> all.other(each.column(), function));
            if (found.isEmpty()) {
                return Optional.empty();
            }
            all.alwaysSure &= exact.isPresent();
            all.cancels &= exact.isPresent() || found.get() instanceof Pick || FloatSums.isOfOthers(function);
            all.chosen.add(found.get());
        }
        return Optional.of(all);
    }

    List<Assignment> state() {
        return state;
    }

    /** Returns the MINs and MAXes, which any row that holds the stored value confirms. */
    List<Assignment> extremes() {
        return extremes;
    }

    /** Tells whether no change can leave a group in doubt. */
    boolean isAlwaysSure() {
        return alwaysSure;
    }

    /** Tells whether a row that is both added and removed leaves every value as it was. */
    boolean cancels() {
        return cancels;
    }

    void fold(FoldStep step) {
        chosen.forEach(each -> each.fold(step));
    }

    /** Adds an aggregate to the state. */
    Column keep(String name, Expr.Aggregate function) {
        Assignment kept = Assignment.of(name, function);
        state.add(kept);
        return kept.column();
    }

    /** COUNT and exact SUM add up. A sum keeps its count of values, which says when it is NULL again. */
    private Optional<Accumulator> additive(Column column, Expr.Aggregate function) {
        if (function.distinct()) {
            return Optional.empty();
        } else if (List.of("COUNT", "REGR_COUNT").contains(function.operation().name())) {
            return Optional.of(step -> step.count(column));
        } else if (!function.operation().equals(Operations.SUM)
                || !function.type().isExact()) {
            return Optional.empty();
        }
        Column values = FloatSums.isLimb(function)
                ? rowCount
                : keep(
                        "VALUES",
                        new Expr.Aggregate(
                                Operations.COUNT,
                                function.arguments(),
                                false,
                                List.of(),
                                function.filter(),
                                SqlType.BIGINT));
        return Optional.of(step -> step.set(
                column,
                Exprs.when(FoldStep.isPositive(step.count(values)), step.total(column), Exprs.nullOf(column.type()))));
    }

    private Optional<Accumulator> other(Column column, Expr.Aggregate function) {
        String name = function.operation().name();
        boolean ordered = !function.order().isEmpty();
        if (name.equals("MIN") || name.equals("MAX") || isLeastValue(function)) {
            extremes.add(new Assignment(column, name.equals("ANY_VALUE") ? least(function) : function));
            return Optional.of(new Pick(column, column, name.equals("MAX"), false));
        } else if (function.distinct()) {
            return Optional.empty();
        }
        return switch (name) {
            case "ANY_VALUE" -> ordered ? Optional.empty() : Optional.of(step -> foldAny(column, step));
            case "ARG_MIN_NULL", "ARG_MAX_NULL" -> Optional.of(pickedBy(column, function, name.contains("MAX")));
            case "BIT_AND", "BIT_OR", "BIT_XOR" -> Optional.of(combined(column, name, true));
            case "SUM" -> Optional.of(combined(column, "+", !ordered));
            default -> ordered ? Optional.empty() : Moments.of(column, function, this);
        };
    }

    /** Tells whether a function is ANY_VALUE in the order of its argument, as its ties are broken. */
    private static boolean isLeastValue(Expr.Aggregate function) {
        return function.operation().name().equals("ANY_VALUE")
                && function.order()
                        .equals(List.of(SortKey.ascending(function.arguments().get(0))));
    }

    private static Expr.Aggregate least(Expr.Aggregate function) {
        return ((Expr.Aggregate) Operations.least(function.arguments().get(0))).withFilter(function.filter());
    }

    private Accumulator pickedBy(Column column, Expr.Aggregate function, boolean greatest) {
        Expr key = function.arguments().get(1);
        Expr.Aggregate best = (Expr.Aggregate) (greatest ? Functions.call("MAX", key) : Operations.least(key));
        return new Pick(
                column,
                keep("RANK", best.withFilter(function.filter())),
                greatest,
                !function.order().isEmpty());
    }

    /** Any value will do, so the stored one stays until a value is removed, which it may have been. */
    private static void foldAny(Column column, FoldStep step) {
        Expr lost = Exprs.isNotNull(step.removed(column));
        Expr added = step.added(column);
        step.set(column, Exprs.when(Exprs.or(lost, new Expr.IsNull(step.old(column))), added, step.old(column)));
        step.doubt(Exprs.and(lost, new Expr.IsNull(added)));
    }

    /**
     * Returns the accumulator of an operator that cannot be undone. If the order of its operands matters too, it only
     * outlasts changes that have no value for it.
     */
    private static Accumulator combined(Column column, String operator, boolean anyOrder) {
        return step -> {
            Expr old = step.old(column);
            Expr added = step.added(column);
            Expr both = Functions.cast(Functions.call(operator, old, added), column.type());
            step.setUnlessReplaced(column, Functions.call("COALESCE", both, old, added));
            step.doubt(Exprs.isNotNull(step.removed(column)));
            if (!anyOrder) {
                step.doubt(Exprs.and(Exprs.isNotNull(old), Exprs.isNotNull(added)));
            }
        };
    }
}
