package dev.firn.engine.internal.duckdb.rewrite;

import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Merges projections that only pick and rename columns into their neighbours, and unions into unions, because every level
 * costs DuckDB planning time.
 */
public final class ProjectionMerge {
    private ProjectionMerge() {}

    /** Rewrites one operator, whose inputs have already been rewritten. */
    public static Plan merged(Plan plan) {
        if (plan instanceof Plan.SetOperation set && isUnion(set)) {
            return flattened(set);
        } else if (!(plan instanceof Plan.Project outer)) {
            return plan;
        } else if (outer.input() instanceof Plan.SetOperation set && keepsPositions(outer)) {
            return new Plan.SetOperation(set.operator(), set.operands(), outer.output());
        } else if (outer.input() instanceof Plan.Scan scan
                && onlyRenames(outer)
                && scan.pruning().isEmpty()) {
            Map<Column, Integer> byColumn = new HashMap<>();
            for (int i = 0; i < scan.output().size(); i++) {
                byColumn.put(scan.output().get(i), scan.ordinals().get(i));
            }
            List<Integer> ordinals = outer.exprs().stream()
                    .map(each -> byColumn.getOrDefault(((Expr.Reference) each).column(), -1))
                    .toList();
            // A column that the scan lacks is one of an enclosing query.
            return ordinals.contains(-1) ? plan : new Plan.Scan(scan.relation(), ordinals, outer.output(), List.of());
        } else if (outer.input() instanceof Plan.Project inner
                && !(inner.input() instanceof Plan.Sort)
                && canMerge(outer, inner)) {
            Map<Column, Expr> values = new HashMap<>();
            inner.assignments().forEach(each -> values.put(each.column(), each.value()));
            return outer.with(unused -> inner.input(), expr -> Exprs.substitute(expr, values));
        }
        return plan;
    }

    /**
     * A merge must not make an expression run twice, or only under a condition. Subqueries and references to an
     * enclosing query also prevent it, because they may reuse a column.
     */
    private static boolean canMerge(Plan.Project outer, Plan.Project inner) {
        Set<Column> given = Set.copyOf(inner.output());
        return outer.exprs().stream()
                        .allMatch(expr -> !Exprs.hasSubquery(expr) && given.containsAll(Exprs.columns(expr)))
                && (onlyRenames(inner)
                        || (onlyRenames(outer)
                                && Set.copyOf(outer.exprs()).size()
                                        == outer.exprs().size()));
    }

    private static Plan flattened(Plan.SetOperation union) {
        List<Plan> operands = new ArrayList<>();
        for (Plan operand : union.operands()) {
            operands.addAll(isUnion(operand) ? operand.inputs() : List.of(operand));
        }
        return new Plan.SetOperation(union.operator(), operands, union.output());
    }

    private static boolean isUnion(Plan plan) {
        return plan instanceof Plan.SetOperation set && set.operator() == Plan.SetOperator.UNION_ALL;
    }

    /** Tells whether a projection gives all the columns of its input, once each and in their order. */
    public static boolean keepsPositions(Plan.Project project) {
        return onlyRenames(project)
                && project.exprs().equals(Exprs.references(project.input().output()))
                && Set.copyOf(project.output()).size() == project.assignments().size();
    }

    private static boolean onlyRenames(Plan.Project project) {
        return project.exprs().stream().allMatch(Expr.Reference.class::isInstance);
    }
}
