package dev.firn.dynamic.internal.fold;

import dev.firn.dynamic.internal.normal.FloatSums;
import dev.firn.sql.spi.builtin.Functions;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The expressions of one fold, over a row for each touched group. For each column of the state, that row has the stored
 * value, and the same aggregate of the added rows and of the removed ones. Each is NULL where there is none.
 */
final class FoldStep {
    private final Sides sides;
    private final Map<Column, Expr> values = new HashMap<>();
    private final List<Expr> doubts = new ArrayList<>();
    private final List<List<Assignment>> layers = new ArrayList<>();
    private final Map<Column, Integer> depths = new HashMap<>();
    private final Expr replaced;

    /**
     * Where a group's row has each column of the state.
     *
     * @param sampled the extremes of some of the group's present rows
     */
    record Sides(
            Map<Column, Expr> old, Map<Column, Expr> added, Map<Column, Expr> removed, Map<Column, Expr> sampled) {}

    FoldStep(Sides sides, Column rowCount) {
        this.sides = sides;
        this.replaced = once(Exprs.equal(orZero(old(rowCount)), orZero(removed(rowCount))));
    }

    private static Expr in(Map<Column, Expr> side, Column column) {
        return side.getOrDefault(column, Exprs.nullOf(column.type()));
    }

    Expr old(Column column) {
        return in(sides.old(), column);
    }

    Expr added(Column column) {
        return in(sides.added(), column);
    }

    Expr removed(Column column) {
        return in(sides.removed(), column);
    }

    Expr sampled(Column column) {
        return in(sides.sampled(), column);
    }

    static Expr orZero(Expr number) {
        Expr zero = Functions.cast(Exprs.of(0), number.type());
        return Exprs.isNullConstant(number) ? zero : Functions.call("COALESCE", number, zero);
    }

    static Expr isPositive(Expr count) {
        return new Expr.Comparison(Expr.Operator.GREATER, count, Exprs.of(0));
    }

    /** Returns a condition that is false where another is NULL. */
    static Expr holds(Expr condition) {
        return Exprs.when(condition, Exprs.TRUE, Exprs.FALSE);
    }

    /** Returns the stored number, less the removed one, plus the added one. */
    Expr total(Column column) {
        // The operands have the result's type, and the operators' own casts would double the time to plan a fold.
        String template = "#1" + (sides.removed().isEmpty() ? "" : " - #2")
                + (sides.added().isEmpty() ? "" : " + #3");
        return FloatSums.sql(
                column.type(), template, orZero(old(column)), orZero(removed(column)), orZero(added(column)));
    }

    /** Sets a count to its total, and returns that. */
    Expr count(Column column) {
        return values.computeIfAbsent(column, unused -> once(total(column)));
    }

    void set(Column column, Expr value) {
        values.put(column, value);
    }

    /** Sets a value for the groups that keep some old row. The others have just the added rows. */
    void setUnlessReplaced(Column column, Expr value) {
        set(column, Exprs.when(replaced, added(column), value));
    }

    /** Marks the groups for which a condition holds, if they keep some old row. */
    void doubt(Expr condition) {
        doubts.add(condition);
    }

    /** Computes a value once for each group, for later expressions to read. */
    Expr once(Expr value) {
        int depth = Exprs.columns(value).stream()
                .mapToInt(column -> depths.getOrDefault(column, 0))
                .max()
                .orElse(0);
        if (depth == layers.size()) {
            layers.add(new ArrayList<>());
        }
        Assignment step = Assignment.of("STEP", value);
        layers.get(depth).add(step);
        depths.put(step.column(), depth + 1);
        return step.column().reference();
    }

    /** Appends to the groups' rows the new values of some columns of the state, and whether the group is in doubt. */
    Plan appendTo(Plan groups, List<Column> state, Column doubtful) {
        Plan rows = groups;
        for (List<Assignment> layer : layers) {
            rows = Plans.extend(rows, layer);
        }
        List<Assignment> results = new ArrayList<>();
        state.forEach(column -> results.add(new Assignment(column, Objects.requireNonNull(values.get(column)))));
        results.add(new Assignment(
                doubtful, doubts.isEmpty() ? Exprs.FALSE : holds(Exprs.and(new Expr.Not(replaced), Exprs.or(doubts)))));
        return Plans.extend(rows, results);
    }
}
