package dev.firn.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.JobResult;
import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.FirnException;
import dev.firn.catalog.spi.job.Jobs;
import dev.firn.dynamic.RefreshReport;
import dev.firn.runtime.internal.lake.Instruments;
import dev.firn.runtime.internal.lake.OpenLakehouse;
import dev.firn.runtime.internal.schedule.Dispatcher;
import dev.firn.runtime.internal.settings.Settings;
import dev.firn.testing.Lakes;
import dev.firn.testing.SteppedClock;
import dev.firn.volume.spi.file.FileOperation;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Schedules under a clock that the test moves. */
class SchedulerTest {
    private final SteppedClock clock = new SteppedClock();
    private final List<RefreshReport> reports = new CopyOnWriteArrayList<>();
    private volatile Consumer<String> onDataRead = location -> {};
    private Path folder;
    private OpenLakehouse lake;
    private Session session;

    @BeforeEach
    void open(@TempDir Path temporary) {
        folder = temporary;
        // Every run starts at the same place between two ticks.
        long second = (clock.instant().getEpochSecond() / 3072 + 1) * 3072 + 5;
        clock.advance(Duration.between(clock.instant(), Instant.ofEpochSecond(second)));
        lake = OpenLakehouse.open(
                folder.toString(),
                Settings.of(Map.of(), Map.of()),
                Instruments.of(clock).withFiles(operation -> {
                    if (operation.kind() == FileOperation.Kind.READ
                            && operation.location().endsWith(".parquet")) {
                        onDataRead.accept(operation.location());
                    }
                }));
        session = lake.session();
        session.executeScript("CREATE TABLE t (n INT); CREATE TABLE u (n INT)");
        lake.runDue();
    }

    @AfterEach
    void close() {
        lake.close();
    }

    private void create(String... tables) {
        for (String table : tables) {
            String[] parts = table.split("\\|");
            session.execute("CREATE DYNAMIC TABLE " + parts[0] + " TARGET_LAG = '" + parts[1] + "' AS " + parts[2]);
        }
        lake.addRefreshListener(reports::add);
    }

    /** Does what a scheduler would, in this thread. */
    private void runFor(Duration time) {
        Instant end = clock.instant().plus(time);
        Dispatcher dispatcher = lake.newDispatcher();
        while (clock.instant().isBefore(end)) {
            Dispatcher.Pass pass = dispatcher.pass(Runnable::run, result -> {});
            if (!pass.started()) {
                clock.advance(Duration.between(clock.instant(), pass.next().isBefore(end) ? pass.next() : end));
            }
        }
    }

    private List<RefreshReport> reportsOf(String table) {
        return reports.stream()
                .filter(report -> report.table().last().equals(table))
                .toList();
    }

    private List<Instant> dataTimestamps(String table) {
        return reportsOf(table).stream()
                .map(report -> report.result().orElseThrow().dataTimestamp())
                .toList();
    }

    private List<String> states(String table) {
        return Lakes.rows(
                session,
                "SELECT state FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLE_REFRESH_HISTORY(NAME => ?)) WHERE refresh_trigger = 'SCHEDULED' ORDER BY data_timestamp",
                table);
    }

    private List<String> suspended() {
        return Lakes.rows(
                session, "SHOW DYNAMIC TABLES ->> SELECT \"name\" FROM $1 WHERE \"scheduling_state\" = 'SUSPENDED'");
    }

    @Test
    void tablesWithDifferentLagsShareDataTimestampsAndDownstreamFollowsItsConsumer() {
        create(
                "quick|1 minute|SELECT n FROM t",
                "step|DOWNSTREAM|SELECT n FROM t",
                "unread|DOWNSTREAM|SELECT n FROM t",
                "slow|5 minutes|SELECT n FROM quick UNION ALL SELECT n FROM step");
        session.execute("INSERT INTO t VALUES (1)");

        runFor(Duration.ofMinutes(16));

        assertThat(dataTimestamps("QUICK")).hasSizeBetween(19, 21).containsAll(dataTimestamps("SLOW"));
        assertThat(dataTimestamps("SLOW")).hasSizeBetween(4, 5).isEqualTo(dataTimestamps("STEP"));
        assertThat(reportsOf("UNREAD")).isEmpty();
        assertThat(Lakes.rows(session, "SELECT n FROM slow")).containsExactly("1", "1");
    }

    @Test
    void aSlowRefreshShortensThePeriod() {
        create("d|1 minute|SELECT n FROM t");
        onDataRead = location -> {
            onDataRead = again -> {};
            clock.advance(Duration.ofSeconds(20));
        };
        session.execute("INSERT INTO t VALUES (1)");

        runFor(Duration.ofMinutes(3));

        List<Instant> times = dataTimestamps("D");
        assertThat(Duration.between(times.get(1), times.get(2))).isEqualTo(Duration.ofSeconds(24));
    }

    @Test
    void aFailureHoldsBackWhatIsBelowItAndTheFifthSuspends() {
        create(
                "broken|1 minute|SELECT 1 / n AS x FROM t",
                "below|1 minute|SELECT x FROM broken",
                "beside|1 minute|SELECT n FROM t");
        session.execute("INSERT INTO t VALUES (0)");

        runFor(Duration.ofMinutes(10));

        assertThat(states("broken")).isEqualTo(Collections.nCopies(5, "FAILED"));
        assertThat(states("below")).isEqualTo(Collections.nCopies(5, "UPSTREAM_FAILED"));
        assertThat(states("beside")).hasSizeGreaterThan(10).containsOnly("SUCCEEDED");
        assertThat(reportsOf("BELOW").get(0).failure().orElseThrow().object()).contains("MAIN.PUBLIC.BROKEN");
        assertThat(suspended()).containsExactly("BELOW", "BROKEN");

        session.execute("ALTER DYNAMIC TABLE broken RESUME");
        runFor(Duration.ofMillis(1));
        assertThat(states("broken")).hasSize(6);
        assertThat(suspended()).isEmpty();

        session.execute("UPDATE t SET n = 1");
        runFor(Duration.ofMinutes(1));
        assertThat(Lakes.rows(session, "SELECT x::INT FROM below")).containsExactly("1");
    }

    @Test
    void manualFailuresDoNotCountAndASuccessStartsTheCountAgain() {
        create("d|1 minute|SELECT 1 / n AS x FROM t");
        for (int round = 0; round < 2; round++) {
            session.execute("INSERT INTO t VALUES (0)");
            for (int failure = 0; failure < 4; failure++) {
                clock.advance(Duration.ofMinutes(1));
                assertThat(lake.runDue())
                        .singleElement()
                        .matches(job -> job.failure().isPresent());
                assertThatThrownBy(session.dynamicTable("d")::refresh).isInstanceOf(FirnException.class);
            }
            session.execute("DELETE FROM t");
            session.dynamicTable("d").refresh();
        }

        assertThat(suspended()).isEmpty();
    }

    @Test
    void aTableThatWasHeldBackCatchesUpOnceItsUpstreamRecovers() {
        create("up|1 minute|SELECT 1 / n AS x FROM t", "daily|1 day|SELECT x FROM up");
        session.execute("INSERT INTO t VALUES (0)");
        clock.advance(Duration.ofDays(1));
        runFor(Duration.ofMillis(1));
        session.execute("UPDATE t SET n = 1");

        runFor(Duration.ofMinutes(1));

        assertThat(states("daily")).startsWith("UPSTREAM_FAILED").endsWith("SUCCEEDED");
    }

    @ParameterizedTest
    @ValueSource(ints = {60, 250, 290, 600})
    void runDueAtAnyIntervalUpToTheLagKeepsIt(int seconds) {
        create("d|10 minutes|SELECT n FROM t");
        Instant last = clock.instant();
        assertThat(lake.runDue()).isEmpty();

        for (int call = 0; call < 12; call++) {
            clock.advance(Duration.ofSeconds(seconds));
            assertThat(Duration.between(last, clock.instant())).isLessThanOrEqualTo(Duration.ofMinutes(10));
            lake.runDue();
            last = dataTimestamps("D").stream().reduce(last, (earlier, later) -> later);
        }

        assertThat(reports.size()).isLessThanOrEqualTo(12 * seconds / 250);
    }

    @Test
    void aSlowTableDelaysNeitherItsOwnWaveNorTheNext() throws InterruptedException {
        create("slow|1 minute|SELECT n FROM t", "quick|1 minute|SELECT n FROM u");
        CompletableFuture<Boolean> release = new CompletableFuture<>();
        onDataRead = location -> release.join();
        session.execute("INSERT INTO t VALUES (1)");
        BlockingQueue<String> refreshed = new LinkedBlockingQueue<>();
        lake.addRefreshListener(report -> refreshed.add(report.table().last()));
        lake.startScheduler();

        try {
            for (int wave = 0; wave < 2; wave++) {
                clock.advance(Duration.ofMinutes(1));
                assertThat(refreshed.poll(1, TimeUnit.MINUTES)).isEqualTo("QUICK");
            }
        } finally {
            release.complete(true);
        }
        assertThat(refreshed.poll(1, TimeUnit.MINUTES)).isEqualTo("SLOW");
    }

    @Test
    void aLeaseKeepsOthersOutUntilItsHolderFallsSilent() {
        create("d|1 minute|SELECT n FROM t");
        session.execute("INSERT INTO t VALUES (1)");
        clock.advance(Duration.ofMinutes(1));
        SteppedClock otherClock = new SteppedClock();
        otherClock.advance(Duration.between(otherClock.instant(), clock.instant()));
        List<List<JobResult>> others = new CopyOnWriteArrayList<>();
        try (Lakehouse other = Lakehouse.builder().clock(otherClock).open(folder.toString())) {
            onDataRead = location -> {
                onDataRead = again -> {};
                others.add(other.runDue());
                otherClock.advance(Jobs.TERM);
                others.add(other.runDue());
            };

            lake.runDue();
        }

        assertThat(others).containsExactly(List.of(), List.of(new JobResult("refresh", Optional.empty())));
        assertThat(states("d")).containsExactly("SUCCEEDED");
        assertThat(Lakes.rows(session, "SELECT n FROM d")).containsExactly("1");
    }

    @Test
    void closingTheLakehouseEndsItsSchedulerAndFreesTheLease() throws InterruptedException {
        create("d|1 minute|SELECT n FROM t");
        CountDownLatch refreshing = new CountDownLatch(1);
        onDataRead = location -> refreshing.countDown();
        session.execute("INSERT INTO t VALUES (1)");
        clock.advance(Duration.ofMinutes(1));
        lake.startScheduler();
        assertThat(refreshing.await(1, TimeUnit.MINUTES)).isTrue();

        lake.close();

        assertThat(Thread.getAllStackTraces().keySet()).map(Thread::getName).doesNotContain("firn-scheduler");
        clock.advance(Jobs.TERM.minusSeconds(1));
        try (Lakehouse next = Lakehouse.builder().clock(clock).open(folder.toString())) {
            assertThat(next.runDue()).containsExactly(new JobResult("refresh", Optional.empty()));
        }
    }

    @Test
    void aListenerHearsOfACreationOnlyOnceItHasCommittedAndCannotFailIt() {
        List<List<String>> seen = new ArrayList<>();
        lake.addRefreshListener(report -> {
            try (Session other = lake.session()) {
                seen.add(Lakes.rows(other, "SELECT n FROM " + report.table()));
            }
            throw new IllegalStateException("The listener's own fault");
        });

        session.execute("CREATE DYNAMIC TABLE d TARGET_LAG = DOWNSTREAM AS SELECT 7 AS n");

        assertThat(seen).containsExactly(List.of("7"));
    }
}
