package dev.firn.runtime.internal.settings;

import java.util.Locale;

/** The names of the settings. Each is the same in the builder, as a JDBC property and, after FIRN_, as a variable. */
public enum Setting {
    ENGINE_MEMORY,
    ENGINE_THREADS,
    SCRATCH_DIR,
    SCRATCH_SIZE,
    CACHE_DIR,
    CACHE_SIZE,
    DEFAULT_VOLUME,
    S3_ENDPOINT,
    METASTORE_USER,
    METASTORE_PASSWORD,
    SECRET_KEY;

    static final String PREFIX = "FIRN_";

    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }

    String variable() {
        return PREFIX + name();
    }
}
