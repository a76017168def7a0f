package dev.firn.engine.spi.scan;

import dev.firn.api.FirnException;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.optimize.Optimizer;
import dev.firn.sql.spi.optimize.TimeComparisons;
import dev.firn.sql.spi.plan.Arguments;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.ArrayList;
import java.util.List;

/** Replaces the {@link ScanSource}s in a plan by relations that a warehouse reads itself. */
public final class ScanSources {
    private ScanSources() {}

    /** Optimises a plan, and replaces each scan of a source by the source's own plan for it. */
    public static Plan resolve(Plan plan, Workspace workspace) {
        return Plans.transform(
                Optimizer.optimize(plan),
                each -> each instanceof Plan.Scan scan && scan.relation() instanceof ScanSource source
                        ? Plans.as(resolve(source.read(settled(scan, workspace), workspace), workspace), scan.output())
                        : each);
    }

    /**
     * Prepares a scan's pruning conditions for Iceberg: it folds what reads no column into constants, and removes casts
     * from compared dates and times.
     */
    public static Plan.Scan settled(Plan.Scan scan, Workspace workspace) {
        List<Expr> conditions = new ArrayList<>();
        for (Expr condition : scan.pruning()) {
            try {
                conditions.add(fold(condition, workspace));
            } catch (FirnException e) {
                // The condition is left out. Its failure counts only if a row reaches it, which the filter above the
                // scan finds out.
                workspace.cancellation().check();
            }
        }
        return scan.withPruning(conditions);
    }

    private static Expr fold(Expr expr, Workspace workspace) {
        if (Exprs.isAtom(expr) || expr instanceof Expr.Lambda) {
            return expr;
        }
        Expr folded = expr.withOperands(operand -> fold(operand, workspace));
        if (!Exprs.columns(folded).isEmpty()) {
            return TimeComparisons.withoutCast(folded);
        } else if (folded instanceof Expr.Call call && call.operation().kernel().isPresent()) {
            return new Expr.Constant(new Arguments(call).invoke(), call.type());
        }
        Plan value = Plans.oneRow(Assignment.of("VALUE", folded));
        return new Expr.Constant(workspace.query(value).toList().get(0).get(0), expr.type());
    }
}
