package dev.firn.sql.internal.bind.aggregation;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.sql.internal.bind.expression.ExpressionBinder;
import dev.firn.sql.internal.function.aggregate.BasicAggregates;
import dev.firn.sql.spi.builtin.Functions;
import dev.firn.sql.spi.function.CallSite;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The aggregation of one SELECT: it rewrites expressions over the input's rows as expressions over the groups. */
public final class Grouping {
    private final Plan input;
    private final Set<Column> ungrouped;
    private final Map<Expr, Column> keys = new LinkedHashMap<>();
    private final List<Assignment> computedKeys = new ArrayList<>();
    private final List<List<Column>> sets;
    private final Map<Expr, Assignment> aggregates = new LinkedHashMap<>();

    /** Takes the grouping sets; one alone is a plain GROUP BY. */
    public Grouping(Plan input, List<List<Expr>> sets) {
        this.input = input;
        this.ungrouped = new HashSet<>(input.output());
        List<List<Column>> columns = sets.stream()
                .map(set -> set.stream()
                        .map(key -> keys.computeIfAbsent(key, this::column))
                        .distinct()
                        .toList())
                .toList();
        this.sets = columns.size() > 1 ? columns : List.of();
    }

    private Column column(Expr key) {
        if (key instanceof Expr.Reference reference && ungrouped.remove(reference.column())) {
            return reference.column();
        }
        computedKeys.add(Assignment.of("KEY", key));
        return computedKeys.get(computedKeys.size() - 1).column();
    }

    /** Lets rewritten expressions read these columns, which the caller will compute anew over the groups. */
    public void allow(Set<Column> columns) {
        ungrouped.removeAll(columns);
    }

    public boolean isKey(Column column) {
        return keys.containsValue(column);
    }

    /** Rewrites an expression, or fails at the site if it reads a column that is not grouped. */
    public Expr rewrite(Expr expr, CallSite site) {
        Expr rewritten = replace(expr, site);
        for (Column column : Exprs.columns(rewritten)) {
            if (ungrouped.contains(column)) {
                throw site.error(
                                ErrorCode.INVALID_STATEMENT,
                                Name.quote(column.name()) + " is not a valid group by expression")
                        .withRemedy("Add it to GROUP BY, or use it inside an aggregate.");
            }
        }
        return rewritten;
    }

    private Expr replace(Expr expr, CallSite site) {
        Column key = expr instanceof Expr.Constant ? null : keys.get(expr);
        if (key != null) {
            return key.reference();
        }
        if (expr instanceof Expr.Aggregate aggregate) {
            return lift(aggregate, site);
        }
        Expr changed = expr.withOperands(operand -> replace(operand, site));
        return changed instanceof Expr.Subquery subquery && !computedKeys.isEmpty()
                ? subquery.withPlan(Exprs.replace(subquery.plan(), this::correlatedKey))
                : changed;
    }

    /**
     * Returns the group key that an expression in a subquery stands for, if any. An expression that reads no column
     * never does.
     */
    private @Nullable Expr correlatedKey(Expr expr) {
        Column key = keys.get(expr);
        return key == null || Exprs.columns(expr).isEmpty() ? null : key.reference();
    }

    private Expr lift(Expr.Aggregate aggregate, CallSite site) {
        if (aggregate.operands().stream().anyMatch(o -> o.anyMatch(ExpressionBinder::isWindowOrAggregate))) {
            throw site.error(ErrorCode.INVALID_STATEMENT, "An aggregate cannot hold another, or a window function");
        } else if (readsOnlyOuterColumns(aggregate)) {
            throw site.error(ErrorCode.UNSUPPORTED, "An aggregate of an enclosing query's columns is not supported");
        } else if (!aggregate.operation().equals(BasicAggregates.GROUPING)) {
            return add(aggregate);
        } else if (!keys.keySet().containsAll(aggregate.arguments())) {
            throw site.error(ErrorCode.INVALID_STATEMENT, "The arguments of GROUPING must be keys of GROUP BY");
        }
        return sets.isEmpty()
                ? new Expr.Constant(0L, aggregate.type())
                : add(aggregate.withOperands(
                        each -> keys.containsKey(each) ? keys.get(each).reference() : each));
    }

    private boolean readsOnlyOuterColumns(Expr.Aggregate aggregate) {
        Set<Column> columns = Exprs.columns(aggregate);
        return !columns.isEmpty() && input.output().stream().noneMatch(columns::contains);
    }

    private Expr add(Expr.Aggregate aggregate) {
        return aggregates
                .computeIfAbsent(
                        aggregate, unused -> Assignment.of(aggregate.operation().name(), aggregate))
                .column()
                .reference();
    }

    /** Returns the groups, with every aggregate that has been rewritten. */
    public Plan plan() {
        Plan keyed = Plans.extend(input, computedKeys);
        List<Column> columns = List.copyOf(keys.values());
        List<Assignment> values = List.copyOf(aggregates.values());
        return group(keyed, columns, sets, values);
    }

    /** Returns each row once. */
    public static Plan distinct(Plan input) {
        return Plans.select(group(input, input.output(), List.of(), List.of()), input.output());
    }

    /**
     * Groups by keys. If equal keys can differ, as instants with offsets and JSON numbers can, each group shows one of
     * its values.
     */
    private static Plan group(Plan input, List<Column> keys, List<List<Column>> sets, List<Assignment> aggregates) {
        Map<Column, Assignment> standIns = new LinkedHashMap<>();
        for (Column key : keys) {
            Expr groupable = Functions.groupable(key.reference());
            if (!groupable.equals(key.reference())) {
                standIns.put(key, Assignment.of(key.name(), groupable));
            }
        }
        UnaryOperator<Column> grouped =
                key -> standIns.containsKey(key) ? standIns.get(key).column() : key;
        List<Assignment> values = new ArrayList<>();
        for (Assignment each : aggregates) {
            values.add(
                    each.value() instanceof Expr.Aggregate call
                                    && call.operation().equals(BasicAggregates.GROUPING)
                            ? new Assignment(
                                    each.column(),
                                    call.withOperands(operand -> operand instanceof Expr.Reference key
                                            ? grouped.apply(key.column()).reference()
                                            : operand))
                            : each);
        }
        List<Assignment> rolledUp = new ArrayList<>();
        standIns.forEach((key, standIn) -> {
            Column least = sets.isEmpty() ? key : key.copy();
            values.add(new Assignment(least, BasicAggregates.least(key.reference())));
            if (!sets.isEmpty()) {
                rolledUp.add(new Assignment(
                        key,
                        Exprs.when(
                                Exprs.isNotNull(standIn.column().reference()),
                                least.reference(),
                                Exprs.nullOf(key.type()))));
            }
        });
        Plan groups = new Plan.Aggregate(
                Plans.extend(input, List.copyOf(standIns.values())),
                keys.stream().map(grouped).toList(),
                sets.stream().map(set -> set.stream().map(grouped).toList()).toList(),
                values);
        return Plans.extend(groups, rolledUp);
    }
}
