package dev.firn.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Row;
import dev.firn.it.peer.TrinoCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Statements on a Trino warehouse that reaches the lakehouse through a read-only {@code firn serve}. */
class TrinoWarehouseIT {
    private static TrinoCluster cluster;
    private static Lakehouse lake;
    private static FirnServer server;
    private static Session embedded;
    private static Session trino;

    @BeforeAll
    static void open(@TempDir Path folder) throws IOException {
        cluster = TrinoCluster.shared();
        lake = TrinoCluster.lakehouse().open(folder.toString());
        server = new FirnServer(folder.toString());
        embedded = lake.session();
        trino = lake.session();
        trino.execute(cluster.createWarehouse("big", cluster.addCatalog(server.uri())));
    }

    @AfterAll
    static void close() {
        server.close();
        lake.close();
    }

    private static List<String> rows(Session session, String sql) {
        return session.query(sql).toList().stream().map(Row::toString).sorted().toList();
    }

    private static void assertSame(String sql) {
        assertThat(rows(trino, sql)).as(sql).isNotEmpty().isEqualTo(rows(embedded, sql));
    }

    @Test
    void theClusterHasTwoWorkers() {
        assertThat(cluster.sql("SELECT node_id FROM system.runtime.nodes WHERE NOT coordinator"))
                .hasSize(2);
    }

    @Test
    void everyTypeIsReadAndWrittenAlike() {
        embedded.execute("""
                CREATE ICEBERG TABLE typed (b BOOLEAN, i INT, l BIGINT, n NUMBER(30, 4), s NUMBER(5, 2), r FLOAT, d DOUBLE, "Odd Name" VARCHAR,
                  x BINARY, u UUID, day DATE, t TIME, ntz TIMESTAMP_NTZ, ltz TIMESTAMP_LTZ, v VARIANT, file_index INT)""");
        embedded.execute("""
                INSERT INTO typed SELECT TRUE, -7, 9007199254740993, 12345678901234567890.1234, -0.05, 1.5, 'NaN'::DOUBLE, 'it''s é',
                  'CAFE'::BINARY, 'f81d4fae-7dec-11d0-a765-00a0c91e6bf6'::UUID, '0001-02-03'::DATE, '23:59:59.999999'::TIME,
                  '1500-01-01 01:02:03.000004'::TIMESTAMP_NTZ, '2024-03-10 02:30:00.5 +05:30'::TIMESTAMP_LTZ, PARSE_JSON('{"b": 1, "a": [null]}'), 1""");
        embedded.execute("INSERT INTO typed (i) VALUES (1)");
        assertSame("SELECT * FROM typed");

        embedded.execute("CREATE ICEBERG TABLE typed_copy LIKE typed");
        trino.execute("INSERT INTO typed_copy SELECT * FROM typed");
        assertThat(rows(embedded, "SELECT * FROM typed_copy")).isEqualTo(rows(embedded, "SELECT * FROM typed"));
    }

    private static void numbers(String table, int count) {
        embedded.execute("CREATE TABLE " + table
                + " AS SELECT SEQ8() AS k, SEQ8() % 7 AS g FROM TABLE(GENERATOR(ROWCOUNT => " + count + "))");
    }

    /** Returns the last refresh of a table as its action, its warehouse and whether any step ran on Trino. */
    private static String lastRefresh(String table) {
        return rows(
                        embedded,
                        "SELECT refresh_action, warehouse, trino_steps > 0 FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLE_REFRESH_HISTORY(NAME => '"
                                + table + "', RESULT_LIMIT => 1))")
                .get(0);
    }

    private static void assertRefreshes(String table, String query, String expected) {
        embedded.dynamicTable(table).refresh();
        assertThat(lastRefresh(table)).isEqualTo(expected);
        assertThat(rows(embedded, "SELECT * FROM " + table)).isEqualTo(rows(embedded, query));
    }

    @Test
    void writtenFilesAreInTheirPartitionsAndHaveMetrics() {
        embedded.execute(
                "CREATE TABLE events AS SELECT SEQ8() AS id, 'kind/' || SEQ8() % 2 AS kind, DATEADD(HOUR, SEQ8(), '2024-01-01'::TIMESTAMP_NTZ) AS ts FROM TABLE(GENERATOR(ROWCOUNT => 48))");
        trino.execute(
                "CREATE ICEBERG TABLE parted PARTITION BY (kind, DAY(ts), BUCKET(2, id)) CLUSTER BY (id) ICEBERG_VERSION = 3 AS SELECT * FROM events");

        for (String where : List.of("TRUE", "kind = 'kind/1'", "ts >= '2024-01-02'", "id = 17")) {
            assertThat(rows(embedded, "SELECT * FROM parted WHERE " + where))
                    .isEqualTo(rows(embedded, "SELECT * FROM events WHERE " + where));
        }
        assertThat(embedded.query("EXPLAIN SELECT * FROM parted WHERE id = 17 AND kind = 'kind/1'")
                        .toList())
                .anyMatch(row -> row.toString().contains("|8|1|"));
        embedded.execute("UPDATE parted SET id = -id WHERE id < 3");
        assertSame("SELECT * FROM parted");
    }

    @Test
    void aTransactionReadsItsOwnWritesAndARollbackLeavesNone() {
        numbers("ledger", 10);
        trino.executeScript("BEGIN; DELETE FROM ledger WHERE k < 4; INSERT INTO ledger SELECT k + 100, g FROM ledger");
        assertThat(rows(trino, "SELECT COUNT(*), MAX(k) FROM ledger")).containsExactly("12|109");
        trino.execute("ROLLBACK");
        assertThat(rows(trino, "SELECT COUNT(*) FROM ledger")).containsExactly("10");
    }

    @Test
    void aRowThatBreaksAConstraintFailsTheWholeInsert() {
        numbers("candidates", 10);
        embedded.execute("CREATE TABLE strict (k INT NOT NULL)");
        assertThatThrownBy(() -> trino.execute("INSERT INTO strict SELECT NULLIF(k, 9) FROM candidates"))
                .isInstanceOfSatisfying(
                        FirnException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.NULL_NOT_ALLOWED));
        assertThat(rows(embedded, "SELECT * FROM strict")).isEmpty();
    }

    @Test
    void whatOnlyTheEmbeddedWarehouseReadsOrWritesIsHandedOver(@TempDir Path files) throws IOException {
        Files.write(
                files.resolve("a.csv"),
                IntStream.range(0, 200)
                        .mapToObj(i -> i + ",2024-01-01 10:00:00 +05:30")
                        .toList());
        numbers("known", 100);
        embedded.executeScript(
                "CREATE STAGE inbox URL = '" + files.toUri() + "';"
                        + " CREATE EXTERNAL TABLE landed (k INT AS (value:c1::INT), ts TIMESTAMP_TZ AS (value:c2::TIMESTAMP_TZ)) LOCATION = @inbox FILE_FORMAT = (TYPE = CSV);"
                        + " CREATE TABLE nested (k INT, v VARIANT, a ARRAY(INT), ts TIMESTAMP_TZ) ICEBERG_VERSION = 3;"
                        + " INSERT INTO nested SELECT k, {'k': k}, [k, 1]::ARRAY(INT), CURRENT_TIMESTAMP() FROM known; CREATE TABLE nested_copy LIKE nested");

        assertSame("SELECT k, g, ts FROM landed JOIN known USING (k)");
        assertSame("SELECT * FROM nested");
        trino.execute("INSERT INTO nested_copy SELECT * FROM nested");
        assertThat(rows(embedded, "SELECT * FROM nested_copy")).isEqualTo(rows(embedded, "SELECT * FROM nested"));
    }

    @Test
    void aDynamicTableMovesBothWaysAndStaysIncremental() {
        numbers("sales", 1000);
        embedded.execute("CREATE TABLE regions AS SELECT DISTINCT g, 'region ' || g % 3 AS name FROM sales");
        String query =
                "SELECT UPPER(name) AS name, AVG(k) AS mean FROM sales JOIN regions USING (g) GROUP BY regions.name";
        embedded.execute("CREATE DYNAMIC TABLE means TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS " + query);
        assertThat(lastRefresh("means")).isEqualTo("INCREMENTAL|DEFAULT_WH|NULL");

        embedded.executeScript(
                "ALTER DYNAMIC TABLE means SET WAREHOUSE = big; DELETE FROM sales WHERE k % 50 = 1; INSERT INTO sales VALUES (5000, 1)");
        assertRefreshes("means", query, "INCREMENTAL|BIG|true");

        embedded.executeScript(
                "ALTER DYNAMIC TABLE means SET WAREHOUSE = default_wh; UPDATE sales SET k = k * 2 WHERE k < 30");
        assertRefreshes("means", query, "INCREMENTAL|DEFAULT_WH|NULL");
    }

    @Test
    void theInitializationWarehouseBuildsATableAndLeavesItsRefreshes() {
        numbers("clicks", 1000);
        String query = "SELECT g + 1 AS h, AVG(k) AS mean FROM clicks GROUP BY g";
        embedded.execute(
                "CREATE DYNAMIC TABLE clicked TARGET_LAG = DOWNSTREAM INITIALIZATION_WAREHOUSE = big AS " + query);
        assertThat(lastRefresh("clicked")).isEqualTo("INCREMENTAL|BIG|true");

        embedded.execute("DELETE FROM clicks WHERE k < 3");
        assertRefreshes("clicked", query, "INCREMENTAL|DEFAULT_WH|NULL");

        embedded.execute("CREATE OR REPLACE TABLE clicks AS SELECT * FROM clicks WHERE k < 500");
        assertRefreshes("clicked", query, "REINITIALIZE|BIG|true");
    }

    @Test
    void aTaskRunsOnItsWarehouse() {
        numbers("inputs", 10);
        embedded.executeScript(
                "CREATE TABLE outputs (n INT); CREATE TASK counting WAREHOUSE = big AS INSERT INTO outputs SELECT COUNT(*) FROM inputs; EXECUTE TASK counting");
        String id = rows(
                        embedded,
                        "SELECT query_id FROM TABLE(INFORMATION_SCHEMA.TASK_HISTORY(TASK_NAME => 'counting'))")
                .get(0);

        assertThat(rows(embedded, "SELECT * FROM outputs")).containsExactly("10");
        assertThat(cluster.sql("SELECT state FROM system.runtime.queries WHERE starts_with(query, '/* firn " + id
                        + " */ INSERT')"))
                .containsExactly("FINISHED");
    }

    @Test
    void aTableIsReadAtItsSnapshotWithItsDeletesAndColumns() {
        for (int version : List.of(2, 3)) {
            String table = "versions_" + version;
            embedded.execute("CREATE TABLE " + table + " ICEBERG_VERSION = " + version
                    + " AS SELECT SEQ8() AS k FROM TABLE(GENERATOR(ROWCOUNT => 100))");
            embedded.execute("DELETE FROM " + table + " WHERE k % 10 = 3");
            embedded.execute("SET before = LAST_QUERY_ID()");
            String before = rows(embedded, "SELECT $before").get(0);
            embedded.execute("ALTER TABLE " + table + " ADD COLUMN note VARCHAR DEFAULT 'old'");
            embedded.execute("ALTER TABLE " + table + " RENAME COLUMN k TO id");
            embedded.execute("UPDATE " + table + " SET note = 'new' WHERE id < 5");
            assertSame("SELECT * FROM " + table);
            assertSame("SELECT * FROM " + table + " AT(STATEMENT => '" + before + "')");
        }
    }
}
