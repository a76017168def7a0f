package dev.firn.dynamic.internal.delta;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.api.FirnException;
import dev.firn.api.Row;
import dev.firn.dynamic.internal.normal.CheapShapes;
import dev.firn.dynamic.internal.normal.NormalForm;
import dev.firn.dynamic.internal.normal.RepeatedGroups;
import dev.firn.dynamic.internal.normal.TieBreaking;
import dev.firn.engine.spi.Warehouses;
import dev.firn.engine.spi.warehouse.Cancellation;
import dev.firn.engine.spi.warehouse.DuckDbLimits;
import dev.firn.engine.spi.warehouse.Warehouse;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.optimize.Optimizer;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each rewrite gives the rows of the query as it is bound, on tables with NULLs, duplicates, zeros and no rows. */
class CheapShapesTest {
    private static final MemoryTables EMPTY = new MemoryTables(Map.of());
    private static final int ROUNDS = 6;
    private static Warehouse warehouse;

    @BeforeAll
    static void open(@TempDir Path scratch) {
        warehouse = Warehouses.embedded(new DuckDbLimits(Optional.empty(), Optional.of(1), scratch, Optional.empty()));
    }

    @AfterAll
    static void close() {
        warehouse.close();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "SEMI            | SELECT * FROM a WHERE EXISTS (SELECT * FROM b WHERE b.k = a.k)",
                "SEMI            | SELECT * FROM a WHERE EXISTS (SELECT 1 FROM b WHERE b.k = a.k AND b.v <> a.v AND a.v > 0)",
                "ANTI            | SELECT * FROM a WHERE NOT EXISTS (SELECT 1 FROM b WHERE b.k = a.k AND a.v > 1 AND b.v < 3)",
                "ANTI            | SELECT * FROM a WHERE NOT EXISTS (SELECT 1 FROM b WHERE b.k > a.k)",
                "SEMI            | SELECT * FROM a WHERE k IN (SELECT k FROM b GROUP BY k HAVING SUM(v) > 1)",
                "SEMI            | SELECT * FROM a WHERE (k, v) IN (SELECT v, k FROM b)",
                "SEMI            | SELECT * FROM a WHERE v IN (SELECT v FROM b WHERE b.k <= a.k)",
                "SEMI ANTI       | SELECT * FROM a WHERE k IN (SELECT k FROM b WHERE NOT EXISTS (SELECT 1 FROM c WHERE c.v = b.v))",
                "SEMI SEMI       | SELECT * FROM a WHERE EXISTS (SELECT 1 FROM b WHERE b.k = a.k AND b.v IN (SELECT v FROM c))",
                "SEMI            | SELECT * FROM a WHERE EXISTS (SELECT v FROM b WHERE b.k = a.k GROUP BY v HAVING COUNT(*) > 1)",
                "INNER SEMI      | SELECT * FROM a, b WHERE a.k = b.k AND b.v IN (SELECT v FROM c)",
                "SEMI LEFT       | SELECT * FROM a LEFT JOIN b ON a.k = b.k WHERE b.v IN (SELECT v FROM c)",
                "ANTI LEFT       | SELECT * FROM a LEFT JOIN b ON a.k = b.k WHERE NOT EXISTS (SELECT 1 FROM c WHERE c.v = b.v)",
                "LEFT ANTI       | SELECT * FROM a WHERE v NOT IN (SELECT v FROM b WHERE b.k = a.k)",
                "LEFT            | SELECT * FROM a WHERE v = 0 OR k IN (SELECT k FROM b)",
                "LEFT LEFT       | SELECT k, v IN (SELECT v FROM b WHERE b.k = a.k) FROM a",
                "LEFT            | SELECT k, EXISTS (SELECT 1 FROM b WHERE b.k IS NOT DISTINCT FROM a.k) FROM a",
                "LEFT            | SELECT k, SUM(IFF(v IN (SELECT v FROM b), 1, 0)) FROM a GROUP BY k",
                "LEFT            | SELECT k, (SELECT COUNT(*) FROM b WHERE b.k = a.k) FROM a",
                "LEFT            | SELECT k, (SELECT COALESCE(MAX(v), a.v) FROM b WHERE b.k = a.k AND a.v > 0) FROM a",
                "LEFT SEMI       | SELECT k, (SELECT ARRAY_SIZE(ARRAY_AGG(v)) FROM b WHERE b.k = a.k) FROM a",
                "LEFT            | SELECT k, (SELECT APPROX_COUNT_DISTINCT(v) FROM b WHERE b.k = a.k) FROM a",
                "LEFT SEMI       | SELECT k, (SELECT LISTAGG(v) WITHIN GROUP (ORDER BY v) FROM b WHERE b.k = a.k) FROM a",
                "LEFT            | SELECT * FROM a WHERE (SELECT COUNT(v) FROM b WHERE b.k = a.k) < 2",
                "LEFT            | SELECT * FROM a WHERE (SELECT MIN(v) FROM b WHERE b.k = a.k) IS NULL",
                "LEFT            | SELECT * FROM a WHERE (SELECT SUM(v) FROM b WHERE b.k = a.k) BETWEEN 1 AND 3 OR v = 0",
                "INNER           | SELECT * FROM a WHERE v < (SELECT 0.8 * AVG(v) FROM b WHERE b.k = a.k)",
                "INNER INNER SEMI | SELECT * FROM a, c WHERE a.k = c.k AND c.v IN (1, 2) AND a.v <= (SELECT MAX(v) FROM b WHERE b.k = a.k)",
                "LEFT            | SELECT k, (SELECT v FROM b WHERE b.k = a.k ORDER BY v DESC LIMIT 1) FROM a",
                "LEFT            | SELECT * FROM a, LATERAL (SELECT COUNT(*) AS n, SUM(v) AS s FROM b WHERE b.k = a.k) WHERE n < 3",
                "LEFT            | SELECT * FROM a LEFT JOIN LATERAL (SELECT v, COUNT(*) FROM b WHERE b.k = a.k GROUP BY v) g ON g.v > a.v",
                "INNER           | SELECT * FROM a, LATERAL (SELECT v FROM b WHERE b.k = a.k ORDER BY v LIMIT 2)",
                "SEMI ANTI       | WITH w AS (SELECT * FROM a WHERE v > 0) SELECT * FROM w WHERE k IN (SELECT v FROM w) AND NOT EXISTS (SELECT 1 FROM w x WHERE x.k = w.k AND x.v > w.v)",
                "INNER           | SELECT * FROM a, b WHERE (a.k = b.k AND a.v = 1 AND b.v > 0) OR (b.k = a.k AND a.v = 2)"
            })
    void subqueriesBecomeJoins(String kinds, String sql) {
        Plan plan = cheap(EMPTY, sql);

        assertThat(operators(plan, Plan.class)).flatMap(Plan::exprs).noneMatch(Exprs::hasSubquery);
        assertThat(operators(plan, Plan.Join.class))
                .noneMatch(Plan.Join::lateral)
                .allMatch(join ->
                        sql.contains("b.k > a.k") || !JoinKeys.of(join).terms().isEmpty())
                .map(join -> join.kind().name())
                .containsExactlyInAnyOrder(kinds.split(" "));
        assertSameRows(sql);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT * FROM a WHERE v NOT IN (SELECT v FROM b)",
                "SELECT * FROM a WHERE k = 1 OR v NOT IN (SELECT b.v FROM b JOIN c ON b.k = c.k)",
                "SELECT k, v IN (SELECT v FROM b), v NOT IN (SELECT k FROM b WHERE k > 1) FROM a",
                "SELECT * FROM a WHERE NOT (k > 1 AND v IN (SELECT v FROM b))",
                "SELECT * FROM a WHERE (k, v) NOT IN (SELECT k, v FROM b)",
                "SELECT * FROM a WHERE v > ALL (SELECT v FROM b WHERE b.k = a.k)",
                "SELECT * FROM a, b WHERE a.k = b.k AND b.v >= (SELECT AVG(v) FROM c)",
                "SELECT k, (SELECT SUM(v) FROM b WHERE b.k < a.k) FROM a",
                "SELECT * FROM a WHERE EXISTS (SELECT COUNT(*) FROM b WHERE b.k = a.k)",
                "SELECT * FROM a WHERE EXISTS (SELECT 1 FROM b WHERE b.k = a.k AND EXISTS (SELECT 1 FROM c WHERE c.k = b.v AND c.v = a.v))",
                "SELECT * FROM a LEFT JOIN LATERAL (SELECT COUNT(*) AS n FROM b WHERE b.k = a.k) ON n > 1"
            })
    void whatStaysASubqueryInPartKeepsItsRows(String sql) {
        assertSameRows(sql);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT k, COUNT(DISTINCT v) FROM a GROUP BY k",
                "SELECT COUNT(DISTINCT v), COUNT(*), SUM(k), MIN(k), AVG(DISTINCT v) FROM a",
                "SELECT k, COUNT(DISTINCT k), COUNT(DISTINCT v), SUM(DISTINCT v % 2), COUNT(v) FROM a GROUP BY k",
                "SELECT COUNT(DISTINCT a.v), COUNT(DISTINCT b.v), MAX(a.k) FROM a JOIN b ON a.k = b.k",
                "SELECT COUNT(DISTINCT k, v), COUNT(DISTINCT IFF(k > 1, v, NULL)) FROM a",
                "SELECT k, COUNT(DISTINCT v), COUNT(DISTINCT k, v), COUNT(*) FROM a GROUP BY ROLLUP (k)",
                "SELECT k, v, GROUPING(k, v), COUNT(*), COUNT(k), AVG(v), MIN(k) FROM a GROUP BY CUBE (k, v)",
                "SELECT k, v, SUM(k) FROM a GROUP BY GROUPING SETS ((k), (v), ())"
            })
    void distinctValuesAndGroupingSetsBecomePlainGroups(String sql) {
        assertThat(operators(cheap(EMPTY, sql), Plan.Aggregate.class))
                .allMatch(aggregate -> aggregate.sets().isEmpty())
                .flatMap(Plan::exprs)
                .noneMatch(function -> ((Expr.Aggregate) function).distinct());
        assertSameRows(sql);
    }

    @ParameterizedTest
    @ValueSource(strings = {"COUNT(*), AVG(v), SUM(k), GROUPING(k)", "COUNT(v), MAX(k)"})
    void aRollupCanRepeatGroupsAndNotRows(String functions) {
        String sql = "SELECT k, v, " + functions + " FROM a GROUP BY ROLLUP (k, v)";
        for (int count : List.of(0, 30)) {
            MemoryTables tables = new MemoryTables(Map.of("A", MemoryTables.someRows(new Random(1), count)));
            Plan plan = Plans.transform(cheap(tables, sql), RepeatedGroups::of);

            assertThat(operators(plan, Plan.Join.class))
                    .singleElement()
                    .matches(join -> join.left() instanceof Plan.Aggregate);
            assertThat(rows(plan)).containsExactlyInAnyOrderElementsOf(rows(tables.bound(sql)));
        }
    }

    /** Each table has a zero under a key that the other lacks. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT k FROM a WHERE EXISTS (SELECT 1 FROM b WHERE b.k = a.k) AND 6 / v > 1",
                "SELECT k FROM a WHERE k NOT IN (SELECT 7 FROM b) AND 6 / v > 1",
                "SELECT k FROM a WHERE (SELECT SUM(6 / v) FROM b WHERE b.k = a.k) > 1",
                "SELECT k FROM a WHERE (SELECT 6 / SUM(v) FROM b WHERE b.k = a.k) > 1",
                "SELECT k FROM a WHERE 6 / (SELECT SUM(v) FROM b WHERE b.k = a.k) > 1",
                "SELECT k FROM a, LATERAL (SELECT SUM(v) AS s FROM b WHERE b.k = a.k) WHERE 6 / s > 1",
                "SELECT k FROM a WHERE v <> 0 AND 4 / v IN (SELECT v FROM b)"
            })
    void nothingFailsOnARowThatTheQueryKeepsFromIt(String sql) {
        MemoryTables tables =
                new MemoryTables(Map.of("A", List.of(row(1, 2), row(7, 0)), "B", List.of(row(1, 2), row(8, 0))));

        assertThat(rows(cheap(tables, sql))).singleElement().asString().contains("1");
    }

    @Test
    void aScalarSubqueryWithSeveralRowsStillFails() {
        MemoryTables tables = new MemoryTables(Map.of("A", List.of(row(1, 2)), "B", List.of(row(1, 2), row(1, 3))));
        Plan plan = cheap(tables, "SELECT (SELECT v FROM b WHERE b.k = a.k) FROM a");

        assertThatThrownBy(() -> rows(plan)).isInstanceOf(FirnException.class);
    }

    @Test
    void anAsOfJoinGivesTheSameOfTiedRowsInAnyOrder() {
        String sql = "SELECT b.v FROM a ASOF JOIN b MATCH_CONDITION (a.k >= b.k)";
        List<List<Expr>> tied = new ArrayList<>(List.of(row(1, 5), row(1, 3), row(1, 4), row(0, 1)));
        for (int turn = 0; turn < tied.size(); turn++) {
            Collections.rotate(tied, 1);
            MemoryTables tables = new MemoryTables(Map.of("A", List.of(row(2, 0)), "B", tied));

            assertThat(rows(TieBreaking.broken(cheap(tables, sql), Optional.empty())))
                    .singleElement()
                    .asString()
                    .contains("3");
        }
    }

    private static void assertSameRows(String sql) {
        Random random = new Random(sql.hashCode());
        for (int round = 0; round < ROUNDS; round++) {
            MemoryTables tables = new MemoryTables(Map.of(
                    "A", MemoryTables.someRows(random, round == 1 ? 0 : 12),
                    "B", MemoryTables.someRows(random, round * 2),
                    "C", MemoryTables.someRows(random, 5)));

            assertThat(rows(cheap(tables, sql))).containsExactlyInAnyOrderElementsOf(rows(tables.bound(sql)));
        }
    }

    private static Plan cheap(MemoryTables tables, String sql) {
        return NormalForm.of(CheapShapes.of(Optimizer.optimize(tables.bound(sql)), true));
    }

    private static List<Expr> row(long k, long v) {
        return List.of(Exprs.of(k), Exprs.of(v));
    }

    private static <P extends Plan> List<P> operators(Plan plan, Class<P> kind) {
        List<Plan> all = new ArrayList<>();
        Plans.walk(plan, all::add);
        return all.stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    private static List<String> rows(Plan plan) {
        try (Workspace workspace = warehouse.open(new Cancellation())) {
            return workspace.query(plan).toList().stream().map(Row::toString).toList();
        }
    }
}
