package dev.firn.sql.internal.bind;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.api.SqlType;
import dev.firn.sql.internal.function.Functions;
import dev.firn.sql.internal.function.Site;
import dev.firn.sql.internal.function.family.Aggregates;
import dev.firn.sql.internal.plan.Assignment;
import dev.firn.sql.internal.plan.Column;
import dev.firn.sql.internal.plan.Expr;
import dev.firn.sql.internal.plan.Exprs;
import dev.firn.sql.internal.plan.Plan;
import dev.firn.sql.internal.plan.Plans;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The aggregation of one SELECT: it rewrites expressions over the input's rows as expressions over the groups. */
final class Grouping {
    private final Plan input;
    private final Set<Column> ungrouped;
    private final Map<Expr, Column> keys = new LinkedHashMap<>();
    private final List<Assignment> computedKeys = new ArrayList<>();
    private final List<List<Column>> sets;
    private final Map<Expr, Assignment> aggregates = new LinkedHashMap<>();

    /** Takes the grouping sets; one alone is a plain GROUP BY. */
    Grouping(Plan input, List<List<Expr>> sets) {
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
    void allow(Set<Column> columns) {
        ungrouped.removeAll(columns);
    }

    boolean isKey(Column column) {
        return keys.containsValue(column);
    }

    /** Rewrites an expression, or fails at the site if it reads a column that is not grouped. */
    Expr rewrite(Expr expr, Site site) {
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

    private Expr replace(Expr expr, Site site) {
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

    /** Inside a subquery, an expression that reads no column is its own, even if it is spelled as a key is. */
    private @Nullable Expr correlatedKey(Expr expr) {
        Column key = keys.get(expr);
        return key == null || Exprs.columns(expr).isEmpty() ? null : key.reference();
    }

    private Expr lift(Expr.Aggregate aggregate, Site site) {
        if (aggregate.operands().stream().anyMatch(o -> o.anyMatch(ExpressionBinder::isWindowOrAggregate))) {
            throw site.error(ErrorCode.INVALID_STATEMENT, "An aggregate cannot hold another, or a window function");
        } else if (readsOnlyOuterColumns(aggregate)) {
            throw site.error(ErrorCode.UNSUPPORTED, "An aggregate of an enclosing query's columns is not supported");
        } else if (!aggregate.operation().equals(Aggregates.GROUPING)) {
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
    Plan plan() {
        Plan keyed = Plans.extend(input, computedKeys);
        List<Column> columns = List.copyOf(keys.values());
        List<Assignment> values = List.copyOf(aggregates.values());
        return sets.isEmpty() ? group(keyed, columns, values) : new Plan.Aggregate(keyed, columns, sets, values);
    }

    /** Returns each row once. */
    static Plan distinct(Plan input) {
        return Plans.select(group(input, input.output(), List.of()), input.output());
    }

    /** Timestamps with offsets are grouped by their instants, and one of each group stands for it. */
    private static Plan group(Plan input, List<Column> keys, List<Assignment> aggregates) {
        List<Assignment> instants = new ArrayList<>();
        List<Column> grouped = new ArrayList<>();
        List<Assignment> values = new ArrayList<>(aggregates);
        for (Column key : keys) {
            if (key.type().kind() == SqlType.Kind.TIMESTAMP_TZ) {
                instants.add(Assignment.of(key.name(), Functions.cast(key.reference(), SqlType.TIMESTAMP_LTZ)));
                grouped.add(instants.get(instants.size() - 1).column());
                values.add(new Assignment(key, Functions.call("MIN", key.reference())));
            } else {
                grouped.add(key);
            }
        }
        return new Plan.Aggregate(Plans.extend(input, instants), grouped, values);
    }
}
