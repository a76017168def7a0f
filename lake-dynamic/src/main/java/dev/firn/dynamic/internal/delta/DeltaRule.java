package dev.firn.dynamic.internal.delta;

import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;

/** How the change of one operator follows from the changes below it. */
public enum DeltaRule {
    SOURCE("reads the files that came and went"),
    CONSTANT("never changes"),
    ROW_WISE("is applied to the changed rows"),
    UNION_ALL("passes on the changed rows"),
    SHARED("works out its change once for all its readers"),
    INNER_JOIN("joins each side's changed rows to the other side, read within the range of their keys"),
    MATCHING("joins the changed rows, and again those whose matches changed, old against new"),
    DEPENDENT("is applied to the changed rows, and again to those that a subquery's change or the clock can affect"),
    GROUPS("computes the touched groups again, old against new"),
    PARTITIONS("computes the touched partitions again, old against new"),
    EQUAL_ROWS("counts the touched rows again, old against new"),
    RERUN("is computed whole, old against new, as a subquery or the clock may affect any of its rows");

    private final String description;

    DeltaRule(String description) {
        this.description = description;
    }

    /** Takes an operator of a plan in {@link NormalForm} that has no {@link FullRefreshReason}. */
    public static DeltaRule of(Plan plan) {
        boolean dependent = plan.exprs().stream().anyMatch(expr -> Exprs.hasSubquery(expr) || CurrentTime.isIn(expr));
        if (plan instanceof Plan.Join join && join.lateral()) {
            return DEPENDENT;
        } else if (plan instanceof Plan.Filter || plan instanceof Plan.Project || plan instanceof Plan.Unnest) {
            return dependent ? DEPENDENT : ROW_WISE;
        }
        return dependent ? RERUN : ofIndependent(plan);
    }

    private static DeltaRule ofIndependent(Plan plan) {
        if (plan instanceof Plan.Scan) {
            return SOURCE;
        } else if (plan instanceof Plan.Join join) {
            return join.kind() == Plan.JoinKind.INNER ? INNER_JOIN : MATCHING;
        } else if (plan instanceof Plan.Aggregate) {
            return GROUPS;
        } else if (plan instanceof Plan.Window) {
            return PARTITIONS;
        } else if (plan instanceof Plan.SetOperation set) {
            return set.operator() == Plan.SetOperator.UNION_ALL ? UNION_ALL : EQUAL_ROWS;
        } else if (plan instanceof Plan.Shared) {
            return SHARED;
        }
        return plan instanceof Plan.Sort ? ROW_WISE : CONSTANT;
    }

    /** Returns a predicate, whose subject is the operator. */
    public String description() {
        return description;
    }
}
