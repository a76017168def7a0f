package dev.firn.upkeep;

import static dev.firn.testing.Lakes.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.testing.Lakes;
import dev.firn.testing.SteppedClock;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Who may delete in a volume that several lakehouses, or several copies of one, know. */
class OwnershipTest {
    private static final String CLAIM = "SELECT SYSTEM$CLAIM_FILES()";
    private static final String STAGED = "SELECT a.$1, b.$1, c.$1 FROM @own a, @%t b, @~ c";

    private final SteppedClock clock = new SteppedClock();
    private Path dir;
    private String volume = "volume";

    @BeforeEach
    void makeTheOriginal(@TempDir Path temporary) {
        dir = temporary;
        run("original", """
                CREATE TRANSIENT TABLE t DATA_RETENTION_TIME_IN_DAYS = 0 AS SELECT 1 n;
                CREATE STAGE own;
                CREATE STAGE landing URL = 'file://DIR/landing/';
                COPY INTO @landing/f FROM (SELECT 4) SINGLE = TRUE;
                COPY INTO @own/f FROM (SELECT 1) SINGLE = TRUE;
                COPY INTO @%t/f FROM (SELECT 2) SINGLE = TRUE;
                COPY INTO @~/f FROM (SELECT 3) SINGLE = TRUE""");
    }

    private Lakehouse open(String name) {
        return Lakehouse.builder()
                .clock(clock)
                .set("default_volume", dir.resolve(volume).toString())
                .open(dir.resolve(name).toString());
    }

    private void in(String name, Consumer<Session> work) {
        try (Lakehouse lake = open(name)) {
            work.accept(lake.session());
        }
    }

    private void run(String name, String script) {
        in(name, session -> session.executeScript(script.replace("DIR", dir.toString())));
    }

    private void check(String name, String query, String... expected) {
        in(name, session -> assertThat(rows(session, query)).containsExactlyInAnyOrder(expected));
    }

    private void weeksOfUpkeep(String name) {
        in(name, session -> {
            for (int run = 0; run < 4; run++) {
                clock.advance(Duration.ofDays(5));
                session.upkeep().run();
            }
            session.execute("CREATE OR REPLACE STAGE sweeping");
        });
    }

    /** Uses a copy while the original is out of its sight, as it would be on another machine. */
    private void inCopy(Runnable work) throws IOException {
        if (Files.notExists(dir.resolve("copy"))) {
            Files.copy(
                    metastore("original"),
                    Files.createDirectory(dir.resolve("copy")).resolve("metastore.db"));
        }
        Files.move(dir.resolve("original"), dir.resolve("away"));
        work.run();
        Files.move(dir.resolve("away"), dir.resolve("original"));
    }

    private Path metastore(String name) {
        return dir.resolve(name).resolve("metastore.db");
    }

    private List<Path> dataFiles() throws IOException {
        return Lakes.filesUnder(dir.resolve("volume")).stream()
                .filter(file -> file.toString().endsWith(".parquet"))
                .toList();
    }

    @Test
    void aCopyDeletesAndOverwritesNothingOfTheOriginal() throws IOException {
        inCopy(() -> {
            in("copy", session -> {
                for (String stage : List.of("@own", "@%t", "@~", "@landing")) {
                    assertThat(rows(session, "REMOVE " + stage).toString()).contains("is kept", "SYSTEM$CLAIM_FILES");
                    assertThat(rows(session, "COPY INTO t FROM " + stage + " PURGE = TRUE")
                                    .toString())
                            .contains("is kept");
                    assertThatThrownBy(() -> session.execute(
                                    "COPY INTO " + stage + "/f FROM (SELECT 9) SINGLE = TRUE OVERWRITE = TRUE"))
                            .hasMessageContaining("copied or restored");
                }
                assertThatThrownBy(() -> session.execute("PUT file://" + dir + "/landing/f @own OVERWRITE = TRUE"))
                        .hasMessageContaining("copied or restored");
                assertThat(rows(session, "DROP STAGE own").toString()).contains("is kept");
                assertThat(rows(session, "ALTER TABLE t REMOVE ORPHAN FILES").toString())
                        .contains("Every file is kept");
                session.execute("DROP TABLE t");
            });
            weeksOfUpkeep("copy");
        });
        check("original", "SELECT n, l.$1 FROM t, @landing l", "1|4");
        check("original", STAGED, "1|2|3");
    }

    @Test
    void theOriginalsUpkeepGoesOnBesideACopysCommits() throws IOException {
        inCopy(() -> run("copy", "INSERT INTO t VALUES (2); INSERT INTO t VALUES (3); INSERT INTO t VALUES (4)"));
        run("original", "INSERT OVERWRITE INTO t VALUES (5); INSERT OVERWRITE INTO t VALUES (6)");
        weeksOfUpkeep("original");
        assertThat(dataFiles()).hasSize(5);
        inCopy(() -> check("copy", "SELECT n FROM t", "1", "2", "3", "4"));

        run("original", CLAIM);
        weeksOfUpkeep("original");
        assertThat(dataFiles()).hasSize(1);
        check("original", "SELECT n FROM t", "6");
    }

    @Test
    void aCopyThatClaimsTheFilesTakesTheOriginalsPlace() throws IOException {
        inCopy(() -> {
            run("copy", CLAIM + "; INSERT OVERWRITE INTO t VALUES (2); REMOVE @~; REMOVE @landing; DROP STAGE own");
            weeksOfUpkeep("copy");
            check("copy", "SELECT n FROM t", "2");
        });
        assertThat(dataFiles()).hasSize(1);
        assertThat(Lakes.filesUnder(dir.resolve("volume/_firn_stages"))).hasSize(1);
        assertThat(dir.resolve("landing")).isEmptyDirectory();
    }

    @Test
    void aRenamedFolderStaysTheOwner() throws IOException {
        Files.move(dir.resolve("original"), dir.resolve("renamed"));
        run("renamed", "INSERT OVERWRITE INTO t VALUES (2)");
        weeksOfUpkeep("renamed");
        assertThat(dataFiles()).hasSize(1);
    }

    @Test
    void aCopyLeavesTheOriginalsCatalogAlone() throws IOException {
        run("original", """
                CREATE CATALOG INTEGRATION folder CATALOG_SOURCE = OBJECT_STORE TABLE_FORMAT = ICEBERG ENABLED = TRUE
                  EXTERNAL_VOLUME = 'snowflake_managed' BASE_LOCATION = 'wh';
                ALTER TABLE t SET CATALOG_SYNC = 'folder'""");
        List<Path> published = Lakes.filesUnder(dir.resolve("volume/wh"));
        inCopy(() -> run("copy", "INSERT INTO t VALUES (2); DROP TABLE t"));
        assertThat(Lakes.filesUnder(dir.resolve("volume/wh"))).isNotEmpty().isEqualTo(published);
    }

    @Test
    void aCopyDoesNotReadTheOriginalsQueue() throws IOException {
        run("original", """
                CREATE NOTIFICATION INTEGRATION events TYPE = QUEUE NOTIFICATION_PROVIDER = AWS_SQS
                  AWS_SQS_URL = 'http://127.0.0.1:1/123456789012/events'
                  CREDENTIALS = (AWS_KEY_ID = 'env:NO_KEY' AWS_SECRET_KEY = 'env:NO_SECRET')""");
        inCopy(() -> {
            try (Lakehouse copy = open("copy")) {
                assertThat(copy.runDue())
                        .flatMap(job -> job.failure().stream().toList())
                        .singleElement()
                        .asString()
                        .contains("EVENTS is left to the lakehouse that this one was copied");
            }
        });
    }

    /** The bytes go back into the same file, and nothing was noted, so only the table's folder shows what is amiss. */
    @ParameterizedTest
    @ValueSource(
            strings = {"SELECT 1", "DROP TABLE t", "TRUNCATE t; INSERT INTO t VALUES (7); INSERT INTO t VALUES (8)"})
    void anOlderBackupKeepsWhatItDoesNotKnow(String afterRestore) throws IOException {
        byte[] older = Files.readAllBytes(metastore("original"));
        run("original", """
                INSERT INTO t VALUES (2); INSERT INTO t VALUES (3); CREATE TABLE u AS SELECT 4 n;
                CREATE STAGE later; COPY INTO @later FROM (SELECT 5)""");
        byte[] newer = Files.readAllBytes(metastore("original"));

        Files.write(metastore("original"), older);
        Files.delete(dir.resolve("original/firn-site"));
        run("original", afterRestore);
        weeksOfUpkeep("original");

        Files.write(metastore("original"), newer);
        check("original", "SELECT n FROM t UNION ALL SELECT n FROM u", "1", "2", "3", "4");
        check("original", "SELECT $1 FROM @later", "5");
    }

    @ParameterizedTest
    @ValueSource(strings = {"volume", "original/tables"})
    void aBackupThatLacksOneCommitKeepsItsFiles(String place) throws IOException {
        volume = place;
        run("original", "CREATE TABLE u AS SELECT 1 n");
        byte[] older = Files.readAllBytes(metastore("original"));
        run("original", "INSERT INTO u VALUES (2)");
        byte[] newer = Files.readAllBytes(metastore("original"));

        Files.write(metastore("original"), older);
        run("original", "INSERT OVERWRITE INTO u VALUES (3)");
        weeksOfUpkeep("original");

        Files.write(metastore("original"), newer);
        check("original", "SELECT n FROM u", "1", "2");
    }

    @Test
    void lakehousesThatShareAVolumeKeepTheirStagesApart() {
        run("second", "COPY INTO @~/f FROM (SELECT 9) SINGLE = TRUE; REMOVE @~");
        weeksOfUpkeep("second");
        check("original", STAGED, "1|2|3");
    }

    @Test
    void stagesAndTheirPipesOutlastTheDefaultVolume() {
        run("original", "CREATE STAGE unused; CREATE PIPE p AS COPY INTO t FROM @unused");
        volume = "next";
        check("original", STAGED, "1|2|3");
        run("original", "COPY INTO @unused FROM (SELECT 2); ALTER PIPE p REFRESH");
        check("original", "SELECT n FROM t", "1", "2");
    }

    @Test
    void aConvertedTableKeepsFilesInAVolumeThatIsSpeltDifferently() throws IOException {
        Files.createSymbolicLink(dir.resolve("alias"), dir.resolve("volume"));
        in("original", session -> {
            String file = session.table("t").metadataLocation();
            session.executeScript("""
                    CREATE EXTERNAL VOLUME above STORAGE_LOCATIONS = ((NAME = 'l' STORAGE_PROVIDER = 'LOCAL' STORAGE_BASE_URL = 'file://%s/'));
                    CREATE CATALOG INTEGRATION files CATALOG_SOURCE = OBJECT_STORE TABLE_FORMAT = ICEBERG ENABLED = TRUE;
                    CREATE ICEBERG TABLE c CATALOG = 'files' EXTERNAL_VOLUME = 'above' METADATA_FILE_PATH = 'alias/%s';
                    ALTER ICEBERG TABLE c CONVERT TO MANAGED BASE_LOCATION = 'c';
                    DROP TABLE t""".formatted(dir, file.substring(file.indexOf("main/public/"))));
        });
        weeksOfUpkeep("original");
        check("original", "SELECT n FROM c", "1");
    }

    @Test
    void aTableThatAnotherCatalogMadeOfAManagedOneKeepsItsFiles() throws IOException {
        Path registered = Files.createDirectories(dir.resolve("volume/wh/ns/r/metadata"));
        try (Lakehouse lake = open("original")) {
            Files.copy(
                    Path.of(URI.create(lake.session().table("t").metadataLocation())),
                    registered.resolve("v1.metadata.json"));
        }
        run("original", """
                CREATE CATALOG INTEGRATION folder CATALOG_SOURCE = OBJECT_STORE TABLE_FORMAT = ICEBERG ENABLED = TRUE
                  EXTERNAL_VOLUME = 'snowflake_managed' BASE_LOCATION = 'wh';
                CREATE ICEBERG TABLE r CATALOG = 'folder' CATALOG_NAMESPACE = 'ns' CATALOG_TABLE_NAME = 'r';
                DROP TABLE t""");
        weeksOfUpkeep("original");
        check("original", "SELECT n FROM r", "1");
    }

    /** Takes from the stored form what format 2 added. */
    private void storeAsFormat1() throws IOException, SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + metastore("original"));
                Statement statement = connection.createStatement()) {
            statement.execute("DELETE FROM firn_entries WHERE key = 'identity' OR key LIKE 'stage-folder/%'");
            statement.execute("UPDATE firn_entries SET value = json_set(value, '$.version', 1) WHERE key = 'format'");
            statement.execute("UPDATE firn_entries SET value = json_remove(value, '$.owner', '$.settled')"
                    + " WHERE key LIKE 'folder/%'");
        }
        Path stages = dir.resolve("volume/_firn_stages");
        Files.move(
                stages.resolve(
                        stages.relativize(Lakes.filesUnder(stages).get(0)).getName(0)),
                dir.resolve("volume/_stages"));
    }

    @Test
    void ofALakehouseAndItsCopyInFormat1OnlyTheOriginalOwnsTheFiles() throws IOException, SQLException {
        storeAsFormat1();
        volume = "next";
        inCopy(() -> {
            check("copy", STAGED, "1|2|3");
            run("copy", "REMOVE @~; DROP STAGE own; DROP TABLE t");
            weeksOfUpkeep("copy");
        });
        check("original", STAGED, "1|2|3");
        check("original", "SELECT n FROM t", "1");

        run("original", "REMOVE @~; DROP STAGE own; DROP TABLE t");
        weeksOfUpkeep("original");
        assertThat(Lakes.filesUnder(dir.resolve("volume"))).isEmpty();
    }
}
