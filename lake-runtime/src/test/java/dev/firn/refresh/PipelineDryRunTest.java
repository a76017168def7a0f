package dev.firn.refresh;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.FirnException;
import dev.firn.runtime.spi.dryrun.DryRun;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Dry runs of the statements of dynamic tables, materialized views, streams and tasks. A dry run fails if it writes. */
class PipelineDryRunTest {
    private static final String PIPELINE = """
            CREATE TABLE fresh (n INT); INSERT INTO fresh VALUES (1);
            CREATE DYNAMIC TABLE manual SCHEDULER = DISABLE AS SELECT n FROM fresh;
            CREATE DYNAMIC TABLE d TARGET_LAG = '5 minutes' IMMUTABLE WHERE (n < 0) BACKFILL FROM fresh
              AS SELECT n FROM manual UNION ALL SELECT n FROM stored UNION ALL SELECT n FROM DYNAMIC_TABLE_REFRESH_BOUNDARY(manual);
            CREATE OR ALTER DYNAMIC TABLE stored TARGET_LAG = '2 minutes' AS SELECT n, n + 1 AS m FROM source;
            CREATE MATERIALIZED VIEW v AS SELECT n FROM d;
            CREATE STREAM s ON DYNAMIC TABLE d;
            CREATE TASK t WHEN SYSTEM$STREAM_HAS_DATA('s') CONFIG = '{"password": "hunter2"}' AS INSERT INTO fresh SELECT n FROM s;
            """;

    @TempDir
    static Path folder;

    @BeforeAll
    static void makeALakehouse() {
        try (Lakehouse lake = Lakehouse.open(folder.toString());
                Session session = lake.session()) {
            session.executeScript("""
                    CREATE TABLE source AS SELECT 1 AS n;
                    CREATE DYNAMIC TABLE stored TARGET_LAG = '1 minute' AS SELECT n FROM source;
                    CREATE MATERIALIZED VIEW stale AS SELECT n FROM source; CREATE STREAM old ON TABLE source;
                    CREATE TASK resumed SCHEDULE = '1 minute' AS SELECT 1; ALTER TASK resumed RESUME;
                    INSERT INTO source VALUES (2)""");
        }
    }

    @Test
    void laterStatementsUseWhatEarlierOnesDefine() {
        try (DryRun run = new DryRun(folder.toString())) {
            run.check(PIPELINE);

            assertThat(run.check("""
                    SELECT m FROM stored; SELECT * FROM v, s, stale, old; SELECT METADATA$IS_FROZEN FROM d;
                    SELECT SYSTEM$STREAM_HAS_DATA('old'); INSERT INTO source SELECT n FROM old;
                    ALTER DYNAMIC TABLE d REFRESH; ALTER MATERIALIZED VIEW stale REFRESH FULL; EXECUTE TASK resumed;
                    ALTER DYNAMIC TABLE d SET TARGET_LAG = '1 hour'; ALTER DYNAMIC TABLE d SUSPEND; ALTER TASK t RESUME;
                    CREATE OR ALTER TASK resumed SCHEDULE = '2 minutes' AS SELECT 2; EXPLAIN DYNAMIC TABLE d;
                    CREATE DYNAMIC TABLE d2 CLONE d; CREATE TABLE plain CLONE d; CREATE STREAM s2 CLONE s; CREATE TASK t2 CLONE t;
                    SHOW DYNAMIC TABLES; SHOW MATERIALIZED VIEWS; SHOW STREAMS; SELECT GET_DDL('schema', 'public');
                    CREATE SCHEMA copied CLONE public; DROP DYNAMIC TABLE public.stored""")).isEqualTo(23);
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "CREATE DYNAMIC TABLE e TARGET_LAG = '1 minute' AS SELECT n FROM d   | shorter than",
                "CREATE DYNAMIC TABLE e TARGET_LAG = DOWNSTREAM AS SELECT m FROM d   | Column M not found",
                "CREATE DYNAMIC TABLE e TARGET_LAG = DOWNSTREAM AS SELECT n FROM v   | cannot read",
                "CREATE OR ALTER DYNAMIC TABLE stored TARGET_LAG = DOWNSTREAM AS SELECT n FROM d | cycle",
                "CREATE MATERIALIZED VIEW w AS SELECT n FROM d LIMIT 1               | LIMIT",
                "CREATE STREAM a ON DYNAMIC TABLE d APPEND_ONLY = TRUE               | standard changes only",
                "CREATE TASK u AFTER resumed AS SELECT 1                             | not suspended",
                "ALTER DYNAMIC TABLE missing REFRESH                                 | MISSING",
                "EXECUTE TASK missing                                                | MISSING",
                "SELECT SYSTEM$STREAM_HAS_DATA('missing')                            | MISSING"
            })
    void aMistakeIsFound(String statement, String problem) {
        try (DryRun run = new DryRun(folder.toString())) {
            run.check(PIPELINE);

            assertThatThrownBy(() -> run.check(statement))
                    .isInstanceOf(FirnException.class)
                    .hasMessageContaining(problem);
        }
    }
}
