package dev.firn.sql.spi.plan;

import org.jspecify.annotations.Nullable;

/** Computes an operation for one row. Several threads may call it at once. */
@FunctionalInterface
public interface Kernel {
    /** Returns a value of the Java class that the result's type asks for. */
    @Nullable
    Object apply(Arguments arguments);
}
