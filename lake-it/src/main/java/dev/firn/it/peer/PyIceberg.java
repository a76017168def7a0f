package dev.firn.it.peer;

import dev.firn.it.Environment;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** PyIceberg, in a process of its own that all tests share. It starts at its first use, and ends with this JVM. */
public final class PyIceberg {
    private static @Nullable PyIceberg shared;

    private final Shell shell;

    private PyIceberg() throws IOException {
        shell = new Shell(
                "PyIceberg",
                new ProcessBuilder(Environment.variable("FIRN_IT_PYTHON"), "-I", Shell.source("pyiceberg/shell.py")));
    }

    public static synchronized PyIceberg shared() throws IOException {
        if (shared == null) {
            shared = new PyIceberg();
        }
        return shared;
    }

    /**
     * Reads a table, and returns its rows as {@link Spark#sql} does.
     *
     * @param catalog what {@code load_catalog} needs beside the way to MinIO; or the {@code folder} of a file-based catalog
     * @param filter in PyIceberg's own syntax
     */
    public List<String> scan(Map<String, String> catalog, String table, String filter) {
        // Without a region, PyIceberg would ask Amazon for the bucket's.
        Map<String, String> all = new HashMap<>(Map.of(
                "s3.endpoint", Minio.endpoint().toString(),
                "s3.region", "us-east-1",
                "s3.access-key-id", Environment.variable("AWS_ACCESS_KEY_ID"),
                "s3.secret-access-key", Environment.variable("AWS_SECRET_ACCESS_KEY")));
        all.putAll(catalog);
        return shell.ask(Map.of("catalog", all, "table", table, "filter", filter));
    }
}
