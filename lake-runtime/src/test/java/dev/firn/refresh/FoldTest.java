package dev.firn.refresh;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.Row;
import dev.firn.api.ScalarFunction;
import dev.firn.dynamic.RefreshAction;
import dev.firn.dynamic.RefreshResult;
import dev.firn.testing.Lakes;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which changes are folded into stored groups without reading the source, and that the others still come out right. */
class FoldTest {
    private static final int ROWS = 5000;

    @TempDir
    Path folder;

    private final LongAdder calls = new LongAdder();
    private Lakehouse lake;
    private Session session;
    private String query;

    @BeforeEach
    void open() {
        lake = Lakehouse.builder()
                .function(ScalarFunction.of("counted", Long.class, Long.class, n -> {
                    calls.increment();
                    return n;
                }))
                .open(folder.toString());
        session = lake.session();
        session.execute("CREATE TABLE t (id INT, k INT, n INT, x FLOAT)");
        fill(ROWS);
        // These have a file of their own, so a change of them reads nothing else unless a group is computed again.
        session.execute(
                "INSERT INTO t VALUES (-1, 1, 50, 0.3), (-2, 2, 51, 7.7), (-3, NULL, NULL, NULL), (-4, 1, 52, 3)");
    }

    @AfterEach
    void close() {
        lake.close();
    }

    private void fill(int rows) {
        session.execute("""
            INSERT INTO t SELECT i, NULLIF(i %% 5, 0), i * 37 %% 101, (i * 7919 %% 10007)::FLOAT / 10 - 100
            FROM (SELECT SEQ8() AS i FROM TABLE(GENERATOR(ROWCOUNT => %d)))""".formatted(rows));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "COUNT(*), SUM(n), AVG(n), COUNT_IF(n > 50), VARIANCE(n), REGR_COUNT(n, x)",
                "MIN(n), MAX(x), MAX(n::STRING)",
                "SUM(x), AVG(x), SUM(x * n)",
                "STDDEV(n), STDDEV_POP(x), VAR_SAMP(x), VAR_POP(x), COVAR_POP(x, id), COVAR_SAMP(x, x + n), CORR(x, x + n)",
                "MIN_BY(id, x * 10000 + id), MAX_BY(n, id)"
            })
    void ordinaryChangesAreFoldedWithoutTheSource(String aggregates) {
        create("SELECT k, " + named(aggregates) + " FROM t GROUP BY k");
        folds("INSERT INTO t VALUES (-5, 1, 53, 1.5), (-6, 7, 54, 2.5), (-7, 8, NULL, NULL)");
        folds("UPDATE t SET n = n + 1, x = x * 2, k = IFF(id = -2, 3, k) WHERE id < 0");
        folds("DELETE FROM t WHERE id < 0");
        change("DELETE FROM t WHERE n IN (0, 100) OR x > 890 OR x < -90 OR id > 4990");
        change("DELETE FROM t WHERE id > 6");
    }

    @Test
    void aggregatesThatCannotBeUndoneFoldAddedRows() {
        create("SELECT k, "
                + named("ANY_VALUE(k * 2), BITOR_AGG(n), BITAND_AGG(n), BITXOR_AGG(id), BOOLOR_AGG(n > 100)")
                + " FROM t GROUP BY k");
        folds("INSERT INTO t VALUES (-5, 1, 128, 1), (-6, 7, 5, 2), (-7, 8, NULL, NULL)");
        change("DELETE FROM t WHERE id IN (-5, -6, 3)");
    }

    @Test
    void onlyTheGroupThatLosesItsExtremeIsComputedAgain() {
        fill(30_000);
        session.execute("INSERT INTO t VALUES (-5, 9, 1, 0), (-6, 9, 2, 0), (-7, 9, 3, 0)");
        create("SELECT k, MIN(n) least FROM t GROUP BY k");
        assertThat(folds("DELETE FROM t WHERE id = -5").rowsUpdated()).isEqualTo(1);
    }

    @Test
    void anExtremeThatManyRowsShareIsConfirmedByASample() {
        fill(500_000);
        create("SELECT MIN(counted(n)) least, MAX(id) last, BOOLAND_AGG(n > 5) all_large FROM t");
        session.execute("DELETE FROM t WHERE id BETWEEN 1 AND 300");
        calls.reset();
        refresh();
        assertThat(calls.sum()).isLessThan(150_000);
        assertThat(change("DELETE FROM t WHERE n = 0 OR id = 499999").rowsUpdated())
                .isEqualTo(1);
    }

    @Test
    void aFloatSumIsAFunctionOfItsRowsAlone() {
        create("SELECT k, SUM(x) total, AVG(x) mean FROM t GROUP BY k");
        List<?> first = Lakes.rows(session, "SELECT * FROM d ORDER BY k");
        for (String value : List.of("1e14", "-0.1", "2e-8")) {
            session.execute("INSERT INTO t VALUES (-9, 1, 0, " + value + ")");
            refresh();
            folds("DELETE FROM t WHERE id = -9");
        }
        for (String value : List.of("1e300", "1e-300", "'NaN'::FLOAT", "'-inf'::FLOAT")) {
            folds("INSERT INTO t SELECT -9, 1, 0, " + value + " UNION ALL SELECT -9, 9, 0, " + value);
            change("DELETE FROM t WHERE id = -9");
        }
        assertThat(Lakes.rows(session, "SELECT * FROM d ORDER BY k")).isEqualTo(first);
    }

    @Test
    void aVarianceThatCancelsIsComputedAgain() {
        session.execute("INSERT INTO t VALUES (-5, 9, 0, 0.1), (-6, 9, 0, 0.1), (-7, 9, 0, 0.1)");
        create("SELECT k, STDDEV(x + 1e4) spread FROM t GROUP BY k");
        folds("INSERT INTO t VALUES (-9, 1, 0, 1e13), (-9, 9, 0, 5)");
        change("DELETE FROM t WHERE id = -9");
    }

    @Test
    void topRowsNeedTheSourceOnlyWhenAStoredRowGoes() {
        create("SELECT k, id, n FROM t QUALIFY RANK() OVER (PARTITION BY k ORDER BY id DESC) <= 2");
        folds("UPDATE t SET id = IFF(id = -1, 9000, id), n = n + 1 WHERE id < 0");
        assertThat(change("DELETE FROM t WHERE id IN (9000, 4995, -2)").rowsInserted())
                .isEqualTo(2);
    }

    @Test
    void aRunningTotalIsComputedFromTheStoredRows() {
        create(
                "SELECT id, SUM(n) OVER (PARTITION BY k ORDER BY id) total, LAG(n) OVER (PARTITION BY k ORDER BY id) prior FROM t");
        assertThat(change("UPDATE t SET id = 9000 - id WHERE id < 0").rowsRead().orElseThrow())
                .isLessThan(ROWS * 3 / 2);
        change("DELETE FROM t WHERE id % 7 = 0");
    }

    @Test
    void equalRowsOfAWindowComeAndGoOneByOne() {
        create("SELECT k, n, MAX(n) OVER (PARTITION BY k) most FROM t");
        assertThat(change("DELETE FROM t WHERE id IN (1, 506, 7)").rowsDeleted())
                .isEqualTo(3);
        assertThat(change("INSERT INTO t SELECT * FROM t WHERE n = 3").rowsDeleted())
                .isZero();
    }

    @Test
    void rowsWithoutAKeyAreFoundInALargeAndWideTable() {
        fill(20_000);
        create("SELECT k, NULLIF(n, 5) n, "
                + IntStream.range(0, 40)
                        .mapToObj(i -> "NULLIF(id % 1000, " + i + ") c" + i)
                        .collect(Collectors.joining(", "))
                + " FROM t");
        session.execute("INSERT INTO t VALUES (-5, 77, 1, 0), (-6, 78, NULL, 0)");
        refresh();
        assertThat(change("DELETE FROM t WHERE id IN (-5, -6)").rowsDeleted()).isEqualTo(2);
        assertThat(change("DELETE FROM t WHERE id IN (3, 5, 19999)").rowsDeleted())
                .isEqualTo(5);
    }

    @Test
    void aLargeResultIsWrittenAsADifferenceOnlyIfThatIsSmall() {
        fill(250_000);
        session.execute("""
            CREATE DYNAMIC TABLE d TARGET_LAG = DOWNSTREAM REFRESH_MODE = FULL AS
            SELECT id, IFF(n = 1000, -1, 0)::NUMBER(38, 0) wide, IFF(n = 1001, 'a', NULL) text, x FROM t""");
        session.execute("UPDATE t SET n = 1000 + id % 3 WHERE id IN (3, 4, 5, 6000)");
        session.execute("INSERT INTO t SELECT * FROM t WHERE id = 7");
        RefreshResult few = session.dynamicTable("d").refresh();
        assertThat(List.of(few.rowsDeleted(), few.rowsInserted())).containsExactly(5L, 7L);

        session.execute("UPDATE t SET x = x + 1 WHERE id % 10 <> 0");
        assertThat(session.dynamicTable("d").refresh().rowsDeleted()).isGreaterThan(250_000);
        assertThat(Lakes.rows(session, "SELECT id, x FROM d EXCEPT SELECT id, x FROM t"))
                .isEmpty();
    }

    private static String named(String aggregates) {
        String[] each = aggregates.split("(?<=\\)), ");
        return IntStream.range(0, each.length).mapToObj(i -> each[i] + " a" + i).collect(Collectors.joining(", "));
    }

    private void create(String sql) {
        query = sql;
        session.execute("CREATE DYNAMIC TABLE d TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS " + sql);
    }

    private RefreshResult folds(String statement) {
        RefreshResult result = change(statement);
        assertThat(result.rowsRead().orElseThrow()).as(statement).isLessThan(ROWS / 10);
        return result;
    }

    private RefreshResult change(String statement) {
        session.execute(statement);
        RefreshResult result = refresh();
        List<Row> found = session.query("SELECT * FROM d ORDER BY ALL").toList();
        List<Row> expected =
                session.query("SELECT * FROM (" + query + ") ORDER BY ALL").toList();
        assertThat(found).hasSameSizeAs(expected);
        for (int i = 0; i < found.size(); i++) {
            for (int j = 0; j < found.get(i).values().size(); j++) {
                assertClose(found.get(i).get(j), expected.get(i).get(j));
            }
        }
        return result;
    }

    private static void assertClose(@Nullable Object found, @Nullable Object expected) {
        if (found instanceof Double number && expected instanceof Double other && !other.equals(number)) {
            assertThat(number).isCloseTo(other, withinPercentage(1e-8));
        } else {
            assertThat(found).isEqualTo(expected);
        }
    }

    private RefreshResult refresh() {
        RefreshResult result = session.dynamicTable("d").refresh();
        assertThat(result.action()).isEqualTo(RefreshAction.INCREMENTAL);
        return result;
    }
}
