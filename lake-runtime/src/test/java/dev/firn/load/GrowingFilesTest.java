package dev.firn.load;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.JobResult;
import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.testing.Lakes;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Local files that are found while they are being written, or change once they have loaded. */
class GrowingFilesTest {
    private static final String PIPE = "CREATE PIPE p AUTO_INGEST = TRUE AS COPY INTO t FROM @s";

    private Lakehouse lake;
    private Session session;
    private Path file;

    @BeforeEach
    void open(@TempDir Path dir) throws IOException {
        file = Files.createDirectory(dir.resolve("in")).resolve("a.csv");
        lake = Lakehouse.open(dir.resolve("lake").toString());
        session = lake.session();
        session.executeScript(
                "CREATE STAGE s URL = 'file://" + file.getParent() + "/'; CREATE TABLE t (id INT, amount INT)");
    }

    @AfterEach
    void close() {
        lake.close();
    }

    @Test
    void whereverAWriterPausesAPipeEndsWithEachRecordOnce() throws IOException {
        session.execute(PIPE);
        for (char next : "1,10\r\n1,1\n1,10\n22,".toCharArray()) {
            append(String.valueOf(next));
            lake.runDue();
        }
        append("5");
        lake.runDue();
        assertThat(table()).containsExactly("1|1", "1|10", "1|10", "22|5");
    }

    @Test
    void aTornRowIsFoundBesideValuesThatDifferAtEachLoad() throws IOException {
        session.executeScript("""
            CREATE TABLE wide (amount FLOAT, day DATE, seen TIMESTAMP_NTZ, scanned TIMESTAMP_LTZ, tag STRING);
            CREATE PIPE p AS COPY INTO wide FROM (
              SELECT $2, $1, METADATA$FILE_LAST_MODIFIED, METADATA$START_SCAN_TIME, UUID_STRING() FROM @s)
              ON_ERROR = CONTINUE""");
        for (String part : List.of("2026-01-31,1", "5\n2026-0", "2-01,2\n")) {
            append(part);
            session.execute("ALTER PIPE p REFRESH");
        }
        assertThat(Lakes.rows(session, "SELECT day, amount::INT FROM wide ORDER BY 1"))
                .containsExactly("2026-01-31|15", "2026-02-01|2");
    }

    @Test
    void aTornRowIsToldFromEqualRowsOfOtherWrites() throws IOException {
        session.executeScript("""
            CREATE TABLE noted (id INT, amount FLOAT, note STRING DEFAULT 'loaded');
            CREATE PIPE p AS COPY INTO noted (id, amount) FROM @s;
            INSERT INTO noted VALUES (2, 2, 'earlier')""");
        Files.writeString(file.resolveSibling("b.csv"), "7,7\n");
        for (String part : List.of("1,100\n2,2", ".0")) {
            append(part);
            session.execute("ALTER PIPE p REFRESH");
        }
        session.executeScript("INSERT INTO noted VALUES (2, 2, 'later'); ALTER TABLE noted COMPACT");
        append("5\n3,3");
        Files.writeString(file.resolveSibling("c.csv"), "8,8\n");
        session.execute("ALTER PIPE p REFRESH");
        append("0\n4,4");
        session.executeScript(
                "ALTER PIPE p REFRESH; DELETE FROM noted WHERE id = 4; INSERT INTO noted VALUES (4, 4, 'mine')");
        append("0\n");
        assertThat(Lakes.rows(session, "ALTER PIPE p REFRESH").toString()).contains("could not be deleted");
        assertThat(Lakes.rows(session, "SELECT id, (amount * 100)::INT, note FROM noted WHERE id IN (2, 3, 4)"))
                .containsExactlyInAnyOrder(
                        "2|200|earlier", "2|200|later", "2|205|loaded", "3|3000|loaded", "4|400|mine", "4|4000|loaded");
    }

    @ParameterizedTest
    @CsvSource({"RECORD_DELIMITER = '|', ''", "SKIP_HEADER = 0, \\"})
    void aLineFeedWithinARecordDoesNotEndIt(String option, String escape) throws IOException {
        session.executeScript("CREATE TABLE notes (id INT, note STRING);"
                + "CREATE PIPE p AS COPY INTO notes FROM @s FILE_FORMAT = (" + option + ")");
        for (String part : List.of("1,a" + escape + "\n", "b")) {
            append(part);
            session.execute("ALTER PIPE p REFRESH");
        }
        assertThat(Lakes.rows(session, "SELECT * FROM notes")).containsExactly("1|a\nb");
    }

    @Test
    void aTornRowIsMendedWithinItsTransactionAndAfterItsSnapshotHasExpired() throws IOException {
        session.executeScript("""
            CREATE OR REPLACE TRANSIENT TABLE t (id INT, amount INT) DATA_RETENTION_TIME_IN_DAYS = 0 ICEBERG_VERSION = 3;
            BEGIN""");
        for (String part : List.of("1,1", "0\n2,2")) {
            append(part);
            session.execute("COPY INTO t FROM @s");
        }
        lake.session().execute("INSERT INTO t VALUES (0, 0)");
        session.execute("COMMIT");
        append("0\n3,3");
        session.executeScript("COPY INTO t FROM @s; INSERT INTO t VALUES (9, 9); ALTER TABLE t EXPIRE SNAPSHOTS");
        append("0\n");
        session.execute("COPY INTO t FROM @s");
        assertThat(table()).containsExactly("0|0", "1|10", "2|20", "3|30", "9|9");
    }

    @Test
    void documentsOfSeveralLinesMayBeCutAnywhere() throws IOException {
        session.executeScript("""
            CREATE TABLE raw (v VARIANT);
            CREATE PIPE p AS COPY INTO raw FROM @s FILE_FORMAT = (TYPE = JSON) ON_ERROR = CONTINUE""");
        for (String part : List.of("{\"a\": 1}\n{\"b\": [\n{\"c\": 1},\n{\"c\": 2}\n", "]}\n{\"d\"", ": 3}\n4", "5")) {
            append(part);
            session.execute("ALTER PIPE p REFRESH");
        }
        assertThat(Lakes.rows(session, "SELECT v FROM raw"))
                .containsExactlyInAnyOrder("{\"a\":1}", "{\"b\":[{\"c\":1},{\"c\":2}]}", "{\"d\":3}", "45");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void nothingTakesInAFileThatIsOpenAndEndsWithinALine() throws IOException {
        session.executeScript(PIPE + "; CREATE EXTERNAL TABLE e LOCATION = @s FILE_FORMAT = (TYPE = CSV)");
        try (Writer writer = Files.newBufferedWriter(file)) {
            writer.append("1,100\n2,2").flush();
            lake.runDue();
            for (String load :
                    List.of("ALTER PIPE p REFRESH", "COPY INTO t FROM @s", "ALTER EXTERNAL TABLE e REFRESH")) {
                assertThat(Lakes.rows(session, load)).singleElement().asString().contains("still being written");
            }
            assertThat(table()).isEmpty();
            assertThat(Lakes.rows(session, "SELECT * FROM e")).isEmpty();
            writer.append("00");
        }
        lake.runDue();
        assertThat(table()).containsExactly("1|100", "2|200");
        assertThat(Lakes.rows(session, "SELECT * FROM e")).hasSize(2);
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aCopyNeitherPurgesNorRepeatsAFileThatWasOpen() throws IOException {
        try (Writer writer = Files.newBufferedWriter(file)) {
            writer.append("1,100\n").flush();
            session.execute("COPY INTO t FROM @s PURGE = TRUE");
            writer.append("2,200\n");
        }
        session.execute("COPY INTO t FROM @s PURGE = TRUE");
        assertThat(table()).containsExactly("1|100", "2|200");
        assertThat(file).doesNotExist();
    }

    @Test
    void aCopyMendsATornRecordButLoadsAFileThatWasCompleteInFull() throws IOException {
        for (String part : List.of("1,100\n2,2", "00\n")) {
            append(part);
            session.execute("COPY INTO t FROM @s");
        }
        assertThat(table()).containsExactly("1|100", "2|200");

        append("3,300\n");
        session.executeScript("DELETE FROM t; COPY INTO t FROM @s");
        assertThat(table()).containsExactly("1|100", "2|200", "3|300");
    }

    @Test
    void aRewriteIsNoticedEvenWithTheSameSizeAndTimeAndLoadsAfterARollback() throws IOException {
        session.executeScript(PIPE + "; INSERT INTO t VALUES (0, 0); ALTER TABLE t CREATE TAG 'before'");
        append("1,100\n");
        lake.runDue();
        FileTime time = Files.getLastModifiedTime(file);
        Files.setLastModifiedTime(file, FileTime.fromMillis(0));
        lake.runDue();
        Files.setLastModifiedTime(Files.writeString(file, "1,999\n"), time);
        assertThat(lake.runDue())
                .flatMap(JobResult::warnings)
                .singleElement()
                .asString()
                .contains("a.csv has changed");
        assertThat(lake.runDue()).flatMap(JobResult::warnings).isEmpty();

        assertThat(Lakes.rows(session, "SELECT status FROM TABLE(COPY_HISTORY('t'))"))
                .containsExactly("Loaded", "Load skipped");
        assertThat(Lakes.rows(session, "ALTER PIPE p REFRESH").get(0)).contains("has changed since it was loaded");

        session.execute("ALTER TABLE t ROLLBACK AT(VERSION_TAG => 'before')");
        lake.runDue();
        assertThat(table()).containsExactly("0|0", "1|999");
    }

    private void append(String text) throws IOException {
        Files.writeString(file, text, CREATE, APPEND);
    }

    private List<String> table() {
        return Lakes.rows(session, "SELECT * FROM t ORDER BY 1, 2");
    }
}
