package dev.firn.refresh;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.dynamic.RefreshAction;
import dev.firn.dynamic.RefreshResult;
import dev.firn.dynamic.internal.delta.SizeThreshold;
import dev.firn.runtime.internal.lake.Instruments;
import dev.firn.testing.Lakes;
import dev.firn.testing.SteppedClock;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** State where it meets other features, unusual values and long queries. Every operator that can keeps state here. */
class StateEdgesTest {
    private static final String BEST = "SELECT MAX(total) most FROM (SELECT k, SUM(n) total FROM t GROUP BY k)";

    private static final int STEPS = 6;
    private static final int JOINS = 5;

    @TempDir
    Path folder;

    private final SteppedClock clock = new SteppedClock();
    private Lakehouse lake;
    private Session session;
    private String query;

    @BeforeEach
    void open() {
        lake = Lakes.instrumented(
                folder.resolve("lake"),
                unused -> Instruments.of(clock)
                        .withFeatures(
                                registry -> registry.shared(SizeThreshold.class).set(0)));
        session = lake.session();
        session.execute("CREATE TABLE t AS SELECT SEQ8() % 3 k, SEQ8() n FROM TABLE(GENERATOR(ROWCOUNT => 300))");
    }

    @AfterEach
    void close() {
        lake.close();
    }

    @Test
    void aStateThatIsComputedAgainAsEmptyAsItWasFollowsTheChange() {
        create(BEST);
        change("DELETE FROM t");
        session.execute("SET emptied = LAST_QUERY_ID()");
        change("INSERT INTO t VALUES (1, 1)");
        change("DELETE FROM t");
        session.execute("ALTER DYNAMIC TABLE d ROLLBACK TO AT (STATEMENT => $emptied)");
        change("INSERT INTO t VALUES (1, 50)");
        change("INSERT INTO t VALUES (1, 2)");
    }

    @Test
    void theStateOutlastsTheSnapshotThatItsCompactionReplaced() {
        create(BEST);
        for (int round = 0; round < 7; round++) {
            change("INSERT INTO t VALUES (" + (10 + round) + ", 1)");
        }
        session.execute("ALTER DYNAMIC TABLE d MAINTAIN");
        clock.advance(Duration.ofDays(2));
        session.execute("ALTER DYNAMIC TABLE d MAINTAIN");
        assertThat(change("INSERT INTO t VALUES (1, 1)").rowsRead().orElseThrow())
                .isLessThan(100);
    }

    @Test
    void aTableInAnExternalCatalogKeepsStateThatTheCatalogDoesNotShow() {
        session.executeScript("""
            CREATE EXTERNAL VOLUME v STORAGE_LOCATIONS = ((NAME='l' STORAGE_PROVIDER='LOCAL' STORAGE_BASE_URL='file://%s/'));
            CREATE CATALOG INTEGRATION c CATALOG_SOURCE = OBJECT_STORE TABLE_FORMAT = ICEBERG
              EXTERNAL_VOLUME = 'v' BASE_LOCATION = 'warehouse' ENABLED = TRUE;
            CREATE DATABASE other LINKED_CATALOG = (CATALOG = 'c');
            CREATE DATABASE linked LINKED_CATALOG = (CATALOG = 'c');
            CREATE SCHEMA s;
            CREATE TABLE t AS SELECT * FROM main.public.t
            """.formatted(folder.resolve("volume")));
        create(BEST);
        assertThat(change("INSERT INTO t VALUES (1, 500)").rowsRead().orElseThrow())
                .isLessThan(100);
        change("DELETE FROM t WHERE n > 200");
        assertThat(Lakes.rows(session, "SHOW OBJECTS IN SCHEMA other.s")).hasSize(2);
        create(BEST);
        change("INSERT INTO t VALUES (2, 700)");
        session.executeScript("DROP DYNAMIC TABLE d; DROP TABLE t; DROP SCHEMA s");
    }

    @Test
    void aRoleThatMayOnlyOperateTheTableMakesAndDropsItsState() {
        session.execute("CREATE TABLE dim AS SELECT DISTINCT k, k % 2 g FROM t");
        create("SELECT g, SUM(n) total FROM t JOIN dim USING (k) GROUP BY g");
        session.executeScript("""
            CREATE ROLE operator; GRANT ROLE operator TO ROLE sysadmin; GRANT USAGE ON DATABASE main TO ROLE operator;
            GRANT USAGE ON SCHEMA public TO ROLE operator; GRANT OPERATE ON DYNAMIC TABLE d TO ROLE operator;
            UPDATE dim SET g = 5 WHERE k = 1""");
        try (Session operator = lake.session()) {
            operator.executeScript("USE ROLE operator; ALTER DYNAMIC TABLE d REFRESH");
            assertThat(notes()).anyMatch(note -> note.contains("keeps the totals"));
            operator.execute("ALTER DYNAMIC TABLE d REFRESH FULL");
            assertThat(notes()).noneMatch(note -> note.contains("keeps the totals"));
        }
        change("UPDATE dim SET g = 6 WHERE k = 1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "PARSE_JSON(DECODE(n % 8, 0, '1', 1, '10', 2, '9.5', 3, 'null', 4, '\"a\"', 5, '{\"b\":1,\"a\":[2]}', 6, 'true'))",
                "DECODE(n % 5, 0, 'NaN', 1, '-0', 2, '-inf', 3, '1e300')::FLOAT",
                "('2020-01-01 00:00:00 +0' || n % 4 || ':00')::TIMESTAMP_TZ",
                "[n % 4]::ARRAY(INT)"
            })
    void valuesOfAnyTypeServeAsKeysAndRanks(String value) {
        String rows = "(SELECT n, " + value + " v FROM t)";
        create(
                "SELECT v::VARIANT::VARCHAR v, n FROM (SELECT v, n FROM %1$s ORDER BY v DESC NULLS LAST, n LIMIT 70) UNION ALL SELECT v::VARIANT::VARCHAR, SUM(n) FROM %1$s GROUP BY v"
                        .formatted(rows)
                        .replace("VARCHAR v,", "VARCHAR shown,"));
        change("INSERT INTO t SELECT k, n + 2400 FROM t WHERE n < 40");
        change("DELETE FROM t WHERE n < 250");
    }

    @Test
    void aFrozenRegionKeepsItsRowsUnderALimit() {
        query = "SELECT n FROM (SELECT n FROM t ORDER BY n DESC LIMIT 5) WHERE n <> 299 UNION ALL SELECT 299";
        session.execute(
                "CREATE DYNAMIC TABLE d TARGET_LAG = DOWNSTREAM IMMUTABLE WHERE (n = 299) AS SELECT n FROM t ORDER BY n DESC LIMIT 5");
        change("DELETE FROM t WHERE n > 290");
        change("INSERT INTO t VALUES (1, 299), (1, 299), (1, 400)");
    }

    @Test
    void aMaterializedViewKeepsState() {
        query = "SELECT k, SUM(n) total FROM t GROUP BY k HAVING SUM(n) > 14900";
        session.execute("CREATE MATERIALIZED VIEW d AS " + query);
        session.execute("DELETE FROM t WHERE n = 298");
        assertRight();
        session.executeScript("CREATE SCHEMA copy CLONE public; USE SCHEMA copy; INSERT INTO t VALUES (0, 100)");
        assertRight();
    }

    @Test
    void aLongChainOfProjectionsIsNotExpanded() {
        session.execute("CREATE TABLE dim AS SELECT DISTINCT k, k % 2 g FROM t");
        String steps = IntStream.range(0, STEPS)
                .mapToObj(i -> ", c%d AS (SELECT g, IFF(n > %d, n, -n) n FROM c%d)".formatted(i + 1, i, i))
                .collect(Collectors.joining());
        create("WITH c0 AS (SELECT g, n FROM t JOIN dim USING (k))" + steps + " SELECT g, MAX(n) most FROM c" + STEPS
                + " GROUP BY g");
        change("UPDATE dim SET g = 5 WHERE k = 1");
        assertThat(notes()).noneMatch(note -> note.contains("keeps the totals"));
    }

    @Test
    void aLongChainOfLeftJoinsIsNotExpanded() {
        session.execute("CREATE TABLE u AS SELECT n FROM t");
        String joins = IntStream.range(0, JOINS)
                .mapToObj(i -> " LEFT JOIN u u%1$d ON u%1$d.n = t.n + %1$d".formatted(i))
                .collect(Collectors.joining());
        create("SELECT t.n, u0.n a, u" + (JOINS - 1) + ".n b FROM t" + joins);
        assertThat(notes()).filteredOn(note -> note.contains("; keeps ")).hasSize(3);
        change("DELETE FROM u WHERE n = 50");
    }

    private void create(String sql) {
        query = sql;
        session.execute(
                "CREATE OR REPLACE DYNAMIC TABLE d TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS " + sql);
    }

    private RefreshResult change(String dml) {
        session.execute(dml);
        RefreshResult result = session.dynamicTable("d").refresh();
        assertThat(result.action()).isEqualTo(RefreshAction.INCREMENTAL);
        assertRight();
        return result;
    }

    private void assertRight() {
        assertThat(Lakes.rows(session, "SELECT * FROM d"))
                .containsExactlyInAnyOrderElementsOf(Lakes.rows(session, query));
    }

    private List<String> notes() {
        return session.query("EXPLAIN DYNAMIC TABLE d").toList().stream()
                .map(row -> String.valueOf(row.get("refresh")))
                .toList();
    }
}
