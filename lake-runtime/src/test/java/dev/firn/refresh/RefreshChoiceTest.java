package dev.firn.refresh;

import static dev.firn.dynamic.RefreshAction.FULL;
import static dev.firn.dynamic.RefreshAction.INCREMENTAL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.dynamic.RefreshAction;
import dev.firn.dynamic.RefreshResult;
import dev.firn.runtime.internal.lake.Instruments;
import dev.firn.testing.Lakes;
import dev.firn.testing.SteppedClock;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which way AUTO takes. While the clock stands still, the estimates alone decide. */
class RefreshChoiceTest {
    private static final SteppedClock CLOCK = new SteppedClock();
    private static Lakehouse lake;
    private static Session session;

    @BeforeAll
    static void open(@TempDir Path folder) {
        lake = Lakes.instrumented(folder, unused -> Instruments.of(CLOCK));
        session = lake.session();
        session.execute("""
            CREATE TABLE original AS
            SELECT id, id % 2 AS shop, (id * 7919) % 50000 AS client, DATEADD(day, FLOOR(id / 1000), DATE '2020-01-01') AS sold,
                   IFF(id * id % 7 < 2, 'cash', 'card') AS paid, id % 1000 AS amount
            FROM (SELECT SEQ8() AS id FROM TABLE(GENERATOR(ROWCOUNT => 300000)))""");
    }

    @AfterAll
    static void close() {
        lake.close();
    }

    @BeforeEach
    void createSources() {
        session.executeScript("""
            CREATE OR REPLACE TABLE sales CLONE original;
            CREATE OR REPLACE TABLE shops AS SELECT $1 AS shop, $2 AS town, $3 AS phone FROM VALUES (0, 'Ayr', '1'), (1, 'Ely', '2')""");
    }

    private static void create(String query) {
        session.execute("CREATE OR REPLACE DYNAMIC TABLE d TARGET_LAG = DOWNSTREAM AS " + query);
    }

    private static RefreshResult after(String change) {
        session.execute(change);
        return session.dynamicTable("d").refresh();
    }

    /** Adds sales of the next day, by many clients. */
    private static RefreshResult afterNewSales(int amount) {
        return after("INSERT INTO sales SELECT id + 300000, shop, client, DATE '2020-10-27', paid, " + amount
                + " FROM original WHERE id < 500");
    }

    private static void assertHolds(String query) {
        assertThat(Lakes.rows(session, "SELECT COUNT(*), SUM(HASH(*) % 1000003) FROM d"))
                .isEqualTo(Lakes.rows(session, "SELECT COUNT(*), SUM(HASH(*) % 1000003) FROM (" + query + ")"));
    }

    @ParameterizedTest
    @CsvSource({
        "'', FULL",
        "PARTITION BY paid, FULL",
        "PARTITION BY client, INCREMENTAL",
        "PARTITION BY sold, INCREMENTAL"
    })
    void aWindowRunsWholeIfTheChangeTouchesMostOfItsPartitions(String partitions, RefreshAction expected) {
        create("SELECT id, RANK() OVER (" + partitions + " ORDER BY amount) AS place FROM sales");

        assertThat(afterNewSales(1).action()).isEqualTo(expected);
    }

    @Test
    void windowsOverTheSamePartitionsTouchNoMoreOfThemThanTheFirst() {
        create("SELECT id, SUM(place) OVER (PARTITION BY amount) AS total"
                + " FROM (SELECT *, RANK() OVER (PARTITION BY amount ORDER BY client) AS place FROM sales)");

        assertThat(after("DELETE FROM sales WHERE id IN (1, 20, 300, 4004, 50005)")
                        .action())
                .isEqualTo(INCREMENTAL);
    }

    @Test
    void aTableComesBackFromALargeChangeAndHistoryTellsWhy() {
        String query = "SELECT client, SUM(amount) AS total FROM sales GROUP BY client";
        create(query);

        RefreshResult large = after("UPDATE sales SET amount = amount + 1");
        RefreshResult small = after("DELETE FROM sales WHERE id = 7");

        assertThat(List.of(large.action(), small.action())).containsExactly(FULL, INCREMENTAL);
        assertThat(large.incrementalEstimate().orElseThrow())
                .isGreaterThan(large.fullEstimate().orElseThrow());
        assertThat(Lakes.rows(
                        session,
                        "SELECT estimated_incremental_ms, estimated_full_ms, choice_reason"
                                + " FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLE_REFRESH_HISTORY(NAME => 'd'))"))
                .contains(large.incrementalEstimate().orElseThrow().toMillis() + "|"
                        + large.fullEstimate().orElseThrow().toMillis()
                        + "|About 600000 source rows came or went, so running the whole query is cheaper");
        assertHolds(query);
    }

    @Test
    void twoSlowRefreshesMakeATableRunWholeButNotForEver() {
        create("SELECT id, RANK() OVER (PARTITION BY client ORDER BY amount) AS place FROM sales");
        List<RefreshAction> actions = new ArrayList<>();
        for (int id = 0; id < 10; id++) {
            session.execute("DELETE FROM sales WHERE id = " + id);
            CLOCK.tick(Duration.ofMillis(id < 2 ? 150 : 0));
            actions.add(session.dynamicTable("d").refresh().action());
            CLOCK.tick(Duration.ZERO);
        }

        assertThat(actions).startsWith(INCREMENTAL, INCREMENTAL, FULL).endsWith(INCREMENTAL);
    }

    @Test
    void aDimensionRowCountsForTheRowsThatItReachesUnlessNoColumnThatIsReadChanged() {
        String query = "SELECT id, amount, town FROM sales JOIN shops USING (shop)";
        create(query);

        assertThat(after("UPDATE shops SET phone = '3'").action()).isEqualTo(INCREMENTAL);
        assertThat(after("UPDATE shops SET town = 'Rye' WHERE shop = 1").action())
                .isEqualTo(FULL);
        assertHolds(query);
    }

    @Test
    void theOperatorsAboveTheStateGoByItsRealChange() {
        String query = "SELECT id, amount - top AS gap FROM sales, (SELECT MAX(amount) AS top FROM sales)";
        create(query);

        assertThat(afterNewSales(1).action()).isEqualTo(INCREMENTAL);
        assertThat(afterNewSales(5000).action()).isEqualTo(FULL);
        assertHolds(query);
        assertThat(afterNewSales(2).action()).isEqualTo(INCREMENTAL);
        assertHolds(query);
    }

    @Test
    void aLargeTableThatAStreamFollowsKeepsTheRowsThatStay() {
        create("SELECT id, sold, RANK() OVER (ORDER BY sold) AS place FROM sales");
        session.execute("CREATE OR REPLACE STREAM s ON DYNAMIC TABLE d");

        RefreshResult result = afterNewSales(1);

        assertThat(List.of(result.rowsInserted(), result.rowsDeleted())).containsExactly(500L, 0L);
    }
}
