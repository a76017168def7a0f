package dev.firn.refresh;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.dynamic.RefreshAction;
import dev.firn.dynamic.RefreshResult;
import dev.firn.dynamic.internal.delta.SizeThreshold;
import dev.firn.testing.Lakes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The state below the top of a query: when it is kept, that it spares reading the source, and that it follows its table. */
class OperatorStateTest {
    private static final int SALES = 20_000;
    private static final String BEST_SHOPS =
            "WITH s AS (SELECT shop, SUM(amount) total FROM sales GROUP BY shop) SELECT * FROM s WHERE total = (SELECT MAX(total) FROM s)";
    private static final String LARGEST = "SELECT id, amount FROM sales ORDER BY amount DESC, id LIMIT 5 OFFSET 1";

    @TempDir
    Path folder;

    private Lakehouse lake;
    private Session session;
    private String query;

    @BeforeEach
    void open() {
        lake = Lakes.instrumented(
                folder,
                instruments -> instruments.withFeatures(
                        registry -> registry.shared(SizeThreshold.class).set(1000)));
        session = lake.session();
        session.executeScript("""
            CREATE TABLE sales AS SELECT n AS id, n %% 50 AS shop, n * 7919 %% 10007 AS amount
              FROM (SELECT SEQ8() AS n FROM TABLE(GENERATOR(ROWCOUNT => %d)));
            CREATE TABLE shops AS SELECT SEQ8() AS shop FROM TABLE(GENERATOR(ROWCOUNT => 60));
            """.formatted(SALES));
    }

    @AfterEach
    void close() {
        lake.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                BEST_SHOPS,
                LARGEST,
                "SELECT shop FROM shops h WHERE shop * 170 < (SELECT AVG(amount) FROM sales s WHERE s.shop = h.shop)",
                "SELECT shop FROM shops WHERE shop NOT IN (SELECT shop FROM sales)",
                "SELECT shop FROM shops WHERE shop * 100 > (SELECT AVG(amount) FROM sales)",
                "SELECT shop % 3 third, COUNT(DISTINCT shop) n, SUM(amount) total FROM sales GROUP BY 1",
                "SELECT shop, COUNT(*) n FROM sales GROUP BY shop HAVING SUM(amount) > 2000000",
                "SELECT h.shop, t.total FROM shops h LEFT JOIN (SELECT shop, SUM(amount) total FROM sales GROUP BY 1) t USING (shop)",
                "SELECT h.shop, COUNT(s.id) n FROM shops h LEFT JOIN sales s ON h.shop = s.shop GROUP BY 1",
                "SELECT shop, SUM(amount) total FROM sales GROUP BY shop ORDER BY total DESC LIMIT 3"
            })
    void anAppendReadsTheStateAndNotTheSource(String sql) {
        create(sql);
        assertThat(explained("d")).anyMatch(note -> note.contains("; keeps ") && note.endsWith(" bytes"));
        appendsReadLittle("d");
        session.execute("DELETE FROM sales WHERE id % 97 = 0 OR shop = 55");
        refresh("d");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "HAVING COUNT(*) > 500", "ORDER BY 3 DESC, 1, 2 LIMIT 4"})
    void onceADimensionHasChangedItsChangesReadNoFacts(String rest) {
        session.execute("CREATE TABLE towns AS SELECT shop, shop % 5 AS town FROM shops WHERE shop <> 3");
        create(
                "SELECT town, id > 9000 late, SUM(amount) total, COUNT(*) n, MAX(amount) most FROM sales JOIN towns USING (shop) GROUP BY 1, 2 "
                        + rest);
        assertThat(explained("d")).noneMatch(note -> note.contains("facts"));
        session.execute("UPDATE towns SET town = 9 WHERE shop = 1");
        refresh("d");
        assertThat(explained("d")).anyMatch(note -> note.contains("keeps the totals of its facts"));

        session.executeScript("UPDATE towns SET town = 2 WHERE shop < 9; INSERT INTO towns VALUES (3, 1), (7, NULL)");
        assertThat(refresh("d").rowsRead().orElseThrow()).isLessThan(SALES / 10);
        appendsReadLittle("d");
        session.executeScript("DELETE FROM sales WHERE amount > 9900; DELETE FROM towns WHERE town = 4");
        refresh("d");
    }

    @Test
    void aLimitReadsItsInputAgainOnlyWhenItsReserveRunsOut() {
        create(LARGEST);
        session.execute("DELETE FROM sales WHERE amount > 9990");
        assertThat(refresh("d").rowsDeleted()).isEqualTo(5);
        session.execute("DELETE FROM sales WHERE amount > 9000");
        assertThat(refresh("d").rowsDeleted()).isEqualTo(5);
        appendsReadLittle("d");
    }

    @Test
    void aLimitThatFewRowsReachKnowsThatItHasThemAll() {
        create("SELECT id, NULLIF(shop, 7) shop FROM sales WHERE amount > 10005 ORDER BY 2 NULLS FIRST LIMIT 50");
        appendsReadLittle("d");
    }

    @Test
    void groupsThatAreNearlyAsManyAsTheRowsAreNotKept() {
        create("SELECT MAX(total) most FROM (SELECT id, SUM(amount) total FROM sales GROUP BY id)");
        assertThat(explained("d")).anyMatch(note -> note.contains("keeps none"));
        assertThat(stateFiles()).isEmpty();
        session.execute("INSERT INTO sales VALUES (3, 3, 50000)");
        refresh("d");
    }

    @Test
    void aTableGainsItsStateAsItsSourceGrows() {
        session.executeScript("CREATE TABLE all_sales CLONE sales; DELETE FROM sales WHERE id >= 100");
        create(BEST_SHOPS);
        assertThat(stateFiles()).isEmpty();
        for (int part = 0; part < 10; part++) {
            session.execute("INSERT INTO sales SELECT * FROM all_sales WHERE id % 10 = ?", part);
        }
        refresh("d");
        appendsReadLittle("d");
    }

    @Test
    void theStateFollowsClonesAndUndrop() {
        create(BEST_SHOPS);
        session.executeScript("CREATE DYNAMIC TABLE twin CLONE d; DROP DYNAMIC TABLE d; UNDROP DYNAMIC TABLE d");
        appendsReadLittle("twin");
        appendsReadLittle("d");
        session.executeScript("CREATE SCHEMA copy CLONE public; USE SCHEMA copy");
        appendsReadLittle("d");
    }

    @Test
    void afterARollbackTheStateIsComputedAgain() {
        create(LARGEST);
        session.execute("SET built = LAST_QUERY_ID()");
        appendsReadLittle("d");
        session.execute("ALTER DYNAMIC TABLE d ROLLBACK TO AT (STATEMENT => $built)");
        refresh("d");
        appendsReadLittle("d");
    }

    @Test
    void upkeepLeavesTheStateUsable() {
        create(BEST_SHOPS);
        for (int round = 0; round < 10; round++) {
            appendsReadLittle("d");
        }
        session.execute("ALTER DYNAMIC TABLE d MAINTAIN");
        appendsReadLittle("d");
    }

    @Test
    void noListingShowsTheState() {
        create(BEST_SHOPS);
        assertThat(stateFiles()).isNotEmpty();
        assertThat(Lakes.rows(session, "SHOW OBJECTS IN ACCOUNT")).hasSize(3);
        assertThat(Lakes.rows(
                        session, "SELECT table_name FROM information_schema.tables WHERE table_schema = 'PUBLIC'"))
                .containsExactlyInAnyOrder("D", "SALES", "SHOPS");
    }

    private void create(String sql) {
        query = sql;
        session.execute("CREATE DYNAMIC TABLE d TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS " + sql);
    }

    private void appendsReadLittle(String table) {
        session.execute(
                "INSERT INTO sales SELECT MAX(id) + 1, 7, MAX(amount) + 1 FROM sales UNION ALL SELECT -1, 55, 1");
        assertThat(refresh(table).rowsRead().orElseThrow()).isLessThan(SALES / 10);
    }

    private RefreshResult refresh(String table) {
        RefreshResult result = session.dynamicTable(table).refresh();
        assertThat(result.action()).isEqualTo(RefreshAction.INCREMENTAL);
        assertThat(Lakes.rows(session, "SELECT * FROM " + table))
                .containsExactlyInAnyOrderElementsOf(Lakes.rows(session, query));
        return result;
    }

    private List<String> explained(String table) {
        return session.query("EXPLAIN DYNAMIC TABLE " + table).toList().stream()
                .map(row -> String.valueOf(row.get("refresh")))
                .toList();
    }

    private List<Path> stateFiles() {
        try {
            return Lakes.filesUnder(folder).stream()
                    .filter(file -> file.toString().contains("STATE_")
                            || file.toString().contains("state_"))
                    .toList();
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }
}
