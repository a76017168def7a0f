package dev.firn.sql.internal.bind.query;

import dev.firn.api.ErrorCode;
import dev.firn.sql.internal.bind.aggregation.Grouping;
import dev.firn.sql.internal.bind.aggregation.Windowing;
import dev.firn.sql.internal.bind.expression.ExpressionBinder;
import dev.firn.sql.spi.function.CallSite;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The items of a SELECT that are computed once, as columns, because spelling them out at each use of their alias would
 * be wrong (a random value) or would grow without bound (a chain of aliases that each use the last one twice).
 */
final class ComputedAliases {
    private final Map<Column, Expr> definitions = new LinkedHashMap<>();
    private final Set<Column> late = new HashSet<>();
    private final Set<Column> windowed = new HashSet<>();
    private final Map<Column, Expr> lowered = new HashMap<>();
    private final List<Assignment> overGroups = new ArrayList<>();

    /** Returns a column that stands for the value. */
    Expr define(String name, Expr value) {
        Column column = Column.of(name, value.type());
        definitions.put(column, value);
        if (isLate(value)) {
            late.add(column);
        }
        if (isWindowed(value)) {
            windowed.add(column);
        }
        return column.reference();
    }

    Set<Column> columns() {
        return definitions.keySet();
    }

    Stream<Expr> values() {
        return definitions.values().stream();
    }

    /** Tells whether an expression holds an aggregate or a window function, itself or through a name. */
    boolean isLate(Expr expr) {
        return expr.anyMatch(ExpressionBinder::isWindowOrAggregate) || reads(expr, late);
    }

    boolean isWindowed(Expr expr) {
        return expr.anyMatch(Expr.Window.class::isInstance) || reads(expr, windowed);
    }

    private static boolean reads(Expr expr, Set<Column> columns) {
        return !columns.isEmpty() && !Collections.disjoint(columns, Exprs.columns(expr));
    }

    /**
     * Filters the input, and adds the aliases that are computed from single rows. Only those that the filter reads come
     * before it.
     */
    Plan overRows(Plan input, Expr where) {
        List<Column> early = definitions.keySet().stream()
                .filter(column -> !late.contains(column))
                .toList();
        Set<Column> needed = early.isEmpty() ? new HashSet<>() : Exprs.columns(where);
        List<Assignment> before = new ArrayList<>();
        List<Assignment> after = new ArrayList<>();
        for (int i = early.size() - 1; i >= 0; i--) {
            Assignment value = new Assignment(early.get(i), Objects.requireNonNull(definitions.get(early.get(i))));
            if (needed.contains(value.column())) {
                needed.addAll(Exprs.columns(value.value()));
                before.add(0, value);
            } else {
                after.add(0, value);
            }
        }
        return extend(Plans.filter(extend(input, before), where), after);
    }

    /** Adds the values that {@link #lower} found to be over groups. */
    Plan overGroups(Plan groups) {
        return extend(groups, overGroups);
    }

    private static Plan extend(Plan input, List<Assignment> values) {
        Plan plan = input;
        for (Assignment value : values) {
            plan = Plans.extend(plan, List.of(value));
        }
        return plan;
    }

    /** Rewrites an expression over the columns that grouping and windows give. */
    Expr lower(Expr expr, Optional<Grouping> grouping, Windowing windows, CallSite site) {
        if (expr.anyMatch(each -> each instanceof Expr.Aggregate && reads(each, late))) {
            throw site.error(ErrorCode.INVALID_STATEMENT, "An aggregate cannot hold another, or a window function");
        }
        Expr grouped = grouping.map(groups -> groups.rewrite(expr, site)).orElse(expr);
        if (definitions.isEmpty()) {
            return windows.lift(grouped);
        }
        for (Column column : Exprs.columns(grouped)) {
            Expr definition = definitions.get(column);
            boolean available = grouping.map(groups -> groups.isKey(column)).orElse(!late.contains(column));
            if (definition != null && !available && !lowered.containsKey(column)) {
                Assignment value = Assignment.of(column.name(), lower(definition, grouping, windows, site));
                lowered.put(column, value.column().reference());
                if (windowed.contains(column)) {
                    windows.add(value);
                } else {
                    overGroups.add(value);
                }
            }
        }
        return windows.lift(Exprs.substitute(grouped, lowered));
    }
}
