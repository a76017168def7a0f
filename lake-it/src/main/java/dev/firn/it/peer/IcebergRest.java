package dev.firn.it.peer;

import dev.firn.it.Environment;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Iceberg's own REST catalog, in a JVM that all tests share. It starts at its first use, and ends with this JVM. */
public final class IcebergRest {
    private static @Nullable Shell shell;

    private IcebergRest() {}

    /** Serves a new, empty catalog that keeps its tables at this URL in MinIO, and returns its address. */
    public static synchronized URI newCatalog(String warehouse) throws IOException {
        if (shell == null) {
            shell = new Shell(
                    "REST",
                    new ProcessBuilder(
                            Path.of(System.getProperty("java.home"), "bin", "java")
                                    .toString(),
                            "-Xmx512m",
                            "-XX:TieredStopAtLevel=1",
                            "-Djava.io.tmpdir=" + Environment.work(),
                            "-cp",
                            Shell.classPath("FIRN_IT_REST"),
                            Shell.source("rest/RestShell.java")));
        }
        Map<String, String> properties = new HashMap<>(Minio.icebergProperties());
        properties.put("uri", "jdbc:sqlite:rest-" + UUID.randomUUID() + ".db");
        properties.put("clients", "1");
        properties.put("jdbc.schema-version", "V1");
        properties.put("jdbc.strict-mode", "true");
        properties.put("warehouse", warehouse);
        properties.put("io-impl", "org.apache.iceberg.aws.s3.S3FileIO");
        return URI.create(shell.ask(properties).get(0));
    }
}
