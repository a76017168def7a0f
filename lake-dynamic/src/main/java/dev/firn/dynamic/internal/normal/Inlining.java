package dev.firn.dynamic.internal.normal;

import dev.firn.sql.spi.plan.Expr;

/** Bounds the inlining of projections, as each one that reads a column twice doubles the expression. */
public final class Inlining {
    private static final int MOST_NODES = 500;

    private Inlining() {}

    /** Tells whether an expression has grown too large to inline more into it. */
    public static boolean isTooLarge(Expr expr) {
        return nodes(expr) > MOST_NODES;
    }

    private static long nodes(Expr expr) {
        return 1 + expr.operands().stream().mapToLong(Inlining::nodes).sum();
    }
}
