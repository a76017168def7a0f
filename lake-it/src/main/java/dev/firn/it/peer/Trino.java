package dev.firn.it.peer;

import dev.firn.it.Environment;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Trino, in a JVM of its own that all tests share. It starts at its first use, with no catalog, and ends with this JVM. */
public final class Trino {
    private static @Nullable Trino shared;

    private final Shell shell;

    private Trino() throws IOException {
        shell = start("Trino");
    }

    /** Starts one node; or, given a number, a coordinator with that many workers. */
    static Shell start(String name, String... arguments) throws IOException {
        ProcessBuilder java = new ProcessBuilder(
                Environment.variable("FIRN_IT_JAVA25"),
                Shell.tuning()[0],
                Shell.tuning()[1],
                "-XX:ReservedCodeCacheSize=256m",
                "-Duser.timezone=UTC",
                "-Djava.io.tmpdir=" + Environment.work(),
                "--add-modules=jdk.incubator.vector",
                "--enable-native-access=ALL-UNNAMED",
                "--sun-misc-unsafe-memory-access=allow",
                "-cp",
                Shell.classPath("FIRN_IT_TRINO"),
                Shell.source("trino/TrinoShell.java"));
        java.command().addAll(List.of(arguments));
        return new Shell(name, java);
    }

    public static synchronized Trino shared() throws IOException {
        if (shared == null) {
            shared = new Trino();
        }
        return shared;
    }

    /** Adds an Iceberg catalog that reaches MinIO and has these further properties, and returns its name. */
    public synchronized String addCatalog(Map<String, String> properties) {
        String name = Shell.newCatalogName();
        sql(createCatalog(name, properties));
        return name;
    }

    static String createCatalog(String name, Map<String, String> properties) {
        Map<String, String> all = new TreeMap<>(Map.of(
                "fs.s3.enabled",
                "true",
                "s3.endpoint",
                Minio.endpoint().toString(),
                "s3.region",
                "us-east-1",
                "s3.path-style-access",
                "true",
                "s3.aws-access-key",
                Environment.variable("AWS_ACCESS_KEY_ID"),
                "s3.aws-secret-key",
                Environment.variable("AWS_SECRET_ACCESS_KEY")));
        all.putAll(properties);
        return all.entrySet().stream()
                .map(each -> '"' + each.getKey() + "\" = '" + each.getValue().replace("'", "''") + "'")
                .collect(Collectors.joining(", ", "CREATE CATALOG " + name + " USING iceberg WITH (", ")"));
    }

    /** Runs a statement, and returns its rows as {@link Spark#sql} does. */
    public List<String> sql(String statement) {
        return shell.ask(statement);
    }
}
