package dev.firn.dynamic.internal.delta;

import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.builtin.Operations;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.time.Instant;
import java.util.List;

/**
 * Finds and replaces the current time in expressions. A refresh treats the clock as one more source, which it reads as
 * it was at the last refresh and as it is now.
 */
public final class CurrentTime {
    private CurrentTime() {}

    /** Tells whether an expression reads the clock, leaving subqueries aside. */
    static boolean isIn(Expr expr) {
        return expr.anyMatch(Operations::isNow);
    }

    /** Returns an expression as it would have been bound at another time. */
    public static Expr set(Expr expr, Instant time) {
        return Operations.isNow(expr)
                ? Operations.nowAt((Expr.Call) expr, time)
                : expr.withOperands(each -> set(each, time));
    }

    /** Returns an expression that has the time at which it was bound in the place of the clock. */
    public static Expr fixed(Expr expr) {
        return Operations.isNow(expr) ? ((Expr.Call) expr).arguments().get(0) : expr.withOperands(CurrentTime::fixed);
    }

    /** Computes an expression that reads no column. */
    public static Expr.Constant value(Expr bound, Workspace workspace) {
        Plan row = new Plan.Project(Plans.ONE_ROW, List.of(Assignment.of("VALUE", bound)));
        return new Expr.Constant(workspace.query(row).toList().get(0).get(0), bound.type());
    }
}
