package dev.firn.upkeep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.FirnException;
import dev.firn.dynamic.RefreshAction;
import dev.firn.runtime.internal.lake.Instruments;
import dev.firn.testing.Lakes;
import dev.firn.volume.spi.file.FileOperation;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.io.CloseableIterable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Retention and Fail-safe, under a clock that the test moves. */
class TimeTravelTest {
    private static final Instant START = Instant.parse("2026-03-01T00:00:00Z");

    private final AtomicReference<Runnable> meanwhile = new AtomicReference<>();
    private volatile Instant now = START;
    private Path folder;
    private Lakehouse lake;
    private Session session;

    @BeforeEach
    void open(@TempDir Path temporary) {
        folder = temporary;
        Clock clock = ((InstantSource) () -> now).withZone(ZoneOffset.UTC);
        lake = Lakes.instrumented(folder, unused -> Instruments.of(clock).withFiles(this::interrupt));
        session = lake.session();
        session.executeScript("CREATE TABLE t (n INT); INSERT INTO t VALUES (1)");
        at(1, "INSERT INTO t VALUES (2)");
    }

    @AfterEach
    void close() {
        lake.close();
    }

    private void interrupt(FileOperation operation) {
        Runnable action = operation.location().contains("/c.") ? meanwhile.getAndSet(null) : null;
        if (action != null) {
            action.run();
        }
    }

    private void at(int hour, String script) {
        now = START.plus(Duration.ofHours(hour));
        session.executeScript(script);
    }

    private static String hour(int hour) {
        return "'" + START.plus(Duration.ofHours(hour)) + "'::TIMESTAMP_TZ";
    }

    private List<Object> values(String from) {
        return session.query("SELECT n FROM " + from + " ORDER BY n").toList().stream()
                .map(row -> row.get(0))
                .toList();
    }

    private void refused(String sql, String words) {
        assertThatThrownBy(() -> session.execute(sql))
                .isInstanceOf(FirnException.class)
                .hasMessageContaining(words);
    }

    @Test
    void atIncludesACommitAtThePointAndBeforeDoesNot() {
        at(2, "DELETE FROM t");

        assertThat(values("t AT(TIMESTAMP => " + hour(1) + ")")).containsExactly(1L, 2L);
        assertThat(values("t BEFORE(TIMESTAMP => " + hour(1) + ")")).containsExactly(1L);
        assertThat(values("t AT(OFFSET => -3600)")).containsExactly(1L, 2L);
        assertThat(values("t AT(OFFSET => -3600.001)")).containsExactly(1L);
        assertThat(values("t AT(OFFSET => 0)")).isEmpty();
        refused("SELECT * FROM t BEFORE(TIMESTAMP => " + hour(0) + ")", "did not exist yet");
        refused("SELECT * FROM t AT(TIMESTAMP => " + hour(3) + ")", "in the future");
    }

    @Test
    void aTimestampWithoutAZoneCountsAsUtc() {
        at(12, "ALTER SESSION SET TIMEZONE = 'America/Los_Angeles'");

        assertThat(values("t AT(TIMESTAMP => '2026-03-01 00:30:00'::TIMESTAMP_NTZ)"))
                .containsExactly(1L);
        assertThat(values("t AT(TIMESTAMP => '2026-03-01 00:30:00')")).containsExactly(1L);
        assertThat(values("t AT(TIMESTAMP => '2026-03-01 00:30:00'::TIMESTAMP_LTZ)"))
                .containsExactly(1L, 2L);
    }

    @Test
    void retentionEndsEveryWayIntoThePastButATag() {
        at(2, """
                SET second = (SELECT version FROM TABLE(TABLE_VERSIONS('t')) WHERE is_current);
                ALTER TABLE t CREATE TAG 'first' AT(OFFSET => -7200);
                DELETE FROM t;
                SET deleted = LAST_QUERY_ID()""");
        at(25, "SELECT 1");
        assertThat(values("t AT(TIMESTAMP => " + hour(1) + ")")).containsExactly(1L, 2L);
        assertThat(values("t AT(VERSION => $second)")).containsExactly(1L, 2L);

        at(27, "SELECT 1");
        for (String point : List.of(
                "AT(TIMESTAMP => " + hour(2) + ")", "AT(VERSION => $second)", "BEFORE(STATEMENT => $deleted)")) {
            refused("SELECT * FROM t " + point, "Time travel data is not available for table MAIN.PUBLIC.T");
            refused("CREATE TABLE c CLONE t " + point, "retention");
            refused("ALTER TABLE t ROLLBACK " + point, "retention");
        }
        assertThat(values("t AT(VERSION_TAG => 'first')")).containsExactly(1L);
    }

    @Test
    void aQueryIdLastsFourteenDays() {
        at(
                2,
                "CREATE TABLE long (n INT) DATA_RETENTION_TIME_IN_DAYS = 90; INSERT INTO long VALUES (1); SET id = LAST_QUERY_ID()");
        at(14 * 24, "DELETE FROM long");
        assertThat(values("long AT(STATEMENT => $id)")).containsExactly(1L);

        at(14 * 24 + 3, "SELECT 1");
        refused("SELECT * FROM long AT(STATEMENT => $id)", "not found");
        assertThat(values("long AT(TIMESTAMP => " + hour(2) + ")")).containsExactly(1L);
    }

    @Test
    void aDroppedTablePassesFromTimeTravelToFailSafeAndIsThenGone() {
        at(2, "DROP TABLE t");
        at(25, "SELECT 1");
        assertThat(session.query("SHOW TABLES HISTORY").toList()).hasSize(1);

        at(26, "SELECT 1");
        assertThat(session.query("SHOW TABLES HISTORY").toList()).isEmpty();
        refused("UNDROP TABLE t", "SYSTEM$RECOVER_TABLE");

        at(2 + 8 * 24 - 1, "SELECT SYSTEM$RECOVER_TABLE('t', 'back')");
        assertThat(values("back")).containsExactly(1L, 2L);

        at(2 + 8 * 24, "INSERT INTO back VALUES (3)");
        refused("SELECT SYSTEM$RECOVER_TABLE('t', 'again')", "No dropped table");
        assertThat(values("back")).containsExactly(1L, 2L, 3L);
    }

    @Test
    void failSafeRecoversWhicheverTableHadTheNameAtATime() {
        at(2, "CREATE OR REPLACE TABLE t AS SELECT 3::INT AS n");
        at(3, "UPDATE t SET n = 4");
        at(
                8 * 24,
                "SELECT SYSTEM$RECOVER_TABLE('t', 'a', " + hour(0) + "); SELECT SYSTEM$RECOVER_TABLE('t', 'b', "
                        + hour(2) + ")");

        assertThat(values("a")).containsExactly(1L);
        assertThat(values("b")).containsExactly(3L);
        at(8 * 24 + 3, "SELECT 1");
        refused("SELECT SYSTEM$RECOVER_TABLE('t', 'c', " + hour(2) + ")", "Neither Time Travel nor Fail-safe");
    }

    @Test
    void aTransientTableHasNoFailSafe() {
        at(2, "CREATE TRANSIENT TABLE draft CLONE t; CREATE TRANSIENT TABLE gone CLONE t; DROP TABLE gone");
        at(27, "SELECT 1");

        refused("SELECT SYSTEM$RECOVER_TABLE('gone', 'back')", "No dropped table");
        refused("SELECT SYSTEM$RECOVER_TABLE('draft', 'back', " + hour(2) + ")", "Neither");
    }

    @Test
    void failSafeRecoversATableThatWentWithItsSchema() {
        at(2, "CREATE SCHEMA s; CREATE TABLE s.inside CLONE public.t; DROP SCHEMA s; USE SCHEMA public");
        at(72, "SELECT SYSTEM$RECOVER_TABLE('s.inside', 'back')");

        refused("UNDROP SCHEMA s", "retention ended");
        assertThat(values("back")).containsExactly(1L, 2L);
    }

    @Test
    void aContainerIsClonedOnlyAsFarBackAsItAndItsTablesReach() {
        at(2, """
                CREATE SCHEMA s DATA_RETENTION_TIME_IN_DAYS = 5;
                CREATE TABLE long CLONE public.t;
                CREATE TABLE short CLONE public.t DATA_RETENTION_TIME_IN_DAYS = 1""");
        at(48, "DELETE FROM long");
        String clone = "CREATE SCHEMA c CLONE s AT(TIMESTAMP => " + hour(3) + ")";

        refused(clone, "not available for table MAIN.S.SHORT");
        session.execute(clone + " IGNORE TABLES WITH INSUFFICIENT DATA RETENTION");
        assertThat(values("c.long")).containsExactly(1L, 2L);
        refused("SELECT * FROM c.short", "does not exist");

        at(6 * 24, "DROP SCHEMA c");
        refused(clone + " IGNORE TABLES WITH INSUFFICIENT DATA RETENTION", "not available for schema MAIN.S");
    }

    @Test
    void upkeepLeavesWhatTagsClonesRollbacksAndFailSafeNeed() {
        at(2, """
                ALTER TABLE t CREATE TAG 'two';
                CREATE TABLE gone AS SELECT 7::INT AS n;
                CREATE TABLE heir CLONE gone;
                CREATE DYNAMIC TABLE d TARGET_LAG = DOWNSTREAM AS SELECT n FROM t;
                INSERT OVERWRITE INTO t VALUES (3);
                CREATE SCHEMA copy CLONE public;
                USE SCHEMA public;
                DROP TABLE gone""");
        for (int day : new int[] {3, 5, 7}) {
            at(day * 24, "ALTER ACCOUNT MAINTAIN");
        }
        session.execute("SELECT SYSTEM$RECOVER_TABLE('t', 'early', " + hour(0) + ")");
        session.execute("DROP TABLE copy.gone");
        for (int day : new int[] {20, 22, 24}) {
            at(day * 24, "ALTER ACCOUNT MAINTAIN");
        }

        assertThat(values("early")).containsExactly(1L);
        assertThat(values("heir")).containsExactly(7L);
        assertThat(session.dynamicTable("copy.d").refresh().action()).isEqualTo(RefreshAction.INCREMENTAL);
        assertThat(values("copy.d")).containsExactly(3L);
        session.execute("ALTER TABLE t ROLLBACK AT(VERSION_TAG => 'two')");
        session.execute("ALTER TABLE t DROP TAG 'two'");
        for (int day : new int[] {40, 42, 44}) {
            at(day * 24, "ALTER ACCOUNT MAINTAIN");
        }
        assertThat(values("t")).containsExactly(1L, 2L);
    }

    @Test
    void aCloneStartsAgainIfItsSourceMovesBeforeItCommits() {
        meanwhile.set(() -> {
            try (Session other = lake.session()) {
                other.execute("INSERT INTO t VALUES (3)");
            }
        });
        session.execute("CREATE TABLE c CLONE t");

        assertThat(values("c")).containsExactly(1L, 2L, 3L);
    }

    @Test
    void theFilesOfARollbackOrACloneHoldTheDefaultOfALaterColumn() throws IOException {
        at(
                2,
                "ALTER TABLE t ADD COLUMN m INT DEFAULT 7; ALTER TABLE t CREATE TAG 'old' AT(OFFSET => -7200);"
                        + " CREATE TABLE c CLONE t AT(VERSION_TAG => 'old'); ALTER TABLE t ROLLBACK AT(OFFSET => -7200)");

        for (String name : List.of("t", "c")) {
            try (CloseableIterable<FileScanTask> files =
                    session.table(name).iceberg().newScan().includeColumnStats().planFiles()) {
                assertThat(files)
                        .singleElement()
                        .satisfies(task -> assertThat(task.file().valueCounts()).containsEntry(2, 1L));
            }
        }
    }

    @Test
    void aCloneWritesOneMetadataFileAndNothingElse() throws IOException {
        List<Path> before = Lakes.filesUnder(folder);
        session.execute("CREATE TABLE c CLONE t");

        assertThat(Lakes.filesUnder(folder))
                .filteredOn(file -> !before.contains(file) && !file.startsWith(folder.resolve("cache")))
                .singleElement()
                .asString()
                .endsWith(".metadata.json");
    }
}
