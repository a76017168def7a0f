package dev.firn.statement.spi;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.spi.Causes;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Makes a {@link FirnException} of whatever was thrown. Another library's text stays in the cause, out of the message. */
public final class Failures {

    private Failures() {}

    public static FirnException of(Throwable thrown) {
        // Iceberg and the thread pools wrap what Firn's own code throws inside them.
        return Causes.find(thrown, FirnException.class)
                .orElseGet(() -> foreign(thrown).causedBy(thrown));
    }

    private static FirnException foreign(Throwable thrown) {
        if (thrown instanceof OutOfMemoryError) {
            return ErrorCode.OUT_OF_RESOURCES
                    .error("The JVM ran out of memory")
                    .withRemedy("Give it a larger heap with -Xmx.");
        } else if (thrown instanceof StackOverflowError) {
            return ErrorCode.LIMIT_EXCEEDED.error("The statement is nested too deeply");
        } else if (thrown instanceof UncheckedIOException || thrown instanceof IOException) {
            return ErrorCode.STORAGE_FAILURE
                    .error("A file could not be read or written")
                    .withRemedy("Check that the storage is reachable and has room.");
        }
        return ErrorCode.INTERNAL
                .error("Firn met an internal error (" + thrown.getClass().getSimpleName() + ")")
                .withRemedy("Please report it, with the stack trace.");
    }
}
