package dev.firn.refresh;

import dev.firn.Lakehouse;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Random queries under random changes, with NULLs, duplicates and skew, against SQLite holding the same rows: a rerun
 * would share Firn's bugs. A round is one table refreshed and compared. {@code -Drounds} asks for more, and
 * {@code -Dseed} for others.
 */
class RefreshPropertyTest {
    private static final int ROUNDS = Integer.getInteger("rounds", 120);
    private static final long SEED = Long.getLong("seed", 1);

    @TempDir
    Path folder;

    private int runs;

    @Test
    void everyOperatorFollowsItsSources() throws SQLException {
        check(Scenarios.everyOperator(SEED));
    }

    @Test
    void nestedOperatorsAndChainsOfTablesFollowTheirSources() throws SQLException {
        for (long seed = SEED; seed < SEED + ROUNDS / Scenarios.ROUNDS; seed++) {
            check(Scenarios.nested(seed));
        }
    }

    private void check(Scenario scenario) throws SQLException {
        Optional<String> failure;
        try (Lakehouse lake = Lakehouse.open(folder.resolve("lake" + runs++).toString())) {
            failure = scenario.failure(lake, "default_wh");
        }
        if (failure.isEmpty()) {
            return;
        }
        if (scenario.queries().size() <= Scenarios.TABLES) {
            for (Scenario smaller : scenario.smaller().toList()) {
                check(smaller);
            }
        }
        throw new AssertionError(failure.get() + "\n" + scenario);
    }
}
