package dev.firn.sql.spi.function;

import dev.firn.api.SqlType;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Operation;
import java.util.function.BiFunction;

/** Builds expressions and {@linkplain Operation.Shortcut shortcuts} from templates of DuckDB's SQL. */
public final class DuckDbTemplates {
    private DuckDbTemplates() {}

    /** Returns an expression that DuckDB computes by a template; {@link Operation#embedded} gives the notation. */
    public static Expr sql(SqlType type, String rendering, Expr... arguments) {
        return Exprs.call(Operation.embedded("SQL", rendering), type, arguments);
    }

    /** Returns the call as its kernel computes it: for a shortcut that turns out not to apply. */
    public static Expr none(Expr.Call call, Operation kernel) {
        return new Expr.Call(kernel, call.arguments(), call.type(), call.position());
    }

    /** Returns a shortcut that always applies. */
    public static Operation.Shortcut always(String rendering) {
        return (call, kernel) -> sql(call.type(), rendering, call.arguments().toArray(Expr[]::new));
    }

    /** Returns a shortcut for the rows that pass a guard. Both templates are over the call's arguments. */
    public static Operation.Shortcut when(String guard, String rendering) {
        return (call, kernel) -> shared(
                call,
                kernel,
                (arguments, slow) -> Exprs.when(
                        sql(SqlType.BOOLEAN, guard, arguments), sql(call.type(), rendering, arguments), slow));
    }

    /** Returns a shortcut whose template gives NULL for the rows that it leaves to the kernel. */
    public static Operation.Shortcut unlessNull(String rendering) {
        return (call, kernel) -> shared(
                call,
                kernel,
                (arguments, slow) -> sql(call.type(), "coalesce(#*)", sql(call.type(), rendering, arguments), slow));
    }

    /** Builds an expression from a call's arguments, each evaluated once, and from the call of the kernel on them. */
    private static Expr shared(Expr.Call call, Operation kernel, BiFunction<Expr[], Expr, Expr> body) {
        return Exprs.let(
                call.arguments(),
                arguments -> body.apply(
                        arguments.toArray(Expr[]::new),
                        new Expr.Call(kernel, arguments, call.type(), call.position())));
    }
}
