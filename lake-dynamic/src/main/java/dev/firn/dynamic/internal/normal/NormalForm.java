package dev.firn.dynamic.internal.normal;

import dev.firn.sql.spi.builtin.Operations;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Rewrites a plan into the shapes that the rules know. */
public final class NormalForm {
    private NormalForm() {}

    public static Plan of(Plan plan) {
        return Plans.transform(plan, each -> {
            if (each instanceof Plan.Aggregate aggregate && !aggregate.sets().isEmpty()) {
                return GroupingSets.expand(aggregate);
            } else if (each instanceof Plan.Scan scan) {
                // The same scan will be read at another time, when its filter lets other rows pass.
                return scan.withPruning(scan.pruning().stream()
                        .filter(term -> !term.anyMatch(Operations::isNow))
                        .toList());
            }
            return each instanceof Plan.Window window ? partitionedByColumns(window) : each;
        });
    }

    private static Plan partitionedByColumns(Plan.Window window) {
        Map<Expr, Assignment> keys = new LinkedHashMap<>();
        UnaryOperator<Expr> column = key -> Exprs.isAtom(key)
                ? key
                : keys.computeIfAbsent(key, value -> Assignment.of("KEY", value))
                        .column()
                        .reference();
        List<Assignment> functions = new ArrayList<>();
        for (Assignment each : window.functions()) {
            Expr.Window old = (Expr.Window) each.value();
            List<Expr> partition = old.partition().stream().map(column).toList();
            functions.add(new Assignment(
                    each.column(),
                    new Expr.Window(old.function(), old.ignoreNulls(), partition, old.order(), old.frame())));
        }
        Plan input = Plans.extend(window.input(), List.copyOf(keys.values()));
        return Plans.select(new Plan.Window(input, functions), window.output());
    }
}
