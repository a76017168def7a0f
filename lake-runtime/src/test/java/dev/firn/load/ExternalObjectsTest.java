package dev.firn.load;

import static dev.firn.testing.Lakes.rows;
import static dev.firn.testing.Lakes.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.FirnException;
import dev.firn.api.SqlType;
import dev.firn.external.ExternalTable;
import dev.firn.external.ExternalTableSpec;
import dev.firn.external.ExternalTableSpec.PartitionType;
import dev.firn.external.ExternalTables;
import dev.firn.external.FileFormatSpec;
import dev.firn.external.LoadOptions;
import dev.firn.external.LoadedFile;
import dev.firn.external.OnError;
import dev.firn.external.Pipe;
import dev.firn.external.PipeSpec;
import dev.firn.external.PipeStatus;
import dev.firn.external.StageSpec;
import dev.firn.runtime.internal.lake.Instruments;
import dev.firn.runtime.spi.dryrun.DryRun;
import dev.firn.testing.Lakes;
import dev.firn.testing.SteppedClock;
import dev.firn.volume.StorageSpec;
import dev.firn.volume.spi.file.FileOperation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Stages, file formats, external tables, pipes and loads, through the typed API. */
class ExternalObjectsTest {
    private final List<FileOperation> operations = new CopyOnWriteArrayList<>();
    private final SteppedClock clock = new SteppedClock();
    private Path folder;
    private Path landing;
    private Lakehouse lake;
    private Session session;

    record Place(String city, int zip) {}

    record Click(String url, int hour, Instant placedAt, List<String> tags, Place place) {}

    @BeforeEach
    void open(@TempDir Path temporary) throws IOException {
        folder = temporary;
        landing = Files.createDirectory(folder.resolve("it's here"));
        lake = Lakes.instrumented(
                folder.resolve("lake"), unused -> Instruments.of(clock).withFiles(operations::add));
        session = lake.session();
    }

    @AfterEach
    void close() {
        lake.close();
    }

    private ExternalTableSpec table(String name, FileFormatSpec format) {
        return ExternalTableSpec.named(name).at(StorageSpec.at(landing)).format(format);
    }

    @Test
    void aTableAtAUrlReadsItsFilesAsRecordsAndOpensOnlyThePartitionsThatAreAskedFor() throws IOException {
        write(landing.resolve("dt=2026-03-01/hour=7/a.json"), """
                {"url": "/a", "placedAt": "2026-03-01T07:00:00Z", "tags": ["x"], "place": {"city": "Oslo", "zip": 1}}""");
        write(landing.resolve("dt=2026-03-01/hour=8/b.json"), "{}");
        ExternalTableSpec spec = table("clicks", FileFormatSpec.json())
                .partitionsFromPath("dt={day:DATE}/hour={hour:INT}")
                .columnsOf(Click.class);
        ExternalTable clicks = session.externalTables().create(spec);
        operations.clear();

        assertThat(session.query("SELECT * FROM clicks WHERE hour = 7")
                        .as(Click.class)
                        .toList())
                .containsExactly(
                        new Click("/a", 7, Instant.parse("2026-03-01T07:00:00Z"), List.of("x"), new Place("Oslo", 1)));
        assertThat(operations).noneMatch(operation -> operation.location().endsWith("b.json"));

        ExternalTableSpec before = clicks.spec();
        operations.clear();
        session.externalTables().createOrAlter(spec);
        session.externalTables().createOrAlter(before);
        assertThat(operations).isEmpty();
        session.execute(session.externalTables().ddl("clicks"));
        assertThat(clicks.spec()).isEqualTo(before);
    }

    @Test
    void plainColumnsReadParquetAndLargeCsvFilesByNameOrPosition() {
        session.execute(Lakes.THOUSAND);
        session.stages().create(StageSpec.named("s").at(StorageSpec.at(landing)));
        String query = "(SELECT a.n AS \"itemNo\", 'text ' || b.n AS \"Label\" FROM k a, k b WHERE b.n < 5)";
        session.execute("COPY INTO @s/parquet/ FROM " + query + " FILE_FORMAT = (TYPE = PARQUET) HEADER = TRUE");
        session.execute("COPY INTO @s/csv/ FROM " + query + " FILE_FORMAT = (COMPRESSION = NONE) HEADER = TRUE");
        ExternalTableSpec named = ExternalTableSpec.named("t")
                .column("label", SqlType.VARCHAR)
                .column("item_no", SqlType.BIGINT)
                .column("absent", SqlType.DATE);
        ExternalTableSpec counted = named.columns(List.of(
                named.columns().get(1), named.columns().get(0), named.columns().get(2)));

        for (ExternalTableSpec spec : List.of(
                named.at("@s/parquet").format(FileFormatSpec.parquet()),
                named.at("@s/csv").format(FileFormatSpec.csv().parseHeader(true)),
                named.at("@s/csv").format(FileFormatSpec.csv().autoDetect(true)),
                counted.at("@s/csv").format(FileFormatSpec.csv().skipHeader(1)))) {
            session.externalTables().createOrReplace(spec);
            assertThat(rows(session, "SELECT SUM(item_no), MAX(label), COUNT(absent) FROM t WHERE item_no < 3"))
                    .as("%s", spec)
                    .isEqualTo(rows(session, "SELECT 15, 'text 4', 0"));
        }
    }

    @Test
    void aCsvFileThatDuckDbReadsItselfIsCastByExpressionsAndNamedInErrors() throws IOException {
        write(landing.resolve("a.csv"), "1,2026-01-01 10:00:00\n".repeat(2000) + "2,never\n");
        session.externalTables()
                .create(table("t", FileFormatSpec.csv())
                        .column("n", SqlType.BIGINT, "VALUE:c1::INT")
                        .column("seen", SqlType.TIMESTAMP_NTZ, "VALUE:c2::TIMESTAMP_NTZ"));

        assertThat(rows(session, "SELECT SUM(n) FROM t")).containsExactly("2002");
        assertThatThrownBy(() -> rows(session, "SELECT MAX(seen) FROM t"))
                .hasMessageContainingAll("'never'", "for column SEEN, in file a.csv");
    }

    @Test
    void besideHiveFoldersAPlainColumnIsAKeyIfThereIsOneAndOtherwiseAField() throws IOException {
        write(landing.resolve("month=03/a.json"), "{\"url\": \"/a\"}");
        ExternalTableSpec spec = table("t", FileFormatSpec.json())
                .partitionType(PartitionType.HIVE)
                .column("url", SqlType.VARCHAR)
                .column("month", SqlType.BIGINT);
        ExternalTableSpec stored = session.externalTables().create(spec).spec();
        assertThat(session.externalTables().createOrAlter(spec).spec()).isEqualTo(stored);
        session.execute(session.externalTables().ddl("t"));

        assertThat(rows(session, "SELECT url, month FROM t")).isEqualTo(rows(session, "SELECT '/a', 3"));
    }

    @Test
    void aDelimiterIsTakenAsItsVeryCharacters() throws IOException {
        for (String delimiter : List.of("\t", "\\t", "0x41", "¦", "Â¢", "'", "\u0001")) {
            write(landing.resolve("a.csv"), "1" + delimiter + "2\n");
            FileFormatSpec stored = session.fileFormats()
                    .createOrAlter(
                            FileFormatSpec.named("f").fieldDelimiter(delimiter).escapeUnenclosedField(""));
            session.execute(session.fileFormats().ddl("f"));
            session.externalTables()
                    .createOrReplace(table("t", stored)
                            .format("f")
                            .column("a", SqlType.BIGINT)
                            .column("b", SqlType.BIGINT));

            assertThat(session.fileFormats().get("f")).isEqualTo(stored);
            assertThat(rows(session, "SELECT a + b FROM t")).as(delimiter).containsExactly("3");
        }
    }

    @Test
    void aWrongSpecIsRefusedAndCreatesNothing() {
        ExternalTableSpec json = table("t", FileFormatSpec.json());
        Map.of(
                        ExternalTableSpec.named("t").format(FileFormatSpec.json()), "LOCATION is required",
                        ExternalTableSpec.named("t").at(StorageSpec.at(landing)), "FILE_FORMAT is required",
                        json.format(FileFormatSpec.json().skipHeader(1)), "SKIP_HEADER is not known",
                        json.format("nope"), "NOPE does not exist",
                        json.at("@nope/x"), "NOPE does not exist",
                        json.pattern("*"), "not a regular expression",
                        json.partitionBy("nope"), "NOPE is not a declared column",
                        json.column("n", SqlType.BIGINT, "1); DROP TABLE x; --"), "Syntax error",
                        json.pollInterval(Duration.ofMillis(1500)), "whole seconds",
                        json.partitionsFromPath("{day"), "unmatched")
                .forEach((spec, message) -> {
                    assertThatThrownBy(() -> session.externalTables().validate(spec))
                            .hasMessageContaining(message);
                    assertThatThrownBy(() -> session.externalTables().create(spec))
                            .isInstanceOf(FirnException.class)
                            .hasMessageContaining(message);
                });
        assertThatThrownBy(() -> session.fileFormats().create(FileFormatSpec.csv()))
                .hasMessageContaining("needs a name");
        assertThatThrownBy(() -> session.pipes().create(PipeSpec.named("p"))).hasMessageContaining("needs a COPY");
        assertThatThrownBy(() -> session.pipes().create(PipeSpec.named("p").copy("SELECT 1")))
                .hasMessageContaining("must be a COPY");
        assertThat(session.externalTables().list()).isEmpty();
    }

    @Test
    void aUrlTakesThePrivilegesOfAStageAndAReaderGetsNeitherItsKeysNorAClone() {
        StorageSpec bare = StorageSpec.at("s3://bucket/x/").endpoint("http://127.0.0.1:9");
        StorageSpec keyed = bare.credentials("id", "hunter2");
        ExternalTableSpec remote = table("remote", FileFormatSpec.json())
                .at(keyed)
                .refreshOnCreate(false)
                .autoRefresh(false);
        session.externalTables().create(remote.name("theirs"));
        session.executeScript("""
                CREATE ROLE r; CREATE USER u DEFAULT_ROLE = r; GRANT ROLE r TO USER u;
                GRANT USAGE, CREATE SCHEMA ON DATABASE main TO ROLE r;
                GRANT USAGE, CREATE EXTERNAL TABLE ON SCHEMA public TO ROLE r;
                GRANT SELECT ON EXTERNAL TABLE theirs TO ROLE r""");
        try (Session limited = lake.session("u")) {
            ExternalTables tables = limited.externalTables();
            assertThat(tables.get("theirs").spec().storage()).contains(bare);
            assertThatThrownBy(() -> tables.create(remote)).hasMessageContaining("lacks CREATE STAGE");
            session.execute("GRANT CREATE STAGE ON SCHEMA public TO ROLE r");
            assertThatThrownBy(() -> tables.create(table("t", FileFormatSpec.json())))
                    .hasMessageContaining("USE LOCAL FILES");
            assertThatThrownBy(() -> tables.create(remote.at(bare))).hasMessageContaining("USE PROCESS CREDENTIALS");
            assertThatThrownBy(() -> tables.createOrAlter(remote.name("theirs")))
                    .hasMessageContaining("OWNERSHIP");
            assertThat(tables.create(remote).spec().storage()).contains(keyed);

            limited.execute("CREATE SCHEMA twin CLONE public");
            assertThat(tables.list("main.twin"))
                    .extracting(table -> table.name().last())
                    .containsExactly("REMOTE");
        }
    }

    @Test
    void aPipeIsPausedRefreshedAndResumedAndKeepsItsHistoryWhenAltered() throws IOException {
        session.execute("CREATE TABLE \"the table\" (n INT)");
        session.stages().create(StageSpec.named("s").at(StorageSpec.at(landing)));
        PipeSpec spec = PipeSpec.named("p")
                .autoIngest(true)
                .copyInto(
                        "\"the table\"",
                        "@s/it's/",
                        LoadOptions.defaults()
                                .format(FileFormatSpec.csv().skipHeader(1))
                                .onError(OnError.CONTINUE));
        Pipe pipe = session.pipes().create(spec);
        write(landing.resolve("it's/a.csv"), "n\n1\nx\n");
        assertThat(pipe.refresh()).extracting(LoadedFile::rowsLoaded).containsExactly(1L);

        pipe.pause();
        session.pipes().createOrAlter(spec.pollInterval(Duration.ofMinutes(5)));
        write(landing.resolve("it's/b.csv"), "n\n2\n");
        assertThat(pipe.refresh()).isEmpty();
        assertThat(pipe.status().state()).isEqualTo(PipeStatus.State.PAUSED);
        pipe.resume();

        assertThat(rows(session, "SELECT n FROM \"the table\" ORDER BY n")).containsExactly("1", "2");
        assertThat(pipe.spec())
                .isEqualTo(spec.pollInterval(Duration.ofMinutes(5)).name("main.public.p"));
        session.execute("DROP TABLE \"the table\"");
        assertThat(pipe.status().state()).isEqualTo(PipeStatus.State.STALLED_COMPILATION_ERROR);
    }

    @Test
    void theLoaderTakesTypedOptions() throws IOException {
        session.execute("CREATE TABLE t (due DATE, origin TEXT)");
        write(landing.resolve("a.csv"), "due\n01/02/2026\n99/99/2026\n");
        write(landing.resolve("b.txt"), "due\n03/04/2026\n");
        LoadOptions options = LoadOptions.defaults()
                .format(FileFormatSpec.csv().dateFormat("DD/MM/YYYY"))
                .pattern(".*[.]csv")
                .matchByColumnName(LoadOptions.Match.CASE_INSENSITIVE)
                .includeMetadata("origin", "METADATA$FILENAME")
                .onError(OnError.CONTINUE);

        assertThat(session.load("t", List.of(landing), options))
                .extracting(LoadedFile::rowsRejected)
                .containsExactly(1L);
        assertThat(rows(session, "SELECT * FROM t")).isEqualTo(rows(session, "SELECT '2026-02-01'::DATE, 'a.csv'"));
    }

    @Test
    void theScriptOfADatabaseRunsInAnotherAndNamesItsOwnStageAndFormat() throws IOException {
        write(landing.resolve("a b/1.csv"), "1\n");
        session.executeScript("CREATE DATABASE one; CREATE SCHEMA \"z.files\"");
        session.fileFormats().create(FileFormatSpec.named("\"select\""));
        String stage = "\"it's/a \"\"stage\"\"\"";
        session.stages()
                .create(StageSpec.named(stage).at(StorageSpec.at(landing)).format("\"select\""));
        session.externalTables()
                .create(ExternalTableSpec.named("public.t")
                        .atStage(stage, "a b")
                        .format("\"select\"")
                        .column("\"from\"", SqlType.BIGINT)
                        .partitionsFromPath("{n:INT}.csv"));
        String script = session.databases().ddl("one").replaceFirst("DATABASE ONE", "DATABASE TWO");

        session.executeScript(script);
        session.execute("DROP DATABASE one");

        assertThat(session.databases().ddl("two")).isEqualTo(script);
        assertThat(rows(session, "SELECT \"from\" + n FROM two.public.t")).containsExactly("2");
    }

    @Test
    void aCloneAndItsOriginalSurviveEachOthersDropAndUpkeep() throws IOException {
        write(landing.resolve("a.csv"), "1\n");
        session.execute("CREATE SCHEMA one");
        session.externalTables().create(table("t", FileFormatSpec.csv()).column("n", SqlType.BIGINT));
        clock.advance(Duration.ofMinutes(10));
        write(landing.resolve("b.csv"), "2\n");
        session.externalTable("t").refresh();
        session.executeScript("""
                CREATE SCHEMA past CLONE one AT (OFFSET => -60); CREATE SCHEMA two CLONE one; CREATE SCHEMA three CLONE one;
                DROP SCHEMA three""");
        upkeep();
        assertThat(rows(session, "SELECT SUM(n) FROM one.t")).containsExactly("3");
        session.execute("DROP SCHEMA one");
        upkeep();

        try (Lakehouse reopened = Lakehouse.open(folder.resolve("lake").toString());
                Session fresh = reopened.session()) {
            assertThat(rows(fresh, "SELECT SUM(n) FROM two.t")).containsExactly("3");
            assertThat(rows(fresh, "SELECT SUM(n) FROM past.t")).containsExactly("1");
        }
    }

    private void upkeep() {
        for (int run = 0; run < 3; run++) {
            clock.advance(Duration.ofDays(10));
            session.execute("ALTER ACCOUNT MAINTAIN");
        }
    }

    @Test
    void aDryRunChecksEveryStatementAndTouchesNoFile() throws IOException {
        write(folder.resolve("out.csv"), "1");
        String script = """
                CREATE STAGE s URL = 's3://bucket/' ENDPOINT = 'http://127.0.0.1:9' DIRECTORY = (ENABLE = TRUE)
                  CREDENTIALS = (AWS_KEY_ID = 'id' AWS_SECRET_KEY = 'key');
                CREATE OR REPLACE STAGE inside; CREATE FILE FORMAT f; CREATE TABLE t (n INT);
                CREATE EXTERNAL TABLE x (n INT) LOCATION = @s FILE_FORMAT = f PARTITION_TEMPLATE = '{day:DATE}';
                CREATE EXTERNAL TABLE z (k INT AS (PARSE_JSON(METADATA$EXTERNAL_TABLE_PARTITION):K::INT)) PARTITION BY (k)
                  LOCATION = @s FILE_FORMAT = f PARTITION_TYPE = USER_SPECIFIED;
                CREATE PIPE p AUTO_INGEST = TRUE AS COPY INTO t FROM @s;
                CREATE OR ALTER EXTERNAL TABLE x (n INT) LOCATION = @s FILE_FORMAT = f PARTITION_TEMPLATE = '{day:DATE}' PATTERN = '.*';
                ALTER EXTERNAL TABLE x REFRESH; ALTER EXTERNAL TABLE x ADD FILES ('a'); ALTER EXTERNAL TABLE x REMOVE FILES ('a');
                ALTER EXTERNAL TABLE z ADD PARTITION (k = '1') LOCATION 'a/'; ALTER EXTERNAL TABLE z DROP PARTITION LOCATION 'a/';
                ALTER PIPE p REFRESH; ALTER PIPE p SET PIPE_EXECUTION_PAUSED = TRUE; ALTER PIPE p REFRESH;
                ALTER PIPE p SET PIPE_EXECUTION_PAUSED = FALSE;
                COPY INTO t FROM @s PURGE = TRUE; COPY INTO t FROM @s VALIDATION_MODE = RETURN_ERRORS;
                COPY INTO @s/out/ FROM (SELECT n FROM x);
                LIST @s; REMOVE @s; PUT 'file://%1$s.csv' @inside; GET @inside 'file://%1$s';
                SELECT * FROM DIRECTORY(@s); SELECT $1 FROM @s; INSERT INTO t SELECT n FROM x WHERE day > '2026-01-01';
                SELECT * FROM TABLE(EXTERNAL_TABLE_ERRORS(TABLE_NAME => 'x')), TABLE(EXTERNAL_TABLE_FILES(TABLE_NAME => 'x'));
                CREATE SCHEMA twin CLONE public; SELECT n FROM x; DROP STAGE inside;
                """.formatted(folder.resolve("out"));
        try (DryRun dry = new DryRun(folder.resolve("lake").toString())) {
            dry.check(script);
            Map.of(
                            "COPY INTO t FROM @s NOPE = 1",
                            "NOPE",
                            "COPY INTO @s FROM (SELECT nope FROM x)",
                            "NOPE",
                            "ALTER EXTERNAL TABLE x REFRESH '../'",
                            "not a plain relative path",
                            "ALTER PIPE p REFRESH PREFIX = '../'",
                            "not a plain relative path",
                            "ALTER EXTERNAL TABLE z REFRESH",
                            "user-specified",
                            "ALTER EXTERNAL TABLE z ADD PARTITION (k = 'x') LOCATION 'a/'",
                            "Failed to cast",
                            "LIST @s PATTERN = '*'",
                            "regular expression",
                            "PUT file:///absent/a.csv @~",
                            "does not exist",
                            "PUT file:///a.csv @s",
                            "needs an internal stage")
                    .forEach((sql, message) ->
                            assertThatThrownBy(() -> dry.check(sql)).hasMessageContaining(message));
        }

        assertThat(session.stages().list()).isEmpty();
        assertThat(folder.resolve("out")).doesNotExist();
    }
}
