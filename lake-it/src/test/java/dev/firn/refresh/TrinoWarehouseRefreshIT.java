package dev.firn.refresh;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.it.peer.TrinoCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

/**
 * {@link RefreshPropertyTest}'s scenarios with every step of every refresh on Trino. Both are held to SQLite's rows, so to
 * each other's. A round takes seconds, so by default only the start of one scenario runs. {@code -Drounds} asks for more, and {@code -Dseed} for others.
 */
class TrinoWarehouseRefreshIT {
    private static final int ROUNDS = Integer.getInteger("rounds", 0);
    private static final long SEED = Long.getLong("seed", 1);

    @TempDir
    Path folder;

    @Test
    void nestedOperatorsAndChainsOfTablesFollowTheirSources() throws IOException, SQLException {
        if (ROUNDS == 0) {
            check(Scenarios.nested(SEED).only(table -> table < 2).upTo(3));
        }
        for (long seed = SEED; seed < SEED + ROUNDS / Scenarios.ROUNDS; seed++) {
            check(Scenarios.nested(seed));
        }
    }

    /** With {@code -Devery=4}, it takes each fourth, and the seed says which. */
    @Test
    @EnabledIfEnvironmentVariable(named = "FIRN_IT_THOROUGH", matches = ".*")
    void everyOperatorFollowsItsSources() throws IOException, SQLException {
        int every = Integer.getInteger("every", 1);
        check(Scenarios.everyOperator(SEED).only(table -> table % every == SEED % every));
    }

    /** Trino neither sorts a VARIANT's arrays and objects nor compares its FLOATs, and its clock cannot be moved. */
    private static List<Step> forTrino(Scenario scenario) {
        Scenario unsorted = scenario.only(table -> scenario.only(other -> other == table).tables().stream()
                .map(read -> read.query().sql(Dialect.SQLITE))
                .noneMatch(sql -> Stream.of("x", "y")
                        .map(Column.J::sortKey)
                        .map(Dialect.SQLITE::of)
                        .anyMatch(sql::contains)));
        return Step.parse(Step.text(unsorted.script()).replace("PARSE_JSON('1e0')", "PARSE_JSON('1')")).stream()
                .filter(step -> step.kind() != Step.Kind.WAIT)
                .toList();
    }

    private void check(Scenario scenario) throws IOException, SQLException {
        List<Step> script = forTrino(scenario);
        TrinoCluster cluster = TrinoCluster.shared();
        try (Lakehouse lake = TrinoCluster.lakehouse()
                        .open(Files.createTempDirectory(folder, "lake").toString());
                Session session = lake.session()) {
            session.execute(cluster.createWarehouse("big", cluster.restCatalog()) + " SMALL_STEP_ROWS = 0");
            new ScriptCheck(script, () -> lake, "big").failure().ifPresent(failure -> {
                throw new AssertionError(failure + "\n" + Step.text(script));
            });
            session.execute("USE WAREHOUSE default_wh");
            assertThat(session.query(
                                    "SELECT MIN(trino_steps) > 0 FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLE_REFRESH_HISTORY(RESULT_LIMIT => 10000))"
                                            + " WHERE rows_inserted + rows_updated + rows_deleted > 0")
                            .toList())
                    .singleElement()
                    .hasToString("true");
        }
    }
}
