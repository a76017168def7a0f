package dev.firn.dynamic.internal.delta;

import dev.firn.dynamic.internal.normal.NormalForm;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.PlanVisitor;

/** How the change of one operator follows from the changes below it. */
public enum DeltaRule {
    SOURCE("reads the files that came and went"),
    CONSTANT("never changes"),
    ROW_WISE("is applied to the changed rows"),
    UNION_ALL("passes on the changed rows"),
    SHARED("works out its change once for all its readers"),
    INNER_JOIN("joins each side's changed rows to the other sides, which it looks up by their keys"),
    OUTER_JOIN("joins the changed rows, and again those whose matches changed, old against new"),
    DEPENDENT("is applied to the changed rows, and again to those that a subquery's change or the clock can affect"),
    GROUPS("computes the touched groups again, old against new"),
    PARTITIONS("computes the touched partitions again, old against new"),
    EQUAL_ROWS("counts the touched rows again, old against new"),
    FIRST_ROWS("is computed again, old against new"),
    RERUN("is computed whole, old against new, as a subquery or the clock may affect any of its rows");

    private final String description;

    DeltaRule(String description) {
        this.description = description;
    }

    /** Returns the rule for an operator of a plan in {@link NormalForm} that has no {@link FullRefreshReason}. */
    public static DeltaRule of(Plan plan) {
        boolean dependent = plan.exprs().stream().anyMatch(expr -> Exprs.hasSubquery(expr) || CurrentTime.isIn(expr));
        DeltaRule plain = plan.accept(new ByOperator());
        if (!dependent || plain == DEPENDENT) {
            return plain;
        }
        return plain == ROW_WISE && !(plan instanceof Plan.Sort) ? DEPENDENT : RERUN;
    }

    /** Gives the rule of an operator whose expressions read neither a subquery nor the clock. */
    private static final class ByOperator implements PlanVisitor<DeltaRule> {
        @Override
        public DeltaRule visitScan(Plan.Scan scan) {
            return SOURCE;
        }

        @Override
        public DeltaRule visitValues(Plan.Values values) {
            return CONSTANT;
        }

        @Override
        public DeltaRule visitRange(Plan.Range range) {
            return CONSTANT;
        }

        @Override
        public DeltaRule visitFilter(Plan.Filter filter) {
            return ROW_WISE;
        }

        @Override
        public DeltaRule visitProject(Plan.Project project) {
            return ROW_WISE;
        }

        @Override
        public DeltaRule visitJoin(Plan.Join join) {
            if (join.lateral()) {
                return DEPENDENT;
            }
            return join.kind() == Plan.JoinKind.INNER ? INNER_JOIN : OUTER_JOIN;
        }

        @Override
        public DeltaRule visitAggregate(Plan.Aggregate aggregate) {
            return GROUPS;
        }

        @Override
        public DeltaRule visitWindow(Plan.Window window) {
            return PARTITIONS;
        }

        @Override
        public DeltaRule visitUnnest(Plan.Unnest unnest) {
            return ROW_WISE;
        }

        @Override
        public DeltaRule visitSetOperation(Plan.SetOperation set) {
            return set.operator() == Plan.SetOperator.UNION_ALL ? UNION_ALL : EQUAL_ROWS;
        }

        @Override
        public DeltaRule visitSort(Plan.Sort sort) {
            return sort.limit().isPresent() || sort.offset() > 0 ? FIRST_ROWS : ROW_WISE;
        }

        @Override
        public DeltaRule visitRecursion(Plan.Recursion recursion) {
            // Recursion rules out incremental refresh, so no change is ever derived through it.
            return CONSTANT;
        }

        @Override
        public DeltaRule visitLastRows(Plan.LastRows last) {
            return CONSTANT;
        }

        @Override
        public DeltaRule visitShared(Plan.Shared shared) {
            return SHARED;
        }
    }

    /** Returns what EXPLAIN says of the operator, as a sentence without its subject. */
    public String description() {
        return description;
    }
}
