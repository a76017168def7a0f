package dev.firn.refresh;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.dynamic.RefreshAction;
import dev.firn.dynamic.internal.definition.DynamicTableDefinition;
import dev.firn.engine.spi.table.TableSource;
import dev.firn.engine.spi.table.TableWriter;
import dev.firn.runtime.internal.lake.Instruments;
import dev.firn.runtime.internal.lake.OpenLakehouse;
import dev.firn.runtime.internal.session.OpenSession;
import dev.firn.runtime.internal.settings.Settings;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.statement.spi.StatementHandler;
import dev.firn.testing.Lakes;
import dev.firn.testing.SteppedClock;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What becomes of a dynamic table's Iceberg table over its life. */
class DynamicLifecycleTest {
    private final SteppedClock clock = new SteppedClock();
    private Path folder;
    private OpenLakehouse lake;
    private OpenSession session;

    @BeforeEach
    void open(@TempDir Path temporary) {
        folder = temporary;
        reopen();
        session.execute("CREATE TABLE t (k INT, n INT)");
    }

    private void reopen() {
        lake = OpenLakehouse.open(folder.toString(), Settings.of(Map.of(), Map.of()), Instruments.of(clock));
        session = lake.session();
    }

    @AfterEach
    void close() {
        lake.close();
    }

    private Table iceberg() {
        return session.dynamicTable("d").iceberg();
    }

    private long commits() {
        return session.run(
                StatementHandler.Effect.READ,
                context -> context.engine().catalog().jobs().version());
    }

    @Test
    void anUnchangedCreateOrAlterCommitsNothing() {
        String create =
                "CREATE OR ALTER DYNAMIC ICEBERG TABLE d TARGET_LAG = '1 hour' PARTITION BY (BUCKET(2, k)) CLUSTER BY (n)"
                        + " BASE_LOCATION = 'here/' TARGET_FILE_SIZE = '16MB' IMMUTABLE WHERE (k < 0) AS SELECT k, n, NULL AS nothing, 1 AS one, [1] AS list FROM t";
        session.execute(create);
        long before = commits();

        session.execute(create);

        assertThat(commits()).isEqualTo(before);
    }

    @Test
    void aChangedCreateOrAlterKeepsTheUuidAndTheFieldIdsOfColumnsThatStay() {
        session.execute(
                "CREATE DYNAMIC ICEBERG TABLE d TARGET_LAG = '1 hour' TARGET_FILE_SIZE = '16MB' AS SELECT k, n, n::NUMBER(9, 2) AS price FROM t");
        UUID uuid = iceberg().uuid();

        session.execute(
                "CREATE OR ALTER DYNAMIC ICEBERG TABLE d TARGET_LAG = '1 hour' AS SELECT n::NUMBER(12, 2) AS price, -n AS m, k FROM t");

        assertThat(iceberg().uuid()).isEqualTo(uuid);
        assertThat(iceberg().schema().columns())
                .map(field -> field.name() + "=" + field.fieldId())
                .containsExactly("price=3", "m=4", "k=1");
        assertThat(iceberg().properties()).containsEntry("write.target-file-size-bytes", String.valueOf(128 << 20));
    }

    @Test
    void aColumnThatMovesToAnotherFieldIsWrittenAgainEvenIfItsValuesStay() {
        session.execute("INSERT INTO t VALUES (1, 2)");
        session.execute("CREATE DYNAMIC ICEBERG TABLE d TARGET_LAG = '1 hour' AS SELECT n FROM t");

        session.execute("CREATE OR ALTER DYNAMIC ICEBERG TABLE d TARGET_LAG = '1 hour' AS SELECT n * 1.0 AS n FROM t");

        assertThat(iceberg().currentSnapshot().schemaId())
                .isEqualTo(iceberg().schema().schemaId());
        assertThat(iceberg().currentSnapshot().summary())
                .containsEntry("added-records", "1")
                .containsEntry("total-records", "1");
    }

    @Test
    void scheduledRefreshesAddEachRowOnceAcrossRestartsAndCompactions() {
        session.execute("CREATE DYNAMIC TABLE step TARGET_LAG = DOWNSTREAM AS SELECT n FROM t");
        session.execute("CREATE DYNAMIC TABLE d TARGET_LAG = '1 minute' AS SELECT n FROM step");
        for (int round = 1; round <= 5; round++) {
            session.execute("INSERT INTO t VALUES (1, 1)");
            clock.advance(Duration.ofMinutes(1));
            assertThat(lake.runDue()).allMatch(job -> job.failure().isEmpty());

            assertThat(Lakes.rows(session, "SELECT COUNT(*) FROM d")).containsExactly(String.valueOf(round));
            session.executeScript("ALTER DYNAMIC TABLE step COMPACT; ALTER DYNAMIC TABLE d COMPACT");
            lake.close();
            reopen();
        }
    }

    @Test
    void aRewriteThatLostTheStoredStateIsNoticedBehindFirnsOwnCompaction() {
        session.execute("INSERT INTO t VALUES (1, 2), (2, 4)");
        session.execute(
                "CREATE DYNAMIC TABLE d TARGET_LAG = '1 minute' AS SELECT k, AVG(n)::INT AS mean FROM t GROUP BY k");
        session.run(StatementHandler.Effect.WRITE, context -> {
            TableSource visible = TableSource.of(context.transaction()
                    .tables()
                    .load(context.objects().list(DynamicTableDefinition.KIND).get(0)));
            TableWriter writer = new TableWriter(visible, context.transaction(), context.workspace());
            for (int key = 1; key <= 2; key++) {
                Plan rows = Plan.Scan.of(visible);
                writer.insert(
                        Plans.filter(rows, Exprs.equal(rows.output().get(0).reference(), Exprs.of(key))));
            }
            writer.deleteAll();
            return writer.stage();
        });
        session.executeScript("ALTER DYNAMIC TABLE d COMPACT; INSERT INTO t VALUES (1, 6)");
        assertThat(iceberg().currentSnapshot().operation()).isEqualTo("replace");

        assertThat(session.dynamicTable("d").refresh().action()).isEqualTo(RefreshAction.REINITIALIZE);
        assertThat(Lakes.rows(session, "SELECT * FROM d")).containsExactlyInAnyOrder("1|4", "2|4");
    }

    @Test
    void refreshesCompactTheirFilesAndExpireTheirSnapshotsWithNoScheduler() {
        session.execute(
                "CREATE TRANSIENT DYNAMIC TABLE d TARGET_LAG = '1 minute' DATA_RETENTION_TIME_IN_DAYS = 0 AS SELECT k, SUM(n) AS total FROM t GROUP BY k");
        for (int round = 0; round < 30; round++) {
            session.execute("INSERT INTO t VALUES (?, 1), (? + 1, 1)", round, round);
            clock.advance(Duration.ofMinutes(1));
            assertThat(session.dynamicTable("d").refresh().action()).isEqualTo(RefreshAction.INCREMENTAL);
        }

        Map<String, String> summary = iceberg().currentSnapshot().summary();
        assertThat(Integer.parseInt(summary.get("total-data-files"))).isLessThan(10);
        assertThat(Integer.parseInt(summary.get("total-delete-files"))).isLessThan(10);
        assertThat(iceberg().snapshots()).hasSizeLessThan(15);
        assertThat(Lakes.rows(session, "SELECT COUNT(*), SUM(total) FROM d")).containsExactly("31|60");
    }
}
