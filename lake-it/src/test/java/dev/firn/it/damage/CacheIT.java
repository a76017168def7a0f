package dev.firn.it.damage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.Row;
import dev.firn.api.Rows;
import dev.firn.it.peer.Minio;
import dev.firn.runtime.internal.lake.Instruments;
import dev.firn.runtime.internal.lake.OpenLakehouse;
import dev.firn.runtime.internal.settings.Settings;
import dev.firn.volume.spi.file.FileInterceptor;
import dev.firn.volume.spi.file.FileOperation;
import dev.firn.volume.spi.file.Folders;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.aws.s3.S3FileIO;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The cache and the scratch folder are cleared or damaged under an open lakehouse, whose answers stay right. */
class CacheIT {
    private final String bucket = "s3://" + Minio.newBucket() + "/";
    private final AtomicInteger operationsBeforeHarm = new AtomicInteger(-1);
    private volatile Harm harm = () -> {};
    private Lakehouse lake;
    private Session session;

    @TempDir
    Path folder;

    private interface Harm {
        void strike() throws IOException;
    }

    @BeforeEach
    void open() {
        FileInterceptor harming = new FileInterceptor() {
            @Override
            public void before(FileOperation operation) {}

            @Override
            public void after(FileOperation operation) throws IOException {
                if (operationsBeforeHarm.getAndDecrement() == 0) {
                    harm.strike();
                }
            }
        };
        Map<String, String> settings = Map.of(
                "default_volume",
                bucket + "tables/",
                "s3_endpoint",
                Minio.endpoint().toString(),
                "engine_threads",
                "1",
                "engine_memory",
                "64MB");
        lake = OpenLakehouse.open(
                folder.toString(),
                Settings.of(settings, System.getenv()),
                Instruments.of(Clock.systemUTC()).withFiles(harming));
        session = lake.session();
        session.execute("CREATE STAGE s URL = '" + bucket + "in/'");
    }

    @AfterEach
    void close() {
        lake.close();
    }

    private static String numbers(int count) {
        return "SELECT SEQ8() AS n FROM TABLE(GENERATOR(ROWCOUNT => " + count + "))";
    }

    private String answer(String query) {
        return session.query(query).toList().toString();
    }

    private void clear() {
        Folders.discard(folder.resolve("cache"));
        Folders.discard(folder.resolve("scratch"));
    }

    private List<Path> cached() throws IOException {
        try (Stream<Path> files = Files.list(folder.resolve("cache/files"))) {
            return files.filter(file -> file.toString().endsWith(".cached")).toList();
        }
    }

    /** Harms the cache after each of a statement's operations on files in turn. */
    private void sweep(Harm action, String before, String statement, String query, String expected) {
        harm = action;
        int operation = 0;
        do {
            session.execute(before);
            operationsBeforeHarm.set(operation++);
            session.execute(statement);
            operation = operationsBeforeHarm.getAndSet(-1) < 0 ? operation : 0;
            assertThat(answer(query)).isEqualTo(expected);
        } while (operation > 0);
    }

    @Test
    void aStatementSurvivesTheClearingOfBothFoldersAtAnyPoint() {
        session.executeScript("CREATE TABLE source AS " + numbers(10) + "; DELETE FROM source WHERE n = 9");

        sweep(
                this::clear,
                "CREATE OR REPLACE TABLE t (n INT)",
                "INSERT INTO t SELECT n FROM source",
                "SELECT SUM(n) FROM t",
                "[36]");
    }

    @Test
    void aLoadTakesAllOfAFileWhoseCopyIsCutWhileInUse() {
        session.execute(
                "COPY INTO @s/a.csv FROM (" + numbers(10) + ") SINGLE = TRUE FILE_FORMAT = (COMPRESSION = NONE)");

        sweep(
                () -> {
                    for (Path file : cached()) {
                        if (Files.size(file) == 20) {
                            Files.writeString(file, "0\n1\n");
                        }
                    }
                },
                "CREATE OR REPLACE TABLE t (n INT)",
                "COPY INTO t FROM @s ON_ERROR = CONTINUE",
                "SELECT SUM(n) FROM t",
                "[45]");
    }

    @Test
    void rowsGoOnComingWhenTheCacheIsClearedAfterTheFirst() {
        session.execute("CREATE TABLE t (n INT)");
        for (int file = 0; file < 4; file++) {
            session.execute("INSERT INTO t " + numbers(250_000));
        }

        long count = 0;
        try (Rows rows = session.query("SELECT n, n + 1, n + 2, n + 3, n + 4, n + 5, n + 6, n + 7 FROM t")) {
            for (Iterator<Row> each = rows.iterator(); each.hasNext(); each.next()) {
                if (count++ == 0) {
                    clear();
                }
            }
        }
        assertThat(count).isEqualTo(1_000_000);
    }

    @Test
    void theEngineSpillsAgainAfterTheScratchFolderWasCleared() {
        String spilling = "SELECT COUNT(DISTINCT MD5(n)) FROM (" + numbers(1_500_000) + ")";
        assertThat(answer(spilling)).isEqualTo("[1500000]");
        try (Stream<Path> folders = Files.walk(folder.resolve("scratch"))) {
            assertThat(folders).anyMatch(path -> path.endsWith("spill"));
        } catch (IOException e) {
            throw new AssertionError(e);
        }
        clear();

        assertThat(answer(spilling)).isEqualTo("[1500000]");
    }

    @Test
    void rowsThatAreLookedUpInASparseCopyAreRightWheneverItIsCleared() {
        session.executeScript("CREATE TABLE big AS SELECT n, HASH(n) AS a, HASH(n, 1) AS b FROM (" + numbers(300_000)
                + "); DELETE FROM big WHERE n = 8; CREATE TABLE t (n INT)");
        clear();
        String keys = " n IN (7, 8, 150000, 299999)";
        assertThat(answer("SELECT SUM(n) FROM big WHERE" + keys)).isEqualTo("[450006]");
        assertThat(answer("SELECT SUM(n) FROM big WHERE a = HASH(n) AND" + keys))
                .isEqualTo("[450006]");
        sweep(
                this::clear,
                "TRUNCATE TABLE t",
                "INSERT INTO t SELECT n FROM big WHERE b = HASH(n, 1) AND" + keys,
                "SELECT SUM(n) FROM t",
                "[450006]");
    }

    @Test
    void aHoleInASparseCopyIsFilledAgain() throws IOException {
        session.execute("CREATE TABLE t AS SELECT HASH(n) AS a, HASH(n, 1) AS b FROM (" + numbers(300_000) + ")");
        String query = "SELECT SUM(a), COUNT(DISTINCT a) FROM t";
        String right = answer(query);
        clear();
        assertThat(answer(query)).isEqualTo(right);

        List<Path> sparse = cached().stream()
                .filter(file -> file.toFile().length() > 2 << 20)
                .toList();
        assertThat(sparse).hasSize(1);
        try (RandomAccessFile file = new RandomAccessFile(sparse.get(0).toFile(), "rw")) {
            file.seek(100_000);
            file.write(new byte[4096]);
        }

        assertThat(answer(query)).isEqualTo(right);
    }

    @ParameterizedTest
    @ValueSource(strings = {"1", "2"})
    void aNewFileWithTheNameAndLengthOfADeletedOneGivesItsOwnRows(String format) throws IOException {
        Map<String, String> properties = new HashMap<>(Minio.icebergProperties());
        properties.putAll(Map.of(
                "uri", "jdbc:sqlite:" + folder.resolve("other.db"),
                "warehouse", bucket + "other",
                "io-impl", S3FileIO.class.getName()));
        Schema schema = new Schema(Types.NestedField.optional(1, "N", Types.StringType.get()));
        String part = bucket + "in/part-0.parquet";
        session.executeScript("""
                CREATE EXTERNAL VOLUME v STORAGE_LOCATIONS = ((NAME = 'v' STORAGE_PROVIDER = 'S3' STORAGE_BASE_URL = '%s'));
                CREATE CATALOG INTEGRATION files CATALOG_SOURCE = OBJECT_STORE TABLE_FORMAT = ICEBERG ENABLED = TRUE
                """.formatted(bucket));
        try (JdbcCatalog catalog = new JdbcCatalog()) {
            catalog.initialize("other", properties);
            Table table = catalog.createTable(
                    TableIdentifier.of("db", "t"),
                    schema,
                    PartitionSpec.unpartitioned(),
                    Map.of(
                            "format-version",
                            format,
                            "schema.name-mapping.default",
                            NameMappingParser.toJson(MappingUtil.create(schema))));
            for (String value : List.of("old", "new")) {
                table.newDelete().deleteFile(part).commit();
                table.io().deleteFile(part);
                session.execute("COPY INTO @s/draft FROM (SELECT '" + value
                        + "' AS n) SINGLE = TRUE OVERWRITE = TRUE HEADER = TRUE FILE_FORMAT = (TYPE = PARQUET)");
                try (var in = table.io().newInputFile(bucket + "in/draft").newStream();
                        var out = table.io().newOutputFile(part).create()) {
                    in.transferTo(out);
                }
                table.newAppend()
                        .appendFile(DataFiles.builder(table.spec())
                                .withInputFile(table.io().newInputFile(part))
                                .withRecordCount(1)
                                .build())
                        .commit();
                String metadata =
                        ((HasTableOperations) table).operations().current().metadataFileLocation();
                session.execute("CREATE OR REPLACE ICEBERG TABLE t EXTERNAL_VOLUME = v CATALOG = files"
                        + " METADATA_FILE_PATH = '" + metadata.substring(bucket.length()) + "'");

                assertThat(answer("SELECT n FROM t")).isEqualTo("[" + value + "]");
            }
        }
    }
}
