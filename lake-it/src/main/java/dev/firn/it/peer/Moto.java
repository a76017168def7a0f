package dev.firn.it.peer;

import dev.firn.it.Environment;
import java.io.IOException;
import java.net.URI;
import org.jspecify.annotations.Nullable;

/**
 * moto, which stands in for AWS services such as Glue and SQS, in a process that all tests share. It starts at its first
 * use, and ends with this JVM. Its Glue ignores a table's version, so it cannot test concurrent commits.
 */
public final class Moto {
    private static @Nullable URI endpoint;

    private Moto() {}

    public static synchronized URI endpoint() throws IOException {
        if (endpoint == null) {
            ProcessBuilder builder =
                    new ProcessBuilder(Environment.variable("FIRN_IT_MOTO"), "-I", Shell.source("moto/shell.py"));
            endpoint = URI.create(new Shell("moto", builder).ask("address").get(0));
        }
        return endpoint;
    }
}
