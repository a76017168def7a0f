package dev.firn.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.api.ErrorCode;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Statements that are very long or very deep. The {@code limits} benchmark shows how their time grows. */
class LimitsTest extends Queries {
    private static final int DEEP = 900;

    /** Text that wraps a column in itself. */
    private static final List<List<String>> NESTINGS = List.of(
            List.of("(", ")"),
            List.of("ABS(", ")"),
            List.of("CAST(", " AS INT)"),
            List.of("", "::VARCHAR"),
            List.of("", " * 1"),
            List.of("0 + (", ")"),
            List.of("- ", ""),
            List.of("CASE WHEN n > 0 THEN ", " END"),
            List.of("(SELECT ", ")"));

    @BeforeAll
    static void createTable() {
        session.execute("CREATE TABLE t AS SELECT 1::INT AS n");
    }

    private static String nested(List<String> nesting, int depth) {
        return "SELECT " + nesting.get(0).repeat(depth) + "n" + nesting.get(1).repeat(depth) + " FROM t";
    }

    private static void assertRefused(String sql) {
        assertThatThrownBy(() -> rows(sql)).hasFieldOrPropertyWithValue("code", ErrorCode.LIMIT_EXCEEDED);
    }

    @Test
    void nineHundredLevelsWork() {
        for (List<String> nesting : NESTINGS) {
            assertThat(rows(nested(nesting, DEEP))).as("%s", nesting).containsExactly("1");
        }
        assertThat(rows("SELECT n FROM (".repeat(DEEP) + "SELECT n FROM t" + ")".repeat(DEEP)))
                .containsExactly("1");
    }

    @Test
    void moreThanAThousandLevelsOrSixteenMegabytesAreRefused() {
        for (List<String> nesting : NESTINGS) {
            assertRefused(nested(nesting, 1001));
        }
        assertRefused(nested(NESTINGS.get(0), 1_000_000));
        assertRefused("SELECT '" + "x".repeat(16 << 20) + "'");
    }

    @Test
    void longListsWork() {
        assertThat(rows("SELECT n FROM t WHERE n IN (" + list(10_000, Integer::toString, ", ") + ")"))
                .containsExactly("1");
        assertThat(rows("SELECT SUM($1) FROM (" + list(1_000, i -> "SELECT " + i, " UNION ALL ") + ")"))
                .containsExactly("499500");
        assertThat(rows("SELECT SUM($1), MAX($2) FROM VALUES " + list(100_000, i -> "(" + i + ", 'r" + i + "')", ", ")))
                .containsExactly("4999950000|r99999");
    }

    private static String chain(String first, String step) {
        return first + " AS a0, " + list(50, i -> step.replace("#", "a" + i) + " AS a" + (i + 1), ", ");
    }

    @Test
    void aliasesThatEachUseTheLastOneTwiceDoNotBlowUp() {
        for (String block : List.of(
                chain("n", "# + #") + " FROM t WHERE a50 > 0",
                chain("n", "# + #") + " FROM t GROUP BY n",
                chain("n", "# + #") + " FROM t JOIN (SELECT 0 AS zero) ON a50 > zero",
                chain("n", "IFF(# > 0, # * 2, #)") + ", COUNT(*) FROM t GROUP BY ALL",
                chain("SUM(n)", "# + #") + " FROM t HAVING a50 > 0",
                chain("SUM(n) OVER ()", "# + #") + " FROM t QUALIFY a50 > 0",
                chain("n", "(SELECT # + # FROM t)") + " FROM t")) {
            assertThat(rows("SELECT a50 FROM (SELECT " + block + ")")).containsExactly(Long.toString(1L << 50));
        }
        assertThatThrownBy(() -> rows("SELECT " + chain("SUM(n)", "# + #") + " FROM t WHERE a50 > 0"))
                .hasFieldOrPropertyWithValue("code", ErrorCode.INVALID_STATEMENT);
    }

    @Test
    void tablesOfWithThatEachUseTheLastOneTwiceDoNotBlowUp() {
        for (String step : List.of("SELECT a.n + b.n AS n FROM # a, # b", "SELECT n + n AS n FROM #")) {
            String chain = list(50, i -> "c" + (i + 1) + " AS (" + step.replace("#", "c" + i) + ")", ", ");
            assertThat(rows("WITH c0 AS (SELECT n FROM t), " + chain + " SELECT n FROM c50 WHERE n > 0"))
                    .containsExactly(Long.toString(1L << 50));
        }
    }
}
