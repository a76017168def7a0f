package dev.firn.sql.internal.bind.aggregation;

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

/** Lifts the window functions of one SELECT out of its expressions, into window operators. */
public final class Windowing {
    private final Map<Expr, Column> lifted = new HashMap<>();
    private final Map<Column, Integer> layerOf = new HashMap<>();
    private final List<List<Assignment>> layers = new ArrayList<>();

    /** Replaces each window function by a column that {@link #over(Plan)} computes. */
    public Expr lift(Expr expr) {
        Expr below = expr.withOperands(this::lift);
        return below instanceof Expr.Window
                ? lifted.computeIfAbsent(below, function -> add(Assignment.of("WINDOW", function)))
                        .reference()
                : below;
    }

    public boolean isEmpty() {
        return layers.isEmpty();
    }

    /**
     * Adds a window function, or a value computed from some. Whatever reads another's result goes into a later layer.
     */
    public Column add(Assignment assignment) {
        int layer = Exprs.columns(assignment.value()).stream()
                .mapToInt(column -> layerOf.getOrDefault(column, -1) + 1)
                .max()
                .orElse(0);
        if (layer == layers.size()) {
            layers.add(new ArrayList<>());
        }

        layers.get(layer).add(assignment);
        layerOf.put(assignment.column(), layer);
        return assignment.column();
    }

    public Plan over(Plan input) {
        Plan plan = input;
        for (List<Assignment> layer : layers) {
            List<Assignment> functions = layer.stream()
                    .filter(each -> each.value() instanceof Expr.Window)
                    .toList();
            plan = Plans.extend(
                    functions.isEmpty() ? plan : new Plan.Window(plan, functions),
                    layer.stream()
                            .filter(each -> !(each.value() instanceof Expr.Window))
                            .toList());
        }
        return plan;
    }
}
