package dev.firn.upkeep;

import static dev.firn.testing.Lakes.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.JobResult;
import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.ErrorCode;
import dev.firn.dml.Upkeep.Step;
import dev.firn.dml.UpkeepResult;
import dev.firn.dynamic.RefreshAction;
import dev.firn.dynamic.RefreshResult;
import dev.firn.runtime.internal.lake.Instruments;
import dev.firn.testing.Lakes;
import dev.firn.testing.SteppedClock;
import dev.firn.volume.spi.file.FileInterceptor;
import dev.firn.volume.spi.file.FileOperation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What upkeep removes and what it keeps, as days go by and others work beside it. */
class UpkeepTest {
    private static final String BRIEF = "CREATE TRANSIENT TABLE t (n INT) DATA_RETENTION_TIME_IN_DAYS = 0";

    private final SteppedClock clock = new SteppedClock();
    private final AtomicReference<Runnable> atNextWrite = new AtomicReference<>();
    private Path folder;
    private Lakehouse lake;
    private Session session;

    @BeforeEach
    void open(@TempDir Path dir) {
        folder = dir;
        lake = Lakes.instrumented(
                dir,
                unused -> Instruments.of(clock).withFiles(new FileInterceptor() {
                    @Override
                    public void before(FileOperation operation) {}

                    @Override
                    public void after(FileOperation operation) {
                        boolean wroteData = operation.kind() == FileOperation.Kind.WRITE
                                && operation.location().endsWith(".parquet");
                        Optional.ofNullable(wroteData ? atNextWrite.getAndSet(null) : null)
                                .ifPresent(Runnable::run);
                    }
                }));
        session = lake.session();
    }

    @AfterEach
    void close() {
        lake.close();
    }

    private List<UpkeepResult> maintain() {
        List<UpkeepResult> results = session.upkeep().run();
        assertThat(results).allSatisfy(result -> assertThat(result.failure()).isEmpty());
        return results;
    }

    /** Lets days pass, and then runs upkeep until it has removed all that it may. */
    private void maintainAfter(int days) {
        clock.advance(Duration.ofDays(days));
        maintain();
        clock.advance(Duration.ofDays(1));
        maintain();
    }

    private void insert(String table, int... values) {
        for (int value : values) {
            session.execute("INSERT INTO " + table + " VALUES (?)", value);
        }
    }

    private List<Path> stored() throws IOException {
        return Lakes.filesUnder(folder.resolve("tables"));
    }

    private Table iceberg(String table) {
        return session.table(table).iceberg();
    }

    private List<String> numbers(String table) {
        return rows(session, "SELECT n FROM " + table + " ORDER BY n");
    }

    @Test
    void replacedFilesStayThroughTimeTravelAndFailSafeAndGoADayAfterExpiry() throws IOException {
        session.execute("CREATE TABLE t (n INT)");
        insert("t", 1, 2, 3, 4, 5);
        maintain();
        List<Path> all = stored();

        maintainAfter(6);
        assertThat(iceberg("t").snapshots()).hasSize(6);
        clock.advance(Duration.ofDays(1));
        maintain();
        assertThat(iceberg("t").snapshots()).hasSize(1);
        clock.advance(Duration.ofHours(23));
        maintain();
        assertThat(stored()).containsAll(all);

        clock.advance(Duration.ofHours(1));
        maintain();
        assertThat(stored())
                .containsExactlyInAnyOrderElementsOf(NeededFiles.of(iceberg("t")))
                .filteredOn(file -> file.toString().endsWith(".parquet"))
                .hasSize(1);
        assertThat(numbers("t")).containsExactly("1", "2", "3", "4", "5");
    }

    @Test
    void aDryRunReportsWhatTheRunThenDoesAndChangesNothing() throws IOException {
        session.execute(BRIEF);
        insert("t", 1, 2);
        maintain();
        session.executeScript("CREATE TABLE u (n INT)");
        insert("u", 1, 2, 3, 4, 5);
        clock.advance(Duration.ofDays(1));
        List<Path> all = stored();
        Function<List<UpkeepResult>, List<String>> counts = results -> results.stream()
                .filter(result -> result.removed() > 0)
                .map(result -> result.step() + " " + result.removed() + " " + result.bytes())
                .toList();

        List<String> planned = counts.apply(session.upkeep().dryRun().run());

        assertThat(stored()).containsExactlyInAnyOrderElementsOf(all);
        assertThat(planned).hasSize(2).isEqualTo(counts.apply(maintain()));
    }

    @Test
    void aDroppedTableGoesAfterFailSafeButForTheFilesThatFirnDidNotWrite() throws IOException {
        session.execute("CREATE TABLE t AS SELECT 1 AS n");
        List<Path> own = stored();
        Path home = NeededFiles.path(iceberg("t").location());
        List<Path> foreign = List.of(
                home.resolve("notes.txt"),
                home.resolve("data/00000-0-" + new UUID(1, 2) + "-0-00001.parquet"),
                home.resolve("metadata/00001-" + new UUID(1, 2) + ".metadata.json"),
                home.resolve("metadata/" + new UUID(1, 2) + "-m0.avro"),
                home.resolveSibling("other/data/" + new UUID(1, 2) + "-00000.parquet"));
        for (Path file : foreign) {
            Lakes.write(file, "theirs");
        }
        session.execute("DROP TABLE t");

        maintainAfter(6);
        assertThat(stored()).containsAll(own);

        maintainAfter(1);
        assertThat(stored()).containsExactlyInAnyOrderElementsOf(foreign);
    }

    @Test
    void aCloneKeepsTheFilesThatItSharesForAsLongAsItReadsThem() throws IOException {
        session.execute(BRIEF);
        insert("t", 1, 2);
        session.executeScript("""
                CREATE TRANSIENT TABLE c CLONE t; CREATE TRANSIENT TABLE cc CLONE c;
                TRUNCATE TABLE t; TRUNCATE TABLE c""");
        maintainAfter(0);
        session.executeScript("DROP TABLE t; DROP TABLE c");
        maintainAfter(2);
        assertThat(numbers("cc")).containsExactly("1", "2");
        assertThat(stored()).containsExactlyInAnyOrderElementsOf(NeededFiles.of(iceberg("cc")));

        session.execute("DROP TABLE cc");
        maintainAfter(2);
        assertThat(stored()).isEmpty();
    }

    @Test
    void timeTravelTagsAndUndropOutliveUpkeep() {
        session.execute("CREATE TRANSIENT TABLE t AS SELECT 1 AS n");
        session.executeScript("ALTER TABLE t CREATE TAG 'first'; INSERT OVERWRITE INTO t VALUES (2)");
        session.execute("INSERT OVERWRITE INTO t VALUES (3)");
        maintainAfter(5);
        session.execute("INSERT OVERWRITE INTO t VALUES (4)");
        clock.advance(Duration.ofHours(1));
        maintain();
        assertThat(iceberg("t").snapshots()).hasSize(3);
        assertThat(numbers("t AT (OFFSET => -7200)")).containsExactly("3");

        session.execute("DROP TABLE t");
        maintain();
        session.execute("UNDROP TABLE t");
        maintainAfter(5);

        assertThat(numbers("t")).containsExactly("4");
        assertThat(numbers("t AT (VERSION_TAG => 'first')")).containsExactly("1");
        assertThat(iceberg("t").snapshots()).hasSize(2);
    }

    @Test
    void expiryGivesWayToATagThatComesFirst() {
        session.execute("CREATE TRANSIENT TABLE t AS SELECT 1 AS n");

        clock.advance(Duration.ofHours(1));
        session.execute("INSERT OVERWRITE INTO t VALUES (2)");
        SteppedClock ahead = new SteppedClock();
        ahead.advance(Duration.ofDays(2));
        AtomicBoolean first = new AtomicBoolean(true);
        FileInterceptor tag = operation -> {
            if (operation.kind() == FileOperation.Kind.WRITE && first.getAndSet(false)) {
                session.execute("ALTER TABLE t CREATE TAG 'old' AT (OFFSET => -60)");
            }
        };
        try (Lakehouse other =
                Lakes.instrumented(folder, unused -> Instruments.of(ahead).withFiles(tag))) {
            other.session().execute("ALTER TABLE t EXPIRE SNAPSHOTS");
        }
        assertThat(numbers("t AT (VERSION_TAG => 'old')")).containsExactly("1");
    }

    @Test
    void theFolderOfATableThatWasNeverCommittedGoes() throws IOException {
        atNextWrite.set(() -> {
            throw ErrorCode.STORAGE_FAILURE.error("The disk is gone");
        });
        assertThatThrownBy(() -> session.execute("CREATE TABLE t AS SELECT 1 AS n"))
                .hasMessageContaining("disk is gone");
        assertThat(stored()).isNotEmpty();

        maintainAfter(0);

        assertThat(folder.resolve("tables/main/public")).isEmptyDirectory();
    }

    @Test
    void nothingInAVolumeIsDeletedWhileOneOfItsTablesCannotBeRead() throws IOException {
        session.executeScript(BRIEF + "; CREATE TABLE broken AS SELECT 1 AS n");
        insert("t", 1, 2);
        maintain();
        Files.delete(NeededFiles.path(iceberg("broken").currentSnapshot().manifestListLocation()));
        List<Path> all = stored();
        clock.advance(Duration.ofDays(1));

        assertThatThrownBy(() -> session.execute("ALTER ACCOUNT REMOVE ORPHAN FILES"))
                .hasMessageContaining("does not exist");
        assertThat(stored()).containsExactlyInAnyOrderElementsOf(all);
    }

    @Test
    void aWriterWhoseFileWasTakenForAnOrphanCannotCommitWhateverItsClockSays() {
        session.execute(BRIEF);
        SteppedClock ahead = new SteppedClock();
        try (Lakehouse other = Lakes.instrumented(folder, unused -> Instruments.of(ahead))) {
            atNextWrite.set(() -> {
                other.session().upkeep().run();
                ahead.advance(Duration.ofDays(1));
                other.session().upkeep().run();
            });
            assertThatThrownBy(() -> insert("t", 1)).hasMessageContaining("upkeep may have removed its files");
        }
        insert("t", 2);
        assertThat(numbers("t")).containsExactly("2");
    }

    @Test
    void aFileThatWasOnceTakenForAnOrphanStaysForItsReadersAfterItHasExpired() throws IOException {
        session.execute(BRIEF);
        atNextWrite.set(() -> lake.session().upkeep().run());
        insert("t", 1);
        Table reader = iceberg("t");
        clock.advance(Duration.ofDays(1));

        session.execute("TRUNCATE TABLE t");
        maintain();

        assertThat(iceberg("t").snapshots()).hasSize(1);
        assertThat(stored()).containsAll(NeededFiles.of(reader));
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void compactionNeitherRevivesNorLosesRowsThatChangeMeanwhile(int version) {
        session.execute(
                "CREATE TABLE t ICEBERG_VERSION = " + version + " AS SELECT * FROM VALUES (1), (2), (3), (4) v (n)");
        insert("t", 5);
        atNextWrite.set(() -> lake.session().executeScript("DELETE FROM t WHERE n = 2; INSERT INTO t VALUES (6)"));
        assertThat(rows(session, "ALTER TABLE t COMPACT"))
                .singleElement()
                .asString()
                .contains("COMPACT|3|1");
        assertThat(numbers("t")).containsExactly("1", "3", "4", "5", "6");

        insert("t", 7);
        atNextWrite.set(() -> lake.session().execute("ALTER TABLE t COMPACT"));
        session.execute("UPDATE t SET n = 10 * n WHERE n = 3");
        assertThat(atNextWrite.get()).isNull();
        assertThat(numbers("t")).containsExactly("1", "4", "5", "6", "7", "30");
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void aDynamicTableStaysIncrementalThroughUpkeepOfItsSourceAndOfItself(int version) {
        session.executeScript("""
                %s ICEBERG_VERSION = %s;
                CREATE DYNAMIC ICEBERG TABLE d TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL ICEBERG_VERSION = %2$s
                  AS SELECT n %% 3 AS k, SUM(n) AS total, AVG(n) AS mean FROM t GROUP BY 1;
                CREATE DYNAMIC TABLE e TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS SELECT * FROM d""".formatted(BRIEF, version));
        for (int round = 1; round <= 3; round++) {
            insert("t", round, round + 10);
            session.execute("DELETE FROM t WHERE n = ?", round - 1);
            session.upkeep().steps(Step.values()).run();
            maintainAfter(20);

            assertThat(session.dynamicTable("e").refresh().action()).isEqualTo(RefreshAction.INCREMENTAL);
            assertThat(session.dynamicTable("d").history())
                    .last()
                    .extracting(RefreshResult::action)
                    .isEqualTo(RefreshAction.INCREMENTAL);
            assertThat(rows(session, "SELECT * FROM e ORDER BY 1"))
                    .isEqualTo(rows(session, "SELECT n % 3, SUM(n), AVG(n) FROM t GROUP BY 1 ORDER BY 1"));
        }
    }

    @Test
    void aFrontierIsKeptUntilItsDynamicTableIsGoneForGood() {
        session.execute(BRIEF);
        insert("t", 1);
        session.execute("CREATE DYNAMIC TABLE d TARGET_LAG = DOWNSTREAM AS SELECT n FROM t");
        long frontier = iceberg("t").currentSnapshot().snapshotId();
        session.executeScript("TRUNCATE TABLE t; DROP DYNAMIC TABLE d");

        maintainAfter(0);
        assertThat(iceberg("t").snapshot(frontier)).isNotNull();

        maintainAfter(8);
        assertThat(iceberg("t").snapshot(frontier)).isNull();
    }

    @Test
    void runDueRunsEachJobOnceInItsInterval() {
        session.execute(BRIEF);
        insert("t", 1, 2);

        assertThat(lake.runDue())
                .containsExactly(
                        new JobResult("upkeep/tables", Optional.empty()),
                        new JobResult("upkeep/files", Optional.empty()));
        assertThat(iceberg("t").snapshots()).hasSize(1);
        assertThat(lake.runDue()).isEmpty();

        clock.advance(Duration.ofHours(1));
        assertThat(lake.runDue()).map(JobResult::name).containsExactly("upkeep/tables");
    }
}
