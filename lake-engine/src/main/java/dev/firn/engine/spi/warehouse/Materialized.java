package dev.firn.engine.spi.warehouse;

import dev.firn.api.Field;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.sql.spi.plan.Relation;
import java.util.List;

/** Rows that a workspace has computed or loaded, and keeps in a temporary table until it closes. */
public record Materialized(String name, List<Field> fields, long rowCount) implements Relation {
    /** Returns a plan with the same columns that is cheap to run again, and then gives the same rows. */
    public static Plan once(Plan plan, Workspace workspace) {
        return isHeld(plan) ? plan : Plans.as(workspace.materialize(plan).scan(), plan.output());
    }

    /** Tells whether a plan only filters and projects materialised rows, with no function call or subquery. */
    public static boolean isHeld(Plan plan) {
        if (plan instanceof Plan.Scan scan) {
            return scan.relation() instanceof Materialized;
        }
        return (plan instanceof Plan.Project || plan instanceof Plan.Filter)
                && plan.exprs().stream()
                        .noneMatch(expr ->
                                expr.anyMatch(each -> each instanceof Expr.Call || each instanceof Expr.Subquery))
                && isHeld(plan.inputs().get(0));
    }

    /** Reads the rows under new columns. */
    public Plan.Scan scan() {
        return Plan.Scan.of(this);
    }
}
