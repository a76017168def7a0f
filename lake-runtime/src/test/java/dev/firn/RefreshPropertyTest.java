package dev.firn;

import static dev.firn.Lakes.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.dynamic.RefreshAction;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Random changes, with NULLs and duplicates, against SQLite holding the same rows: a rerun would share Firn's bugs. */
class RefreshPropertyTest {
    private static final int ROUNDS = Integer.getInteger("rounds", 5);

    /** Each may read those before it, as D0, D1 and so on. */
    private static final List<String> QUERIES = List.of(
            "SELECT k, v + 1 AS v FROM a WHERE v <> 2 OR v IS NULL",
            "SELECT k, v FROM a UNION ALL SELECT v, k FROM b",
            "SELECT a.k, a.v + b.v AS v FROM a JOIN b ON a.k = b.k",
            "SELECT x.v AS k, y.v FROM a x, a y WHERE x.k = y.k AND x.v <= y.v",
            "SELECT k, SUM(v) AS s, COUNT(v) AS c, COUNT(*) AS n FROM d1 GROUP BY k",
            "SELECT SUM(d0.v * d2.v) AS s, COUNT(*) AS n FROM d0 JOIN d2 ON d0.k = d2.k",
            "SELECT SUM(v) + 1 AS s FROM b GROUP BY k + v",
            "SELECT k, MIN(v) AS lo, COUNT(DISTINCT v) AS n FROM b GROUP BY k HAVING COUNT(*) > 1",
            "WITH g AS (SELECT k, MAX(v) AS v FROM a GROUP BY k) SELECT x.k, y.k AS j FROM g x JOIN g y ON x.v = y.v",
            "SELECT k FROM a UNION SELECT s FROM d4");

    @ParameterizedTest
    @CsvSource({"1, 2", "2, 3"})
    void everyTableEqualsItsQueryAfterAnIncrementalRefresh(long seed, int version, @TempDir Path folder)
            throws SQLException {
        Random random = new Random(seed);
        try (Lakehouse lake = Lakehouse.open(folder.toString());
                Session firn = lake.session();
                Connection sqlite = DriverManager.getConnection("jdbc:sqlite::memory:");
                Statement oracle = sqlite.createStatement()) {
            for (String table : List.of("a", "b")) {
                firn.execute("CREATE TABLE " + table + " (k INT, v INT) ICEBERG_VERSION = " + version);
                oracle.execute("CREATE TABLE " + table + " (k INT, v INT)");
            }
            for (int i = 0; i < QUERIES.size(); i++) {
                firn.execute("CREATE DYNAMIC TABLE d" + i + " TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL"
                        + " ICEBERG_VERSION = " + version + " AS " + QUERIES.get(i));
                oracle.execute("CREATE VIEW d" + i + " AS " + QUERIES.get(i));
            }
            List<String> log = new ArrayList<>();
            for (int round = 0; round < ROUNDS; round++) {
                for (int changes = 2 + random.nextInt(3); changes > 0; changes--) {
                    log.add(change(random, round));
                    firn.execute(log.get(log.size() - 1));
                    oracle.execute(log.get(log.size() - 1));
                }
                firn.execute(IntStream.range(0, QUERIES.size())
                        .mapToObj(i -> "d" + i)
                        .collect(Collectors.joining(", ", "ALTER DYNAMIC TABLE ", " REFRESH")));
                for (int i = 0; i < QUERIES.size(); i++) {
                    assertThat(rows(firn, "SELECT * FROM d" + i))
                            .as("%s after %s", QUERIES.get(i), log)
                            .containsExactlyInAnyOrderElementsOf(expected(oracle, "SELECT * FROM d" + i));
                }
            }
            for (int i = 0; i < QUERIES.size(); i++) {
                assertThat(firn.dynamicTable("d" + i).history())
                        .hasSize(ROUNDS + 1 + (int) readersAtCreation(i))
                        .allMatch(each ->
                                each.action() == RefreshAction.INCREMENTAL || each.action() == RefreshAction.NO_DATA);
            }
        }
    }

    /** Creating a table refreshes those that it reads, and the ones that they read. */
    private static long readersAtCreation(int table) {
        return IntStream.range(0, QUERIES.size())
                .filter(other -> QUERIES.get(other).contains("d" + table))
                .map(other -> 1 + (int) readersAtCreation(other))
                .sum();
    }

    private static String change(Random random, int round) {
        String table = random.nextBoolean() ? "a" : "b";
        String where = " WHERE " + (random.nextBoolean() ? "k" : "v")
                + (random.nextInt(4) == 0 ? " IS NULL" : " = " + random.nextInt(4));
        return switch (round == 0 ? 0 : random.nextInt(4)) {
            case 1 -> "DELETE FROM " + table + where;
            case 2 -> "UPDATE " + table + " SET " + (random.nextBoolean() ? "k" : "v") + " = " + value(random) + where;
            default ->
                IntStream.range(0, 2 + random.nextInt(5))
                        .mapToObj(i -> "(" + value(random) + ", " + value(random) + ")")
                        .collect(Collectors.joining(", ", "INSERT INTO " + table + " VALUES ", ""));
        };
    }

    private static String value(Random random) {
        return random.nextInt(5) == 0 ? "NULL" : String.valueOf(random.nextInt(4));
    }

    private static List<String> expected(Statement oracle, String sql) throws SQLException {
        List<String> rows = new ArrayList<>();
        try (ResultSet result = oracle.executeQuery(sql)) {
            while (result.next()) {
                StringJoiner row = new StringJoiner("|");
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    row.add(Objects.toString(result.getString(i), "NULL"));
                }
                rows.add(row.toString());
            }
        }
        return rows;
    }
}
