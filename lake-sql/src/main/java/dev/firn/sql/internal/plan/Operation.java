package dev.firn.sql.internal.plan;

import dev.firn.api.Position;
import java.util.Optional;

/**
 * A primitive that a warehouse computes: by its own SQL, or by calling back into Java. Functions bind to trees of them.
 * Two operations are equal when their names and renderings are, so a kernel takes all that it needs as arguments.
 */
public final class Operation {
    /** Whether equal arguments give equal results. */
    public enum Determinism {
        /** Always. */
        IMMUTABLE,
        /** Within one statement: the result depends on the clock or the session. */
        STABLE,
        /** Not even within one statement. */
        VOLATILE
    }

    private final String name;
    private final String embedded;
    private final Optional<Kernel> kernel;
    private final boolean takesNull;
    private final Determinism determinism;

    private Operation(
            String name, String embedded, Optional<Kernel> kernel, boolean takesNull, Determinism determinism) {
        this.name = name;
        this.embedded = embedded;
        this.kernel = kernel;
        this.takesNull = takesNull;
        this.determinism = determinism;
    }

    /**
     * Returns an operation with a rendering for the embedded warehouse. In it {@code #1} is the first argument,
     * {@code #*} all of them, {@code #T} the result's type, and {@code #!} the {@link Position} of the call, for
     * {@code error()}. For an aggregate or window function it is the function's name alone.
     */
    public static Operation embedded(String name, String rendering) {
        return new Operation(name, rendering, Optional.empty(), true, Determinism.IMMUTABLE);
    }

    /** Returns an operation that Java computes. It gives NULL, without a call, when any argument is NULL. */
    public static Operation java(String name, Kernel kernel) {
        return new Operation(name, "", Optional.of(kernel), false, Determinism.IMMUTABLE);
    }

    /** Returns this operation with a kernel that is called for NULL arguments too. */
    public Operation takingNull() {
        return new Operation(name, embedded, kernel, true, determinism);
    }

    public Operation with(Determinism other) {
        return new Operation(name, embedded, kernel, takesNull, other);
    }

    public String name() {
        return name;
    }

    public String embedded() {
        return embedded;
    }

    public Optional<Kernel> kernel() {
        return kernel;
    }

    public boolean takesNull() {
        return takesNull;
    }

    public Determinism determinism() {
        return determinism;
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
