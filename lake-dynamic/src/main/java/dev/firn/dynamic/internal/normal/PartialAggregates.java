package dev.firn.dynamic.internal.normal;

import dev.firn.sql.spi.builtin.Functions;
import dev.firn.sql.spi.builtin.Operations;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.ArrayList;
import java.util.List;

/** Computes aggregates in two steps: over small groups first, and then by merging those. */
public final class PartialAggregates {
    private final List<Assignment> partials = new ArrayList<>();
    private final List<Assignment> merged = new ArrayList<>();
    private final List<Assignment> results = new ArrayList<>();

    /** Tells whether a function's results for the parts of a group give its result for the group. */
    public static boolean canMerge(Expr.Aggregate function) {
        return isExtreme(function) || FloatSums.isOfOthers(function) || (!function.distinct() && adds(function));
    }

    /** Tells whether a function is COUNT or an exact SUM. */
    static boolean adds(Expr.Aggregate function) {
        return function.operation().equals(Operations.COUNT)
                || (function.operation().equals(Operations.SUM)
                        && function.type().isExact());
    }

    static boolean isExtreme(Expr.Aggregate function) {
        return List.of("MIN", "MAX").contains(function.operation().name());
    }

    /** Splits an aggregate that {@link #canMerge}. */
    void add(Assignment aggregate) {
        Expr.Aggregate function = (Expr.Aggregate) aggregate.value();
        Column column = aggregate.column();
        Assignment partial = new Assignment(column.copy(), function);
        partials.add(partial);
        Expr part = partial.column().reference();
        if (function.operation().equals(Operations.COUNT)) {
            Assignment sum = Assignment.of(column.name(), Functions.call("SUM", part));
            Expr count = Functions.cast(sum.column().reference(), column.type());
            merged.add(sum);
            results.add(
                    new Assignment(column, Functions.call("COALESCE", count, new Expr.Constant(0L, column.type()))));
        } else {
            merged.add(
                    new Assignment(column, new Expr.Aggregate(function.operation(), List.of(part), function.type())));
        }
    }

    /** Adds an aggregate that the second step alone computes. */
    void addWhole(Assignment aggregate) {
        merged.add(aggregate);
    }

    /** Returns the aggregates of the first step. */
    List<Assignment> partials() {
        return partials;
    }

    /** Returns the aggregates of the second step. */
    List<Assignment> merged() {
        return merged;
    }

    /** Returns these columns of the original aggregation, from the rows of the second step. */
    Plan results(Plan groups, List<Column> output) {
        return Plans.select(Plans.extend(groups, results), output);
    }
}
