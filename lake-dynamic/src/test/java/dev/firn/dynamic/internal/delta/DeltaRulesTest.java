package dev.firn.dynamic.internal.delta;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.api.Row;
import dev.firn.dynamic.internal.delta.MemoryTables.Source;
import dev.firn.engine.spi.Warehouses;
import dev.firn.engine.spi.scan.VersionedSource;
import dev.firn.engine.spi.warehouse.Cancellation;
import dev.firn.engine.spi.warehouse.DuckDbLimits;
import dev.firn.engine.spi.warehouse.Warehouse;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.sql.spi.plan.Relation;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rules and the normal form, on plans over tables in memory. */
class DeltaRulesTest {
    private static final MemoryTables EMPTY = new MemoryTables(Map.of());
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
                "ROW_WISE   | SELECT k + v FROM a WHERE v > 1",
                "UNION_ALL  | SELECT k FROM a UNION ALL SELECT v FROM b",
                "INNER_JOIN | SELECT a.v, b.v FROM a JOIN b ON a.k = b.k",
                "INNER_JOIN | SELECT x.k, y.k FROM a x JOIN a y ON x.v < y.v",
                "OUTER_JOIN | SELECT a.v, b.v FROM a LEFT JOIN b ON a.k = b.k",
                "OUTER_JOIN | SELECT a.v, b.v FROM a FULL JOIN b ON a.k = b.k",
                "DEPENDENT  | SELECT k, v NOT IN (SELECT v FROM b) FROM a",
                "OUTER_JOIN | SELECT a.v, b.v FROM a ASOF JOIN b MATCH_CONDITION (a.v >= b.v) ON a.k = b.k",
                "OUTER_JOIN | SELECT a.v, b.v FROM a ASOF JOIN b MATCH_CONDITION (a.v > b.v)",
                "OUTER_JOIN | SELECT a.v, b.v FROM a ASOF JOIN b MATCH_CONDITION (COALESCE(b.v, 9) >= a.v)",
                "OUTER_JOIN | SELECT a.v, b.v FROM a ASOF JOIN b MATCH_CONDITION (a.v < b.v)",
                "DEPENDENT  | SELECT * FROM a WHERE v > (SELECT AVG(v) FROM b)",
                "DEPENDENT  | SELECT * FROM a WHERE v = (SELECT MAX(v) FROM b) OR k <= (SELECT SUM(k) - 9 FROM b)",
                "DEPENDENT  | SELECT k, (SELECT SUM(v) FROM b), EXISTS (SELECT 1 FROM b WHERE k = 1) FROM a",
                "DEPENDENT  | SELECT k, IFF(k > 9, 1 / (SELECT MIN(v) FROM b), 0) FROM a",
                "DEPENDENT  | SELECT k, (SELECT SUM(v) FROM b WHERE b.k = a.k AND b.v < a.v), (SELECT MIN(k) FROM b WHERE b.v = a.v) FROM a",
                "GROUPS     | SELECT k, COUNT(*), MAX(v) FROM a GROUP BY k",
                "GROUPS     | SELECT k, v, COUNT(*) FROM a GROUP BY ROLLUP (k, v)",
                "PARTITIONS | SELECT k, SUM(v) OVER (PARTITION BY k % 2) FROM a",
                "FIRST_ROWS | SELECT k, v FROM a ORDER BY v, k LIMIT 3 OFFSET 1",
                "OUTER_JOIN | SELECT k FROM a EXCEPT SELECT k FROM b"
            })
    void theOldRowsWithTheDeltaAreTheNewRows(DeltaRule rule, String sql) {
        assertThat(operators(EMPTY.normal(sql))).map(DeltaRule::of).contains(rule);
        Random random = new Random(sql.hashCode());
        for (int round = 0; round < 3; round++) {
            Map<String, List<List<Expr>>> before = new HashMap<>();
            Map<String, List<List<Expr>>> after = new HashMap<>();
            Map<String, DeltaDerivation.SourceChange> changes = new HashMap<>();
            for (String table : List.of("A", "B")) {
                List<List<Expr>> kept = MemoryTables.someRows(random, 5);
                List<List<Expr>> removed = MemoryTables.someRows(random, round);
                List<List<Expr>> added = MemoryTables.someRows(random, random.nextInt(3));
                before.put(table, concat(kept, removed));
                after.put(table, concat(kept, added));
                changes.put(
                        table,
                        new DeltaDerivation.SourceChange(
                                new Source(table, concat(kept, removed)),
                                new VersionedSource.Changes(relation(table, added), relation(table, removed))));
            }
            try (Workspace workspace = warehouse.open(new Cancellation())) {
                Delta delta =
                        new DeltaDerivation(changes, Instant.EPOCH, workspace).of(new MemoryTables(after).normal(sql));

                List<String> old = rows(Optional.of(new MemoryTables(before).bound(sql)), workspace);
                List<String> now = rows(Optional.of(new MemoryTables(after).bound(sql)), workspace);
                assertThat(concat(old, rows(delta.added(), workspace)))
                        .containsExactlyInAnyOrderElementsOf(concat(now, rows(delta.removed(), workspace)));
            }
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "SELECT k FROM a LIMIT 3                     | LIMIT without ORDER BY",
                "SELECT k, RANDOM() FROM a                   | a random function",
                "SELECT k, CURRENT_TIMESTAMP() FROM a        | the current time outside a condition",
                "WITH RECURSIVE r (n) AS (SELECT k FROM a UNION ALL SELECT n + 1 FROM r WHERE n < 3) SELECT n FROM r | recursion"
            })
    void whatRulesOutIncrementalRefreshIsNamed(String sql, String reason) {
        assertThat(FullRefreshReason.in(EMPTY.normal(sql), Optional.empty()))
                .get()
                .asString()
                .contains(reason);
    }

    @Test
    void theClockInAConditionRulesNothingOutAndPrunesNoScan() {
        Plan plan = EMPTY.normal("SELECT k FROM a WHERE v > YEAR(CURRENT_DATE()) AND k = 1");

        assertThat(FullRefreshReason.in(plan, Optional.empty())).isEmpty();
        assertThat(operators(plan, Plan.Scan.class))
                .singleElement()
                .satisfies(scan -> assertThat(scan.pruning()).hasSize(1).noneMatch(CurrentTime::isIn));
    }

    @Test
    void theNormalFormHasNoGroupingSetsAndPartitionsByColumnsAlone() {
        assertThat(operators(EMPTY.normal("SELECT k, COUNT(*) FROM a GROUP BY CUBE (k, v)"), Plan.Aggregate.class))
                .singleElement()
                .matches(aggregate ->
                        aggregate.sets().isEmpty() && aggregate.keys().size() == 3);
        assertThat(operators(EMPTY.normal("SELECT SUM(v) OVER (PARTITION BY k % 2) FROM a"), Plan.Window.class))
                .singleElement()
                .matches(window -> RegroupRule.keys(window).size() == 1);
    }

    private static List<Plan> operators(Plan plan) {
        List<Plan> all = new ArrayList<>();
        Plans.walk(plan, all::add);
        return all;
    }

    private static <P extends Plan> List<P> operators(Plan plan, Class<P> kind) {
        return operators(plan).stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    private static Optional<Relation> relation(String table, List<List<Expr>> rows) {
        return rows.isEmpty() ? Optional.empty() : Optional.of(new Source(table, rows));
    }

    private static List<String> rows(Optional<Plan> plan, Workspace workspace) {
        return plan.stream()
                .flatMap(each -> workspace.query(each).toList().stream())
                .map(Row::toString)
                .toList();
    }

    private static <T> List<T> concat(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
