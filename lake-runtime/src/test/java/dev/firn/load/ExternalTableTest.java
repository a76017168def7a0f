package dev.firn.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.api.Row;
import dev.firn.engine.spi.scan.VersionedSource;
import dev.firn.external.ExternalTable;
import dev.firn.external.FileRegistration;
import dev.firn.external.RegisteredFile;
import dev.firn.runtime.internal.lake.Instruments;
import dev.firn.runtime.internal.lake.OpenLakehouse;
import dev.firn.runtime.internal.settings.Settings;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.resolve.Resolver;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.StatementHandler.Effect;
import dev.firn.statement.spi.StatementRunner;
import dev.firn.volume.spi.file.FileOperation;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the scripts cannot show: the typed API, Parquet files, file operations and races. */
class ExternalTableTest {
    private static final Instant NOW = Instant.parse("2026-03-04T05:06:07Z");

    private final List<FileOperation> operations = new CopyOnWriteArrayList<>();
    private final AtomicReference<Runnable> atNextListing = new AtomicReference<>(() -> {});
    private Path landing;
    private Lakehouse lake;
    private Session session;

    @BeforeEach
    void open(@TempDir Path folder) throws IOException {
        landing = Files.createDirectory(folder.resolve("landing"));
        Instruments instruments = Instruments.of(Clock.fixed(NOW, ZoneOffset.UTC))
                .withFiles(operation -> {
                    operations.add(operation);
                    if (operation.kind() == FileOperation.Kind.LIST) {
                        atNextListing.getAndSet(() -> {}).run();
                    }
                });
        lake = OpenLakehouse.open(folder.resolve("lake").toString(), Settings.of(Map.of(), Map.of()), instruments);
        session = lake.session();
        session.execute("CREATE STAGE s URL = 'file://" + landing + "'");
    }

    @AfterEach
    void close() {
        lake.close();
    }

    @Test
    void theTypedApiRegistersFilesAndARefreshThatFindsNothingWritesNothing() throws IOException {
        ExternalTable table = jsonTable();
        write("1/a.json", "{}");
        assertThat(table.refresh())
                .extracting(FileRegistration::status)
                .containsExactly(FileRegistration.Status.REGISTERED_NEW);
        RegisteredFile file = table.files().get(0);
        assertThat(List.of(file.name(), file.size(), file.registeredOn())).containsExactly("1/a.json", 2L, NOW);

        operations.clear();
        assertThat(table.refresh()).isEmpty();
        assertThat(operations).noneMatch(operation -> operation.kind() == FileOperation.Kind.WRITE);
        assertThat(stagedReads()).isEmpty();

        table.removeFiles(List.of("1/a.json"));
        assertThat(table.files()).isEmpty();
        assertThatThrownBy(() -> session.externalTable("nope")).hasMessageContaining("NOPE does not exist");
    }

    @Test
    void aFilterOnThePartitionOpensOnlyItsFiles() throws IOException {
        for (int part = 1; part <= 3; part++) {
            write(part + "/a.json", "{\"n\": " + part + "}");
        }
        jsonTable();
        assertThat(rows("SELECT VALUE FROM t WHERE part * part = 4")).containsExactly("{\"n\":2}");
        assertThat(stagedReads()).containsExactly("2/a.json");
    }

    @Test
    void newFilesAreTheChangesUntilAnOldOneIsOverwrittenOrRemoved() throws IOException {
        write("1/a.json", "1");
        ExternalTable table = jsonTable();
        long first = version();
        write("2/b.json", "2");
        table.refresh();
        assertThat(addedSince(first)).contains(List.of("2"));
        assertThat(stagedReads()).containsExactly("2/b.json");

        table.removeFiles(List.of("1/a.json"));
        assertThat(addedSince(first)).isEmpty();
        table.refresh();
        assertThat(addedSince(first)).contains(List.of("2"));

        write("1/a.json", "11");
        table.refresh();
        assertThat(addedSince(first)).isEmpty();
    }

    @Test
    void twoRefreshesAtOnceRegisterAFileOnce() throws IOException {
        ExternalTable table = jsonTable();
        write("1/a.json", "{}");
        try (Session other = lake.session()) {
            atNextListing.set(
                    () -> assertThat(other.externalTable("t").refresh()).hasSize(1));
            assertThat(table.refresh()).isEmpty();
        }
        assertThat(table.files()).hasSize(1);
    }

    @Test
    void aParquetRecordKeepsTheValuesOfEveryType() throws SQLException {
        parquet("a.parquet", """
                SELECT true AS "Flag", 7::TINYINT AS tiny, 18446744073709551615::UBIGINT AS huge, 0.5::FLOAT AS half,
                  12345678901234567890123.45 AS exact, 'é"' AS text, encode('é') AS bytes, NULL::INT AS absent,
                  DATE '2026-03-01' AS day, TIME '01:02:03' AS clock, TIMESTAMP '2026-03-01 01:02:03.456789' AS wall,
                  TIMESTAMPTZ '2026-03-01 01:02:03+00' AS instant, '{"b": 1, "a": 2}'::JSON AS doc,
                  UUID '80000000-0000-0000-0000-000000000001' AS id,
                  {'z': [1, NULL], 'a': {'n': 1.50}} AS nested, MAP {'k': 1} AS lookup""");
        assertThat(rows("""
                        SELECT $1:Flag, $1:tiny, $1:huge, $1:half::FLOAT, $1:exact, $1:text, $1:bytes, $1:absent
                        FROM @s (FILE_FORMAT => (TYPE = PARQUET))"""))
                .containsExactly("true|7|18446744073709551615|0.5|12345678901234567890123.45|\"é\\\"\"|\"é\"|NULL");
        assertThat(rows("""
                        SELECT $1:day::DATE, $1:clock::TIME, $1:wall::TIMESTAMP_NTZ, $1:instant::TIMESTAMP_LTZ, $1:id::STRING
                        FROM @s (FILE_FORMAT => (TYPE = PARQUET))"""))
                .containsExactly("2026-03-01|01:02:03|2026-03-01 01:02:03.456789|2026-03-01 01:02:03.000 Z"
                        + "|80000000-0000-0000-0000-000000000001");
        assertThat(rows("""
                        SELECT $1:doc, $1:nested, $1:lookup, $1:absent, $1:bytes
                        FROM @s (FILE_FORMAT => (TYPE = PARQUET USE_VECTORIZED_SCANNER = TRUE))"""))
                .containsExactly("{\"a\":2,\"b\":1}|{\"a\":{\"n\":1.5},\"z\":[1,null]}|{\"k\":1}|null|\"C3A9\"");
    }

    @Test
    void aColumnOverOneParquetMemberGivesWhatTheWholeRecordDoes() throws SQLException {
        parquet("a.parquet", """
                SELECT 2.5 AS n, 'x' AS kind, 'many' AS v, {'b': [7]} AS doc, DATE '2026-03-01' AS d, 1.5::DOUBLE AS f
                UNION ALL SELECT NULL, 'n', '12', NULL, NULL, NULL""");
        List<String> formulas = List.of(
                "VALUE:n::INT",
                "VALUE:n::VARCHAR",
                "VALUE:f::NUMBER(3,0)",
                "VALUE:d::DATE",
                "VALUE:d::TIMESTAMP_NTZ",
                "VALUE:doc.b[0]::INT",
                "VALUE:N::INT",
                "IFF(VALUE:kind = 'n', VALUE:v::INT, -1)");
        for (String formula : formulas) {
            String type = formula.startsWith("IFF") ? "INT" : formula.substring(formula.indexOf("::") + 2);
            session.execute("CREATE OR REPLACE EXTERNAL TABLE t (c " + type + " AS (" + formula
                    + ")) LOCATION = @s FILE_FORMAT = (TYPE = PARQUET)");
            assertThat(rows("SELECT c FROM t")).as(formula).hasSize(2).isEqualTo(rows("SELECT " + formula + " FROM t"));
        }
    }

    @Test
    void aColumnReadsItsOwnFieldAloneAndOnlyWhereStatisticsAllow() throws SQLException, IOException {
        String columns =
                "SELECT (n)::INT AS i, (n + 0.5)::DECIMAL(9,2) AS d, 'k' || n AS s, DATE '2026-01-01' + n::INT AS day FROM range(%d, %d) r(n)";
        parquet("low.parquet", columns.formatted(10, 20));
        parquet("high.parquet", columns.formatted(50, 60));
        Path low = landing.resolve("low.parquet");
        byte[] bytes = Files.readAllBytes(low);
        int footer = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(bytes.length - 8);
        Arrays.fill(bytes, 4, bytes.length - 8 - footer, (byte) -1);
        Files.write(low, bytes);
        session.execute("""
        CREATE EXTERNAL TABLE t (a INT AS (VALUE:i::INT), b NUMBER AS (VALUE:i::NUMBER), c NUMBER(4,1) AS (VALUE:d::NUMBER(4,1)),
          rounded INT AS (VALUE:d::INT), s VARCHAR(5) AS (VALUE:s::VARCHAR(5)), day DATE AS (VALUE:day::DATE))
        LOCATION = @s FILE_FORMAT = (TYPE = PARQUET)""");

        assertThat(List.of(
                        "a = 59",
                        "b > 58",
                        "58.5 < a",
                        "b IN (59, 70)",
                        "c = 59.5",
                        "c BETWEEN 59.25 AND 1000000000",
                        "rounded = 60",
                        "s >= 'k59'",
                        "day = '2026-03-01'"))
                .allSatisfy(filter -> assertThatCode(
                                () -> assertThat(rows("SELECT a, METADATA$FILENAME FROM t WHERE " + filter))
                                        .containsExactly("59|high.parquet"))
                        .as(filter)
                        .doesNotThrowAnyException());
        assertThatThrownBy(() -> rows("SELECT a FROM t WHERE b < 59")).hasMessageContaining("cannot be read");
    }

    @Test
    void aParquetColumnThatWouldHideARowsOriginIsRefused() throws SQLException {
        parquet("a.parquet", "SELECT 7 AS File_Index");
        assertThatThrownBy(() -> rows("SELECT METADATA$FILENAME FROM @s (FILE_FORMAT => (TYPE = PARQUET))"))
                .hasMessageContaining("File_Index");
    }

    @Test
    void parquetFilesOfDifferentSchemasAreOneTable() throws SQLException {
        parquet("n=9/a[1].parquet", "SELECT 1 AS n");
        parquet("n=9/a1.parquet", "SELECT 1.5 AS n, 'x' AS more UNION ALL SELECT 2.5, 'y'");
        parquet("z.parquet", "SELECT 3 AS n");
        session.execute(
                "CREATE EXTERNAL TABLE t (n NUMBER(5,1) AS (VALUE:n::NUMBER(5,1))) LOCATION = @s FILE_FORMAT = (TYPE = PARQUET)");
        assertThat(rows("SELECT METADATA$FILENAME, METADATA$FILE_ROW_NUMBER, * FROM t ORDER BY n"))
                .containsExactly(
                        "n=9/a[1].parquet|1|{\"n\":1}|1.0",
                        "n=9/a1.parquet|1|{\"more\":\"x\",\"n\":1.5}|1.5",
                        "n=9/a1.parquet|2|{\"more\":\"y\",\"n\":2.5}|2.5",
                        "z.parquet|1|{\"n\":3}|3.0");
        assertThat(rows("SELECT COUNT(*) FROM t")).containsExactly("4");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE FILE FORMAT x TYPE = PARQUET COMPRESSION = LZO",
                "CREATE EXTERNAL TABLE x LOCATION = @s TABLE_FORMAT = DELTA FILE_FORMAT = (TYPE = JSON)",
            })
    void whatIsNotBuiltIsRefused(String sql) {
        assertThatThrownBy(() -> session.execute(sql))
                .isInstanceOfSatisfying(
                        FirnException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.UNSUPPORTED));
    }

    private ExternalTable jsonTable() {
        session.execute("""
                CREATE EXTERNAL TABLE t (part INT AS SPLIT_PART(METADATA$FILENAME, '/', 1)::INT)
                PARTITION BY (part) LOCATION = @s FILE_FORMAT = (TYPE = JSON)""");
        return session.externalTable("t");
    }

    private long version() {
        return ((StatementRunner) session)
                .run(Effect.READ, context -> source(context).version());
    }

    private Optional<List<String>> addedSince(long version) {
        return ((StatementRunner) session)
                .run(
                        Effect.READ,
                        context -> source(context)
                                .changesSince(version, context.workspace())
                                .map(
                                        changes -> context
                                                .workspace()
                                                .query(Plan.Scan.of(
                                                        changes.added().orElseThrow()))
                                                .toList()
                                                .stream()
                                                .map(row -> row.text("VALUE"))
                                                .toList()));
    }

    private static VersionedSource source(StatementContext context) {
        Resolver.Resolved table =
                context.resolver().table(new ObjectName(Name.of("T"), Position.NONE), Optional.empty());
        return (VersionedSource) ((Resolver.Table) table).relation();
    }

    private List<String> rows(String sql) {
        return session.query(sql).toList().stream().map(Row::toString).toList();
    }

    private List<String> stagedReads() {
        String root = "file://" + landing + "/";
        return operations.stream()
                .filter(operation -> operation.kind() == FileOperation.Kind.READ
                        && operation.location().startsWith(root))
                .map(operation -> operation.location().substring(root.length()))
                .toList();
    }

    private void write(String path, String text) throws IOException {
        Files.createDirectories(landing.resolve(path).getParent());
        Files.writeString(landing.resolve(path), text);
    }

    private void parquet(String path, String query) throws SQLException {
        landing.resolve(path).toFile().getParentFile().mkdirs();
        try (Connection writer = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = writer.createStatement()) {
            statement.execute("SET autoinstall_known_extensions = false");
            statement.execute("COPY (" + query + ") TO '" + landing.resolve(path) + "' (FORMAT parquet)");
        }
    }
}
