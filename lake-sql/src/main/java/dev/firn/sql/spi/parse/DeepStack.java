package dev.firn.sql.spi.parse;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/**
 * Runs a statement on a thread with a large stack. Parsing, binding and DuckDB's planner all recurse, and the deepest
 * statement that Firn takes needs more stack than a caller's thread may have. Untouched stack costs no memory.
 */
public final class DeepStack {
    private static final long BYTES = 512L << 20;

    private DeepStack() {}

    /** Starts the work, and does not wait for it. */
    public static void start(Runnable work) {
        new Thread(null, work, "firn-statement", BYTES).start();
    }

    /** Runs the work, and waits for it even when interrupted; the interrupt stays set. */
    public static <T> T call(Supplier<T> work) {
        try {
            return CompletableFuture.supplyAsync(work, DeepStack::start).join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }
}
