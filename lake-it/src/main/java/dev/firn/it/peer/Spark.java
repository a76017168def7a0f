package dev.firn.it.peer;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.firn.it.Environment;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Spark, in a JVM of its own that all tests share. It starts at its first use, and ends with this JVM. Its catalog
 * {@code scratch} keeps tables on MinIO; a test adds others with {@code SET spark.sql.catalog.NAME...}.
 */
public final class Spark {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static @Nullable Spark shared;

    private final Path log = Environment.work().resolve("spark.log");
    private final Process process;
    private int tablesOpened;

    private Spark() throws IOException {
        ProcessBuilder builder = new ProcessBuilder(command())
                .directory(Environment.work().toFile())
                .redirectError(log.toFile());
        builder.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
        process = builder.start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    }

    public static synchronized Spark shared() throws IOException {
        if (shared == null) {
            shared = new Spark();
        }
        return shared;
    }

    private static List<String> command() throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.add("-Xmx3g");
        command.add("-Djava.io.tmpdir=" + Environment.work());
        Stream.of(
                        "java.lang",
                        "java.lang.invoke",
                        "java.nio",
                        "java.net",
                        "java.util",
                        "sun.nio.ch",
                        "sun.util.calendar")
                .forEach(name -> command.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
        Stream.of(
                        "master=local[2]",
                        "ui.enabled=false",
                        "driver.host=127.0.0.1",
                        "driver.bindAddress=127.0.0.1",
                        "sql.shuffle.partitions=2",
                        "sql.session.timeZone=UTC",
                        "sql.datetime.java8API.enabled=true",
                        "sql.extensions=org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
                        "sql.catalog.scratch=org.apache.iceberg.spark.SparkCatalog",
                        "sql.catalog.scratch.type=jdbc",
                        "sql.catalog.scratch.uri=jdbc:sqlite:spark-catalog.db",
                        "sql.catalog.scratch.clients=1",
                        "sql.catalog.scratch.warehouse=s3://" + Minio.newBucket(),
                        "sql.catalog.scratch.io-impl=org.apache.iceberg.aws.s3.S3FileIO",
                        "sql.catalog.scratch.s3.endpoint=" + Minio.endpoint(),
                        "sql.catalog.scratch.s3.path-style-access=true",
                        "sql.catalog.scratch.client.region=us-east-1")
                .forEach(setting -> command.add("-Dspark." + setting));
        command.add("-cp");
        command.add(Files.readString(Path.of(Environment.variable("FIRN_IT_SPARK"))));
        command.add(Path.of(Environment.variable("FIRN_IT_PEERS"), "spark", "SparkShell.java")
                .toString());
        return command;
    }

    /** Runs a statement, and returns its rows as {@link dev.firn.api.Row#toString} spells them. */
    public synchronized List<String> sql(String statement) {
        JsonNode answer = ask(statement);
        if (answer.has("error")) {
            throw new IllegalStateException(
                    "Spark failed on " + statement + ": " + answer.get("error").asText());
        }
        List<String> rows = new ArrayList<>();
        for (JsonNode row : answer.get("rows")) {
            rows.add(String.join("|", JSON.convertValue(row, String[].class)));
        }
        return rows;
    }

    /** Opens the table that a metadata file describes, and returns its name in Spark. */
    public synchronized String open(String metadataLocation) {
        String table = "opened.t" + ++tablesOpened;
        sql("CREATE NAMESPACE IF NOT EXISTS scratch.opened");
        sql("CALL scratch.system.register_table('" + table + "', '" + metadataLocation + "')");
        return "scratch." + table;
    }

    private JsonNode ask(String statement) {
        try {
            Writer requests = process.outputWriter(UTF_8);
            requests.write(JSON.writeValueAsString(statement) + "\n");
            requests.flush();
            String line = process.inputReader(UTF_8).readLine();
            if (line == null) {
                throw new IllegalStateException("Spark has stopped:\n" + Files.readString(log));
            }
            return JSON.readTree(line);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
