package dev.firn.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.dynamic.RefreshAction;
import dev.firn.dynamic.RefreshResult;
import dev.firn.testing.Lakes;
import dev.firn.volume.spi.file.FileOperation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Dynamic tables over an external table whose files are removed or overwritten. */
class LostFilesTest {
    private final Set<String> read = ConcurrentHashMap.newKeySet();
    private Path landing;
    private Lakehouse lake;
    private Session session;
    private String query;

    @BeforeEach
    void open(@TempDir Path folder) throws IOException {
        landing = Files.createDirectory(folder.resolve("landing"));
        String root = "file://" + landing + "/";
        lake = Lakes.instrumented(
                folder.resolve("lake"),
                instruments -> instruments.withFiles(operation -> {
                    if (operation.kind() == FileOperation.Kind.READ
                            && operation.location().startsWith(root)) {
                        read.add(operation.location().substring(root.length()));
                    }
                }));
        session = lake.session();
        write("1/a", "1,10", "2,20", "2,20");
        write("1/b", "1,5");
        write("2/a", "1,7", "3,1");
        write("4/a", "2,9");
        write("none/a", "3,3");
        session.execute("CREATE STAGE s URL = 'file://" + landing + "'");
        session.executeScript("""
                CREATE EXTERNAL TABLE e (
                  day INT AS TRY_CAST(SPLIT_PART(METADATA$FILENAME, '/', 1) AS INT),
                  who INT AS (VALUE:c1::INT), n INT AS (VALUE:c2::INT))
                PARTITION BY (day) LOCATION = @s FILE_FORMAT = (TYPE = CSV);
                CREATE TABLE days (day INT, rate INT);
                INSERT INTO days VALUES (1, 2), (2, 3), (3, 4), (4, 5)""");
    }

    @AfterEach
    void close() {
        lake.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT day, who, n FROM e WHERE n > 0",
                "SELECT day, SUM(n) AS total, MAX(n) AS most FROM e GROUP BY day",
                "SELECT SUM(n) AS total FROM e GROUP BY day * 10, who HAVING COUNT(*) < 9",
                "SELECT day, who, SUM(n) OVER (PARTITION BY day) AS total FROM e",
                "SELECT d.day, SUM(n * rate) AS total FROM e JOIN days d ON d.day = e.day GROUP BY 1",
                "SELECT d.day, rate, total FROM days d LEFT JOIN (SELECT day, SUM(n) AS total FROM e GROUP BY 1) t ON t.day = d.day",
                "SELECT e.day, n, rate FROM e LEFT JOIN days d ON d.day = e.who",
                "SELECT day, n, rate FROM e FULL JOIN days USING (day)",
                "SELECT 'file' AS kind, day, n FROM e UNION ALL SELECT 'rate', day, rate FROM days",
                "SELECT day, rate FROM days d WHERE NOT EXISTS (SELECT 1 FROM e WHERE e.day = d.day AND n > 10)",
                "SELECT day, COUNT(DISTINCT who) AS people FROM e GROUP BY day",
                "SELECT day FROM days EXCEPT SELECT day FROM e WHERE n > 10",
                "WITH t AS (SELECT day, who, SUM(n) AS n FROM e GROUP BY 1, 2) SELECT a.day, a.n, b.who FROM t a JOIN t b ON a.day = b.day"
            })
    void onlyTheLostFilesPartitionIsReadAndOtherChangesAreFollowed(String sql) throws IOException {
        create(sql);

        write("1/a", "1,100", "2,20");
        refresh(RefreshAction.INCREMENTAL);
        assertThat(read).containsExactlyInAnyOrder("1/a", "1/b");
        assertRight();

        Files.delete(landing.resolve("1/a"));
        Files.delete(landing.resolve("none/a"));
        write("2/b", "1,70");
        write("3/a", "5,50");
        session.execute("UPDATE days SET rate = rate + 1 WHERE day <= 2");
        refresh(RefreshAction.INCREMENTAL);
        assertRight();

        Files.delete(landing.resolve("1/b"));
        refresh(RefreshAction.INCREMENTAL);
        assertThat(read).isEmpty();
        assertRight();

        write("2/c", "1,1");
        session.execute("DELETE FROM days WHERE day = 4");
        refresh(RefreshAction.INCREMENTAL);
        assertRight();
    }

    @Test
    void aNewFileOfAnotherPartitionIsFoldedInAlone() throws IOException {
        create("SELECT day, SUM(n) AS total FROM e GROUP BY day");
        Files.delete(landing.resolve("1/a"));
        write("2/b", "1,1");

        RefreshResult result = refresh(RefreshAction.INCREMENTAL);

        assertThat(read).containsExactlyInAnyOrder("1/b", "2/b");
        assertThat(List.of(result.rowsInserted(), result.rowsUpdated(), result.rowsDeleted()))
                .containsExactly(0L, 2L, 0L);
        assertRight();
    }

    @Test
    void aTableThatKeepsFileNamesReadsOnlyTheOverwrittenFile() throws IOException {
        create("SELECT METADATA$FILENAME AS name, who, n FROM e");
        write("1/a", "1,10", "2,20");

        assertThat(refresh(RefreshAction.INCREMENTAL).rowsDeleted()).isOne();

        assertThat(read).containsExactly("1/a");
        assertRight();
    }

    @Test
    void aFileAffectsEachPartitionThatJoinsIt() throws IOException {
        create(
                "SELECT a.day, a.n, b.n AS before FROM e a LEFT JOIN (SELECT day + 1 AS next, n FROM e) b ON a.day = b.next");
        write("1/b", "1,500");

        refresh(RefreshAction.INCREMENTAL);

        assertThat(read).containsExactlyInAnyOrder("1/a", "1/b", "2/a");
        assertRight();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT who, SUM(n) AS total FROM (SELECT day, who, SUM(n) AS n FROM e GROUP BY 1, 2) GROUP BY who",
                "SELECT day, SUM(n) AS total FROM e GROUP BY ROLLUP (day)",
                "SELECT day, SUM(n) AS total FROM e GROUP BY day ORDER BY total DESC LIMIT 2"
            })
    void stateThatIsKeptByPartitionCarriesTheChangeToAnyQueryAboveIt(String sql) throws IOException {
        create(sql);
        write("1/a", "3,1");
        refresh(RefreshAction.INCREMENTAL);
        assertThat(read).containsExactlyInAnyOrder("1/a", "1/b");
        assertRight();

        write("2/b", "1,1");
        refresh(RefreshAction.INCREMENTAL);
        assertThat(read).containsExactly("2/b");
        assertRight();
    }

    @Test
    void aFileThatTheQueryNeverReadChangesNothing() throws IOException {
        create("SELECT who, SUM(n) AS total FROM e WHERE day > 1 GROUP BY who");
        Files.delete(landing.resolve("1/a"));
        write("2/b", "1,1");

        refresh(RefreshAction.INCREMENTAL);

        assertThat(read).containsExactly("2/b");
        assertRight();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT who, SUM(n) AS total FROM e GROUP BY who",
                "SELECT day, n, SUM(n) OVER (PARTITION BY who) AS total FROM e",
                "SELECT day, MEDIAN(n) AS middle FROM e GROUP BY ROLLUP (day)",
                "SELECT e.day, rate FROM days d LEFT JOIN e ON d.day = e.day",
                "SELECT day, n FROM e WHERE n > (SELECT AVG(n) FROM e)"
            })
    void aFileThatCanAffectRowsOfAnyPartitionMakesTheRefreshFull(String sql) throws IOException {
        create(sql);
        Files.delete(landing.resolve("4/a"));

        assertThat(refresh(RefreshAction.FULL).reason().orElseThrow()).contains("partition or name");

        assertRight();
    }

    @Test
    void aKeyThatFailsOnlyForFilesThatTheQueryFiltersOutFailsNoRefresh() throws IOException {
        create("SELECT 12 / (e.day - 4) AS part, n FROM e JOIN days d ON d.day = e.who AND d.rate + n <> 12");
        write("1/b", "1,500");

        assertThat(refresh(RefreshAction.FULL).reason().orElseThrow()).contains("cannot be computed");

        assertRight();
    }

    @Test
    void frozenRowsOfALostFileStay() throws IOException {
        session.execute(
                "CREATE DYNAMIC TABLE d TARGET_LAG = '1 hour' IMMUTABLE WHERE (who = 2) AS SELECT day, who, n FROM e");
        Files.delete(landing.resolve("1/a"));

        refresh(RefreshAction.INCREMENTAL);

        assertThat(Lakes.rows(session, "SELECT n FROM d WHERE day = 1")).containsExactlyInAnyOrder("5", "20", "20");
    }

    private void create(String sql) {
        query = sql;
        session.execute("CREATE DYNAMIC TABLE d TARGET_LAG = '1 hour' REFRESH_MODE = INCREMENTAL AS " + sql);
    }

    private RefreshResult refresh(RefreshAction expected) {
        session.externalTable("e").refresh();
        read.clear();
        RefreshResult result = session.dynamicTable("d").refresh();
        assertThat(result.action()).as("%s", result.reason()).isEqualTo(expected);
        return result;
    }

    private void assertRight() {
        assertThat(Lakes.rows(session, "SELECT * FROM d"))
                .containsExactlyInAnyOrderElementsOf(Lakes.rows(session, query));
    }

    private void write(String path, String... lines) throws IOException {
        Lakes.write(landing.resolve(path), String.join("\n", lines) + "\n");
    }
}
