package dev.firn.refresh;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.testing.Lakes;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever is rolled back or cloned, a dynamic table matches its query after a refresh that builds on its rows. */
class ClonePropertyTest {
    private static final int STEPS = Integer.getInteger("firn.steps", 8);
    private static final Map<String, String> QUERIES = new TreeMap<>(Map.of(
            "picked", "SELECT k, n FROM t WHERE n % 3 <> 0",
            "totals", "SELECT k, AVG(n) AS mean FROM picked GROUP BY k"));

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void rollbacksAndClonesKeepDynamicTablesRightAndIncremental(int format, @TempDir Path folder) {
        Random random = new Random(format);
        try (Lakehouse lake = Lakehouse.open(folder.toString());
                Session session = lake.session()) {
            session.execute("CREATE TABLE t (k INT, n INT) ICEBERG_VERSION = " + format);
            QUERIES.forEach((name, query) -> session.execute("CREATE DYNAMIC TABLE " + name
                    + " TARGET_LAG = DOWNSTREAM ICEBERG_VERSION = " + format + " AS " + query));
            List<Past> past = new ArrayList<>();
            for (int step = 0; step < STEPS; step++) {
                session.execute(
                        "INSERT INTO t SELECT SEQ4() % 4, SEQ4() * ? FROM TABLE(GENERATOR(ROWCOUNT => 9))", step + 1);
                session.execute("DELETE FROM t WHERE n % 7 = ?", random.nextInt(7));
                String id = (String)
                        session.query("SELECT LAST_QUERY_ID()").toList().get(0).get(0);
                past.add(new Past(" AT(STATEMENT => '" + id + "')", rows(session, "SELECT * FROM t")));
                Past point = past.get(random.nextInt(past.size()));
                switch (step % 6) {
                    case 0, 1 -> {
                        session.execute("ALTER TABLE t ROLLBACK" + point.clause());
                        assertThat(rows(session, "SELECT * FROM t")).isEqualTo(point.rows());
                    }
                    case 2 -> session.execute("ALTER DYNAMIC TABLE picked ROLLBACK" + point.clause());
                    case 3 -> session.execute("ALTER DYNAMIC TABLE totals ROLLBACK" + point.clause());
                    case 4 ->
                        session.execute("CREATE OR REPLACE DYNAMIC TABLE totals_too CLONE totals" + point.clause());
                    default -> {
                        session.execute("CREATE OR REPLACE SCHEMA other CLONE public" + point.clause());
                        assertThat(rows(session, "SELECT * FROM t")).isEqualTo(point.rows());
                        session.execute("UPDATE t SET n = n + 1 WHERE k = 1");
                        check(session, "totals");
                        session.execute("USE SCHEMA public");
                    }
                }
                check(
                        session,
                        Lakes.rows(session, "SHOW DYNAMIC TABLES LIKE 'totals_too' IN SCHEMA")
                                                .isEmpty()
                                        || random.nextBoolean()
                                ? "totals"
                                : "totals_too");
            }
            assertThat(
                            rows(
                                    session,
                                    "SELECT name, reinit_reason FROM TABLE(DYNAMIC_TABLE_REFRESH_HISTORY(RESULT_LIMIT => 10000)) WHERE refresh_action NOT IN ('INCREMENTAL', 'NO_DATA')"))
                    .isEmpty();
        }
    }

    private record Past(String clause, List<String> rows) {}

    private static void check(Session session, String totals) {
        session.dynamicTable(totals).refresh();
        assertThat(rows(session, "SELECT * FROM picked")).isEqualTo(rows(session, QUERIES.get("picked")));
        assertThat(rows(session, "SELECT * FROM " + totals)).isEqualTo(rows(session, QUERIES.get("totals")));
    }

    private static List<String> rows(Session session, String query) {
        return Lakes.rows(session, query).stream().sorted().toList();
    }
}
