package dev.firn.it;

import java.nio.file.Path;

/** What {@code lake-it/run} hands to the tests and benchmarks. A missing part is a failure, never a skip. */
public final class Environment {
    private Environment() {}

    /** Returns the folder that outlives runs, for installed programs and generated data. */
    public static Path cache() {
        return Path.of(variable("FIRN_IT_CACHE"));
    }

    /** Returns the folder that is deleted after this run. */
    public static Path work() {
        return Path.of(variable("FIRN_IT_WORK"));
    }

    public static String variable(String name) {
        String value = System.getenv(name);
        if (value == null) {
            throw new IllegalStateException(name + " is not set. Start this through lake-it/run.");
        }
        return value;
    }
}
