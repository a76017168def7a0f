package dev.firn.sql.spi.optimize;

import dev.firn.sql.spi.builtin.Functions;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * An aggregation without keys, and the projections above it. It always has one row, so what is computed from it can be
 * computed after a left join to its groups.
 *
 * @param values each output column of the whole, over the aggregation's columns and those of enclosing queries
 */
public record Total(Plan.Aggregate aggregation, Map<Column, Expr> values) {
    public static Optional<Total> of(Plan plan) {
        if (plan instanceof Plan.Project project) {
            return of(project.input()).map(below -> below.projected(project));
        }
        return plan instanceof Plan.Aggregate total
                        && total.keys().isEmpty()
                        && total.sets().isEmpty()
                        && Correlation.readsOnlyInput(total)
                ? Optional.of(new Total(total, Exprs.mapping(total.output(), total.output())))
                : Optional.empty();
    }

    private Total projected(Plan.Project project) {
        Map<Column, Expr> above = new HashMap<>();
        project.assignments().forEach(each -> above.put(each.column(), Exprs.substitute(each.value(), values)));
        return new Total(aggregation, above);
    }

    /** Returns the aggregates under new columns, as one subquery may be joined twice. */
    public List<Assignment> copies() {
        return aggregation.aggregates().stream()
                .map(each -> new Assignment(each.column().copy(), each.value()))
                .toList();
    }

    /** Returns an expression over the output as one over these {@link #copies}, which are NULL where no row matched. */
    public Expr over(List<Assignment> copies, Expr value) {
        Map<Column, Expr> results = new HashMap<>();
        for (Assignment copy : copies) {
            Expr result = copy.column().reference();
            boolean counts = ((Expr.Aggregate) copy.value()).operation().name().endsWith("COUNT");
            results.put(
                    aggregation.output().get(results.size()),
                    counts ? Functions.call("COALESCE", result, new Expr.Constant(0L, result.type())) : result);
        }
        return Exprs.substitute(Exprs.substitute(value, values), results);
    }
}
