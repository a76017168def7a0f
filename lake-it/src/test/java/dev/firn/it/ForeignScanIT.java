package dev.firn.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.it.ScanColumn.Writer;
import dev.firn.it.peer.PyArrow;
import dev.firn.it.peer.PyArrow.Form;
import dev.firn.it.peer.Spark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Filtered and unfiltered scans give the values that pyarrow, PyIceberg and Spark wrote, whatever statistics those left.
 * {@code FIRN_IT_THOROUGH} asks for more seeds, and for more filters.
 */
class ForeignScanIT {
    private static final boolean THOROUGH = System.getenv("FIRN_IT_THOROUGH") != null;

    private static final Map<String, Object> SMALL_PAGES =
            Map.of("write_page_index", true, "data_page_size", 1, "write_batch_size", 2, "use_dictionary", false);

    private static final String SPARK_OPTIONS = "'parquet.block.row.count.limit' = '" + ScanModel.GROUP
            + "', 'parquet.page.row.count.limit' = '2', 'parquet.page.size.row.check.min' = '1',"
            + " 'parquet.bloom.filter.enabled' = 'true', 'parquet.bloom.filter.max.bytes' = '64'";

    private static final Map<String, String> HYBRID = Map.of(
            "session.timeZone", "America/Los_Angeles",
            "parquet.datetimeRebaseModeInWrite", "LEGACY",
            "parquet.int96RebaseModeInWrite", "LEGACY",
            "avro.datetimeRebaseModeInWrite", "LEGACY");

    private static PyArrow python;

    private Path root;
    private ExternalCatalog catalog;
    private Lakehouse lake;
    private Session session;
    private ScanModel model;
    private ScanCheck check;

    static IntStream seeds() {
        return IntStream.rangeClosed(1, THOROUGH ? 3 : 1);
    }

    @BeforeAll
    static void startPython() throws IOException {
        python = new PyArrow();
    }

    @AfterAll
    static void stopPython() {
        python.close();
    }

    @BeforeEach
    void open(@TempDir Path folder) throws IOException {
        root = folder.resolve("volume");
        catalog = ExternalCatalog.of(ExternalCatalog.Kind.FILES, root);
        Files.createDirectories(root.resolve("catalog/peer"));
        lake = catalog.open(folder.resolve("lake"));
        session = lake.session();
        session.execute("CREATE STAGE files URL = 'file://" + folder.resolve("files") + "/'");
        session.execute("CREATE DATABASE outside LINKED_CATALOG = (CATALOG = 'outside')");
        session.execute("USE SCHEMA main.public");
    }

    @AfterEach
    void close() {
        session.close();
        lake.close();
    }

    private void seed(int seed) {
        Random random = new Random(seed);
        model = new ScanModel(random);
        check = new ScanCheck(session, model, random, THOROUGH ? 12 : 2);
    }

    private Path staged(String name) {
        return root.resolveSibling("files").resolve(name);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void filesOfPyarrowGiveTheValuesWritten(int seed) {
        seed(seed);
        List<ScanColumn> columns = ScanColumn.ALL;
        Map<String, Object> blooms = columns.stream()
                .filter(column -> !column.sqlType().equals("BOOLEAN"))
                .collect(Collectors.toMap(ScanColumn::name, column -> Map.of("ndv", ScanModel.GROUP)));
        python.write(model.data(columns), Form.PARQUET, staged("plain"), Map.of("bloom_filter_options", blooms));
        python.write(model.data(columns), Form.PARQUET, staged("paged"), SMALL_PAGES);

        readExternal("plain", "PARQUET", columns);
        readExternal("paged", "PARQUET", columns);
        List<ScanColumn> few = columns.stream()
                .filter(column -> column.name().matches("twice|wall_ns"))
                .toList();
        session.execute("CREATE VIEW queried AS SELECT "
                + list(few, column -> member("$1", column) + " AS " + column.name())
                + ", $1:id::INT AS id, $1:box AS box FROM @files/plain/ (FILE_FORMAT => " + format("PARQUET") + ")");
        check.read("queried", few);
        session.execute("CREATE TABLE copied (" + list(columns, column -> column.name() + " " + column.sqlType())
                + ", id INT, box VARIANT)");
        for (int file = 0; file < ScanModel.ROWS / ScanModel.FILE; file++) {
            session.execute("COPY INTO copied FROM @files/plain/" + file + ".parquet FILE_FORMAT = " + format("PARQUET")
                    + " MATCH_BY_COLUMN_NAME = CASE_INSENSITIVE");
        }
        check.read("copied", columns);
        check.change("copied", columns);

        assertThat(check.faults()).withFailMessage(this::report).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void tablesOfPyIcebergGiveTheValuesWritten(int seed) {
        seed(seed);
        List<ScanColumn> columns = ScanColumn.writtenBy(Writer.PYICEBERG);
        for (Form form : List.of(Form.APPENDED, Form.IMPORTED)) {
            String name = "table" + form.ordinal();
            // PyIceberg imports a narrow decimal only as an integer.
            python.write(
                    model.data(columns),
                    form,
                    root.resolve("catalog/peer/" + name),
                    Map.of("store_decimal_as_integer", true));
            readAndChange(name, columns);
        }

        assertThat(check.faults()).withFailMessage(this::report).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void filesAndTablesOfSparkGiveTheValuesWritten(int seed) throws IOException {
        seed(seed);
        List<ScanColumn> columns = ScanColumn.writtenBy(Writer.SPARK);
        List<ScanColumn> temporal = columns.stream()
                .filter(column -> column.sqlType().matches("DATE|TIMESTAMP.*"))
                .toList();
        python.write(model.data(columns), Form.PARQUET, staged("source"), Map.of());
        Spark spark = Spark.shared();
        String peer = spark.addCatalog(catalog.spark()) + ".peer.";

        inSpark(Map.of(), "CREATE TABLE " + peer + "appended USING iceberg AS " + source(columns));
        readAndChange("appended", columns);
        writeInSpark(peer, "int96", "PARQUET", Map.of(), columns);
        writeInSpark(peer, "millis", "PARQUET", Map.of("parquet.outputTimestampType", "TIMESTAMP_MILLIS"), temporal);
        writeInSpark(peer, "hybrid", "PARQUET", HYBRID, temporal);
        // Iceberg's readers refuse Spark's timestamps: in Avro those without a zone, and in ORC all.
        List<ScanColumn> tried = THOROUGH ? columns : temporal;
        writeInSpark(peer, "avro", "AVRO", HYBRID, without(tried, "TIMESTAMP_NTZ"));
        writeInSpark(peer, "orc", "ORC", Map.of(), without(tried, "TIMESTAMP"));

        assertThat(check.faults()).withFailMessage(this::report).isEmpty();
    }

    private static List<ScanColumn> without(List<ScanColumn> columns, String type) {
        return columns.stream()
                .filter(column -> !column.sqlType().startsWith(type))
                .toList();
    }

    private String source(List<ScanColumn> columns) {
        String names = list(columns, ScanColumn::name);
        return "SELECT id, " + names + ", struct(" + names + ") AS box FROM parquet.`" + staged("source") + "`";
    }

    /** Has Spark write files and import them, and reads some columns both ways. */
    private void writeInSpark(
            String peer, String name, String format, Map<String, String> settings, List<ScanColumn> columns)
            throws IOException {
        Path imported = root.resolve(name);
        inSpark(
                settings,
                "INSERT OVERWRITE DIRECTORY '" + staged(name) + "' USING " + format + " OPTIONS (" + SPARK_OPTIONS
                        + ") " + source(columns));
        readExternal(name, format, columns);
        Files.move(staged(name), imported);
        inSpark(Map.of(), "CREATE TABLE " + peer + name + " USING iceberg AS " + source(columns) + " LIMIT 0");
        inSpark(
                Map.of(),
                "CALL " + peer.replace(".peer.", ".system") + ".add_files('peer." + name + "', '`"
                        + format.toLowerCase(Locale.ROOT) + "`.`" + imported + "`')");
        readAndChange(name, columns);
    }

    /** Spark is shared, so its settings are put back. */
    private static void inSpark(Map<String, String> settings, String sql) throws IOException {
        Spark spark = Spark.shared();
        try {
            // Spark then reads each file as a part of its own, and so writes as many.
            spark.sql("SET spark.sql.files.minPartitionNum = " + 2 * ScanModel.ROWS);
            settings.forEach((key, value) -> spark.sql("SET spark.sql." + key + " = " + value));
            spark.sql(sql);
        } finally {
            spark.sql("RESET spark.sql.files.minPartitionNum");
            settings.keySet().forEach(key -> spark.sql("RESET spark.sql." + key));
        }
    }

    private void readExternal(String name, String format, List<ScanColumn> columns) {
        session.execute("CREATE EXTERNAL TABLE " + name + " ("
                + list(
                        columns,
                        column -> column.name() + " " + column.sqlType() + " AS (" + member("VALUE", column) + ")")
                + ", id INT AS (VALUE:id::INT), box VARIANT AS (VALUE:box)) LOCATION = @files/" + name
                + "/ PATTERN = '.*[.](parquet|avro|orc)' FILE_FORMAT = " + format(format));
        check.read(name, columns);
    }

    private void readAndChange(String name, List<ScanColumn> columns) {
        check.read("outside.peer." + name, columns);
        check.change("outside.peer." + name, columns);
    }

    private static String format(String type) {
        return "(TYPE = " + type + (type.equals("PARQUET") ? " BINARY_AS_TEXT = FALSE)" : ")");
    }

    private static String member(String record, ScanColumn column) {
        return record + ":" + column.name() + "::" + column.sqlType();
    }

    private static String list(List<ScanColumn> columns, Function<ScanColumn, String> item) {
        return columns.stream().map(item).collect(Collectors.joining(", "));
    }

    private String report() {
        return String.join("\n", check.faults());
    }
}
