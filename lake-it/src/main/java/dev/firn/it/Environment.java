package dev.firn.it;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** What {@code lake-it/run} hands to the tests and benchmarks. A missing part is a failure, never a skip. */
public final class Environment {
    private Environment() {}

    /** Returns the folder that outlives runs, for installed programs and generated data. */
    public static Path cache() {
        return Path.of(variable("FIRN_IT_CACHE"));
    }

    /** Returns a folder of this process, which is deleted after the run. */
    public static Path work() {
        try {
            return Files.createDirectories(Path.of(
                    variable("FIRN_IT_WORK"), "jvm-" + ProcessHandle.current().pid()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static String variable(String name) {
        String value = System.getenv(name);
        if (value == null) {
            throw new IllegalStateException(name + " is not set. Start this through lake-it/run.");
        }
        return value;
    }
}
