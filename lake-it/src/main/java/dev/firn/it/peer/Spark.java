package dev.firn.it.peer;

import dev.firn.it.Environment;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Spark, in a JVM of its own that all tests share. It starts at its first use, and ends with this JVM. */
public final class Spark implements AutoCloseable {
    private static @Nullable Spark shared;

    private final Shell shell;

    private int tablesOpened;

    private Spark() throws IOException {
        ProcessBuilder builder = new ProcessBuilder(command());
        builder.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
        shell = new Shell("Spark", builder);
    }

    public static synchronized Spark shared() throws IOException {
        if (shared == null) {
            shared = new Spark();
        }
        return shared;
    }

    /** Starts a Spark that is not shared, and that the caller closes. */
    public static Spark start() throws IOException {
        return new Spark();
    }

    public long pid() {
        return shell.pid();
    }

    @Override
    public void close() {
        shell.stop();
    }

    private static List<String> command() throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of(Shell.tuning()[0], Shell.tuning()[1], "-XX:ReservedCodeCacheSize=256m"));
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
                        "sql.extensions=org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions")
                .forEach(setting -> command.add("-Dspark." + setting));
        configuration(
                        "scratch",
                        Map.of(
                                "type",
                                "jdbc",
                                "uri",
                                "jdbc:sqlite:spark-catalog.db",
                                "clients",
                                "1",
                                "warehouse",
                                "s3://" + Minio.newBucket()))
                .forEach(setting -> command.add("-D" + setting));
        command.addAll(List.of("-cp", Shell.classPath("FIRN_IT_SPARK"), Shell.source("spark/SparkShell.java")));
        return command;
    }

    private static List<String> configuration(String catalog, Map<String, String> properties) {
        Map<String, String> all = new TreeMap<>(Minio.icebergProperties());
        all.put("cache-enabled", "false");
        if ("jdbc".equals(properties.get("type"))) {
            all.put("io-impl", "org.apache.iceberg.aws.s3.S3FileIO");
        }
        all.putAll(properties);
        String prefix = "spark.sql.catalog." + catalog;
        List<String> settings = new ArrayList<>(List.of(prefix + "=org.apache.iceberg.spark.SparkCatalog"));
        all.forEach((key, value) -> settings.add(prefix + "." + key + "=" + value));
        return settings;
    }

    /** Adds an Iceberg catalog that reaches MinIO and has these further properties, and returns its name. */
    public synchronized String addCatalog(Map<String, String> properties) {
        String name = Shell.newCatalogName();
        configuration(name, properties).forEach(setting -> sql("SET `" + setting.replaceFirst("=", "`=")));
        return name;
    }

    /** Runs a statement, and returns its rows with {@code |} between cells, {@code NULL} for null, and JSON for nested values. */
    public List<String> sql(String statement) {
        return shell.ask(statement);
    }

    /** Opens the table that a metadata file describes, and returns its name in Spark. */
    public synchronized String open(String metadataLocation) {
        String table = "opened.t" + ++tablesOpened;
        sql("CREATE NAMESPACE IF NOT EXISTS scratch.opened");
        sql("CALL scratch.system.register_table('" + table + "', '" + metadataLocation + "')");
        return "scratch." + table;
    }
}
