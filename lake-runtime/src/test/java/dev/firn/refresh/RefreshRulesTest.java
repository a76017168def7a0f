package dev.firn.refresh;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.dynamic.RefreshAction;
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

/** What the property test cannot ask of SQLite: the clock, Snowflake's own functions and types, and a process's end. */
class RefreshRulesTest {
    private final SteppedClock clock = new SteppedClock();

    @TempDir
    Path folder;

    private Lakehouse lake;
    private Session session;

    @BeforeEach
    void open() {
        lake = Lakes.instrumented(folder, instruments -> Instruments.of(clock));
        session = lake.session();
        session.execute(
                "CREATE TABLE IF NOT EXISTS t (id INT, name STRING, price NUMBER(9,2), x FLOAT, at_ TIMESTAMP_LTZ, doc VARIANT)");
    }

    @AfterEach
    void close() {
        lake.close();
    }

    private void insert(int from, int count) {
        session.execute("""
                INSERT INTO t SELECT n, NULLIF('n' || (n %% 4), 'n3'), NULLIF(n %% 5, 0) / 4, POWER(-10, n %% 17) / 3,
                  DATEADD(HOUR, n %% 9 * 6 - 30, CURRENT_TIMESTAMP()), OBJECT_CONSTRUCT('k', n %% 3, 'l', [n %% 2, n %% 3])
                FROM (SELECT SEQ8() + %d AS n FROM TABLE(GENERATOR(ROWCOUNT => %d)))""".formatted(from, count));
    }

    private void create(String name, String options, String query) {
        session.execute("CREATE DYNAMIC TABLE " + name + " TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL "
                + options + " AS " + query);
    }

    private RefreshAction refresh(String name) {
        return session.dynamicTable(name).refresh().action();
    }

    /** Holds each query's table to the query itself, through appends, updates, deletes and the passing of time. */
    private void assertFollow(String... queries) {
        insert(0, 12);
        for (int i = 0; i < queries.length; i++) {
            create("d" + i, "", queries[i]);
        }
        List<Runnable> changes = List.of(
                () -> insert(12, 9),
                () -> session.executeScript(
                        "UPDATE t SET name = NULL, price = price + 1 WHERE id % 5 = 1; DELETE FROM t WHERE id % 4 = 2"),
                () -> session.execute("DELETE FROM t WHERE id < 17"));
        for (Runnable change : changes) {
            clock.advance(Duration.ofMinutes(610));
            change.run();
            for (int i = 0; i < queries.length; i++) {
                assertThat(refresh("d" + i)).as(queries[i]).isEqualTo(RefreshAction.INCREMENTAL);
                assertThat(Lakes.rows(session, "SELECT * FROM d" + i))
                        .as(queries[i])
                        .containsExactlyInAnyOrderElementsOf(Lakes.rows(session, queries[i]));
            }
        }
    }

    @Test
    void rowsEnterAndLeaveAsTheClockPassesThem() {
        assertFollow(
                "SELECT id FROM t WHERE at_ BETWEEN DATEADD(MINUTE, -1501, CURRENT_TIMESTAMP()) AND DATEADD(MINUTE, 7, CURRENT_TIMESTAMP())",
                "SELECT name, COUNT(*) AS n FROM t WHERE at_::DATE = CURRENT_DATE GROUP BY name",
                "SELECT id FROM t WHERE DATEDIFF(DAY, at_, CURRENT_TIMESTAMP()) < 1",
                "SELECT name FROM t GROUP BY name HAVING MIN(at_)::DATE >= CURRENT_DATE - 1");
    }

    @Test
    void snowflakesOwnAggregatesAndClausesAreIncremental() {
        assertFollow(
                "SELECT doc:k AS k, AVG(price) AS mean, COUNT_IF(id > 5) AS late, MAX(name) AS last FROM t GROUP BY ALL",
                "SELECT name, MEDIAN(price) AS m, MAX_BY(price, id) AS p, LISTAGG(id, ',') WITHIN GROUP (ORDER BY id) AS ids FROM t GROUP BY name",
                "SELECT ids, COUNT(*) AS n FROM (SELECT ARRAY_SIZE(ARRAY_AGG(id)) AS ids FROM t GROUP BY name) GROUP BY ids",
                "SELECT * FROM (SELECT doc:k::INT AS k, name, price FROM t) PIVOT (SUM(price) FOR name IN ('n0', 'n1'))",
                "SELECT * FROM (SELECT id, price AS a, price AS b FROM t) UNPIVOT (amount FOR side IN (a, b))",
                "SELECT name, f.index AS i, SUM(f.value::INT) AS s FROM t, LATERAL FLATTEN(doc:l) f GROUP BY CUBE (name, f.index)",
                "SELECT name, doc FROM t QUALIFY ROW_NUMBER() OVER (PARTITION BY name ORDER BY id DESC) = 1",
                "SELECT a.id, b.price FROM t a FULL JOIN t b ON a.doc = b.doc AND a.id < b.id");
    }

    @Test
    void floatSumsAndTiesAreRetractedAsTheyWereStored() {
        insert(0, 300);
        create("sums", "", "SELECT s + 1 AS s FROM (SELECT SUM(x) AS s FROM t GROUP BY name) UNION ALL SELECT 0");
        create(
                "ties",
                "",
                "SELECT id FROM (SELECT id FROM t QUALIFY ROW_NUMBER() OVER (PARTITION BY name ORDER BY price) = 1) UNION ALL SELECT 0");
        for (int round = 0; round < 3; round++) {
            session.executeScript("UPDATE t SET doc = NULL WHERE id % 3 = " + round
                    + "; ALTER TABLE t COMPACT; DELETE FROM t WHERE id % 7 = " + round);
            assertThat(List.of(refresh("sums"), refresh("ties"))).containsOnly(RefreshAction.INCREMENTAL);
            assertThat(Lakes.rows(session, "SELECT COUNT(*) FROM sums, ties")).containsExactly("25");
        }
    }

    @Test
    void eightChainedOuterJoinsFollowFirstAndLastMatches() {
        assertFollow("SELECT t0.id, t8.id AS far FROM t t0"
                + IntStream.rangeClosed(1, 8)
                        .mapToObj(i -> " LEFT JOIN t t%d ON t%d.id = NULLIF(t%d.id, 3) + 1".formatted(i, i, i - 1))
                        .collect(Collectors.joining()));
    }

    @Test
    void aRegionThatTheClockWidensStaysIncrementalAndOneThatItNarrowsDoesNot() {
        insert(0, 9);
        create("past", "IMMUTABLE WHERE (at_ < CURRENT_TIMESTAMP())", "SELECT id, at_ FROM t");
        create("future", "IMMUTABLE WHERE (at_ > CURRENT_TIMESTAMP())", "SELECT id, at_ FROM t");
        refresh("past");
        refresh("future");
        clock.advance(Duration.ofHours(7));
        session.execute("DELETE FROM t");

        assertThat(refresh("past")).isEqualTo(RefreshAction.INCREMENTAL);
        assertThat(Lakes.rows(session, "SELECT COUNT(*), MAX(id) FROM past")).containsExactly("7|6");
        assertThat(refresh("future")).isEqualTo(RefreshAction.REINITIALIZE);
        assertThat(Lakes.rows(session, "SELECT COUNT(*), MIN(id) FROM future")).containsExactly("2|7");
    }

    @Test
    void positionsOutlastRestartsAndCompactions() {
        create("d", "", "SELECT id FROM t");
        for (int round = 1; round <= 5; round++) {
            insert(round, 1);
            assertThat(refresh("d")).isEqualTo(RefreshAction.INCREMENTAL);
            assertThat(Lakes.rows(session, "SELECT COUNT(*) FROM d")).containsExactly("" + round);
            session.execute("ALTER DYNAMIC TABLE d COMPACT");
            close();
            open();
        }
    }

    @Test
    void aTableFollowsASourceThatWasRolledBack() {
        insert(0, 3);
        String kept = Lakes.rows(session, "SELECT LAST_QUERY_ID()").get(0);
        session.execute("DELETE FROM t WHERE id = 0");
        insert(10, 2);
        create("d", "", "SELECT id FROM t");
        session.execute("ALTER TABLE t ROLLBACK TO AT (STATEMENT => '" + kept + "')");

        assertThat(Lakes.rows(session, "SELECT * FROM d")).containsExactlyInAnyOrder("1", "2", "10", "11");
        refresh("d");
        assertThat(Lakes.rows(session, "SELECT * FROM d")).containsExactlyInAnyOrder("0", "1", "2");
    }
}
