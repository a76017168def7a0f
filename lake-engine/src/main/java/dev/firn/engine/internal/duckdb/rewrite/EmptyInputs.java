package dev.firn.engine.internal.duckdb.rewrite;

import dev.firn.engine.spi.warehouse.Materialized;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.List;

/**
 * Removes the operators that are known to give no rows. A refresh has many, as when no file can hold a new key. Their
 * other inputs are then not planned, and a statement of which nothing is left is not run.
 */
public final class EmptyInputs {
    private EmptyInputs() {}

    public static boolean isEmpty(Plan plan) {
        return plan instanceof Plan.Values values && values.rows().isEmpty();
    }

    /** Rewrites one operator, whose inputs have already been rewritten. */
    public static Plan removed(Plan plan) {
        if (plan instanceof Plan.Scan scan) {
            return scan.relation() instanceof Materialized rows && rows.rowCount() == 0 ? empty(plan) : plan;
        } else if (plan instanceof Plan.Filter filter && filter.condition().equals(Exprs.FALSE)) {
            return empty(plan);
        } else if (plan instanceof Plan.Recursion || plan.inputs().stream().noneMatch(EmptyInputs::isEmpty)) {
            return plan;
        } else if (plan instanceof Plan.Join join) {
            return isEmpty(join.left()) ? withoutLeft(join) : withoutRight(join);
        } else if (plan instanceof Plan.SetOperation set) {
            return withoutEmptyOperands(set);
        }
        return plan instanceof Plan.Aggregate groups && hasTotal(groups) ? plan : empty(plan);
    }

    /** A group without keys has its row even if there is no input. */
    private static boolean hasTotal(Plan.Aggregate groups) {
        return groups.keys().isEmpty() || groups.sets().stream().anyMatch(List::isEmpty);
    }

    private static Plan withoutLeft(Plan.Join join) {
        return switch (join.kind()) {
            case INNER, LEFT, SEMI, ANTI, ASOF -> empty(join);
            case RIGHT, FULL -> join;
        };
    }

    private static Plan withoutRight(Plan.Join join) {
        return switch (join.kind()) {
            case INNER, RIGHT, SEMI -> empty(join);
            case ANTI -> join.left();
            case LEFT, FULL, ASOF ->
                Plans.extend(
                        join.left(),
                        join.right().output().stream()
                                .map(column -> new Assignment(column, Exprs.nullOf(column.type())))
                                .toList());
        };
    }

    private static Plan withoutEmptyOperands(Plan.SetOperation set) {
        List<Plan> rest = set.operands().stream().filter(each -> !isEmpty(each)).toList();
        boolean none = switch (set.operator()) {
            case UNION_ALL -> rest.isEmpty();
            case EXCEPT_ALL -> isEmpty(set.operands().get(0));
            case INTERSECT_ALL -> true;
        };
        if (none) {
            return empty(set);
        }
        return rest.size() == 1
                ? Plans.as(rest.get(0), set.output())
                : new Plan.SetOperation(set.operator(), rest, set.output());
    }

    private static Plan empty(Plan plan) {
        return Plans.empty(plan.output());
    }
}
