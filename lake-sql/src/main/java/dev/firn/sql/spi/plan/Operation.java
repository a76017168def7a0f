package dev.firn.sql.spi.plan;

import dev.firn.api.spi.Lists;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/**
 * A primitive that a warehouse computes, either by its own SQL or by calling a Java {@link Kernel}. A call of a SQL
 * function is bound to a tree of operations. Two operations are equal when their names and DuckDB templates are, so a
 * kernel must take all that it needs as arguments.
 *
 * @param embedded the SQL template for DuckDB, the embedded warehouse; empty when there is a kernel
 * @param shortcut lets DuckDB compute the usual rows without calling the kernel
 * @param trino the SQL for a Trino warehouse, which has no kernel to fall back on
 * @param takesNull whether the kernel is called for NULL arguments; otherwise they give NULL
 * @param variant anything that decides the result besides the name, the arguments and the types, such as a date part or
 *     the revision of a function. The name and the variant identify the operation in a {@link PlanEncoding}, so both
 *     are stored.
 */
public record Operation(
        String name,
        String embedded,
        Optional<Kernel> kernel,
        Optional<Shortcut> shortcut,
        Optional<Translation> trino,
        boolean takesNull,
        Determinism determinism,
        List<String> variant) {
    private Operation(String name, String embedded, Optional<Kernel> kernel, boolean takesNull) {
        this(name, embedded, kernel, Optional.empty(), Optional.empty(), takesNull, Determinism.IMMUTABLE, List.of());
    }

    /** Whether equal arguments give equal results. */
    public enum Determinism {
        /** Always. */
        IMMUTABLE,
        /** Within one statement: the result depends on the clock or the session. */
        STABLE,
        /** Not even within one statement. */
        VOLATILE
    }

    /**
     * Rewrites a call of a kernel so that DuckDB's own SQL computes the usual rows. It is given the call, and the same
     * operation without the shortcut for the remaining rows. The kernel defines the result; a shortcut only makes it
     * faster.
     */
    @FunctionalInterface
    public interface Shortcut extends BiFunction<Expr.Call, Operation, Expr> {}

    /**
     * Gives Trino's SQL for a call, in the notation of {@link #embedded(String, String)}; a {@code #} inside a string
     * literal is not a placeholder. For an aggregate or window function, {@code name{arguments}} is a call with its
     * clauses.
     */
    @FunctionalInterface
    public interface Translation {
        /**
         * Returns SQL that either gives Firn's result or fails, and never gives another result. Throws UNSUPPORTED if
         * there is no such SQL.
         */
        String sql(Expr.Call call);
    }

    /**
     * Returns an operation that DuckDB computes by a SQL template. In the template {@code #1} is the first argument,
     * {@code #*} all of them and {@code #T} the result's type. An argument may appear several times. For an aggregate
     * or window function the template is the function's name alone.
     */
    public static Operation embedded(String name, String rendering) {
        return new Operation(name, rendering, Optional.empty(), true);
    }

    /** Returns an operation that Java computes. It gives NULL, without a call, when any argument is NULL. */
    public static Operation java(String name, Kernel kernel) {
        return new Operation(name, "", Optional.of(kernel), false);
    }

    public Operation takingNull() {
        return new Operation(name, embedded, kernel, shortcut, trino, true, determinism, variant);
    }

    public Operation with(Determinism other) {
        return new Operation(name, embedded, kernel, shortcut, trino, takesNull, other, variant);
    }

    public Operation withShortcut(Shortcut other) {
        return new Operation(name, embedded, kernel, Optional.of(other), trino, takesNull, determinism, variant);
    }

    public Operation withoutShortcut() {
        return new Operation(name, embedded, kernel, Optional.empty(), trino, takesNull, determinism, variant);
    }

    /** Adds to the {@link #variant}. */
    public Operation withVariant(Collection<String> more) {
        List<String> all = Lists.concat(variant, more);
        return new Operation(name, embedded, kernel, shortcut, trino, takesNull, determinism, all);
    }

    public Operation onTrino(Translation translation) {
        return new Operation(
                name, embedded, kernel, shortcut, Optional.of(translation), takesNull, determinism, variant);
    }

    public Operation onTrino(String sql) {
        return onTrino(call -> sql);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Operation that && name.equals(that.name) && embedded.equals(that.embedded);
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }

    @Override
    public String toString() {
        return name;
    }
}
