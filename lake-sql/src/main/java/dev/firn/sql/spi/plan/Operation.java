package dev.firn.sql.spi.plan;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * A primitive that a warehouse computes: by its own SQL, or by calling back into Java. Functions bind to trees of them.
 * Two operations are equal when their names and renderings are, so a kernel takes all that it needs as arguments.
 *
 * @param embedded the SQL for the embedded warehouse; empty when there is a kernel
 * @param trino the SQL for a Trino warehouse, which has no kernel to fall back on
 * @param takesNull whether the kernel is called for NULL arguments; otherwise they give NULL
 * @param variant what decides the answer besides the name, the arguments and the types: a date part, say, or the
 *     revision of a function. With the name it stands for the operation in a {@link PlanEncoding}, so both are stored.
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
     * Rewrites a call of a kernel so that the embedded warehouse's own SQL does the usual cases. It is given the call,
     * and the same operation without the shortcut, for the rest. The kernel defines the answer; this only hastens it.
     */
    @FunctionalInterface
    public interface Shortcut extends BiFunction<Expr.Call, Operation, Expr> {}

    /**
     * Gives Trino's SQL for a call, in the notation of {@link #embedded(String, String)}; nothing inside a string literal
     * is a hole. For an aggregate or window function, {@code name{arguments}} is a call with its clauses.
     */
    @FunctionalInterface
    public interface Translation {
        /** Returns SQL that gives Firn's answer or fails, and never another answer; or throws UNSUPPORTED. */
        String sql(Expr.Call call);
    }

    /**
     * Returns an operation with a rendering for the embedded warehouse. In it {@code #1} is the first argument,
     * {@code #*} all of them and {@code #T} the result's type. An argument may stand several times. For an aggregate or
     * window function the rendering is the function's name alone.
     */
    public static Operation embedded(String name, String rendering) {
        return new Operation(
                name,
                rendering,
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                true,
                Determinism.IMMUTABLE,
                List.of());
    }

    /** Returns an operation that Java computes. It gives NULL, without a call, when any argument is NULL. */
    public static Operation java(String name, Kernel kernel) {
        return new Operation(
                name,
                "",
                Optional.of(kernel),
                Optional.empty(),
                Optional.empty(),
                false,
                Determinism.IMMUTABLE,
                List.of());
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
        List<String> all = Stream.concat(variant.stream(), more.stream()).toList();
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
