package dev.firn.sql.internal.function;

import dev.firn.api.ErrorCode;
import dev.firn.api.SqlType;
import dev.firn.sql.internal.plan.Expr;

/** The built-in functions. */
public final class Functions {
    private Functions() {}

    /**
     * Calls a built-in function or operator, such as COALESCE, {@code +} or COUNT, in a plan that Firn builds itself.
     * COUNT, SUM, MIN, MAX and ANY_VALUE give a bare {@link Expr.Aggregate}; COUNT without arguments counts rows.
     */
    public static Expr call(String name, Expr... arguments) {
        throw ErrorCode.UNSUPPORTED.error("Queries are not supported");
    }

    /** Converts a value as CAST does in UTC, in a plan that Firn builds itself. */
    public static Expr cast(Expr value, SqlType type) {
        throw ErrorCode.UNSUPPORTED.error("Queries are not supported");
    }

    /** Returns an expression that fails the statement when a row reaches it, with this text as the problem. */
    public static Expr fail(ErrorCode code, Expr problem, SqlType type) {
        throw ErrorCode.UNSUPPORTED.error("Queries are not supported");
    }
}
