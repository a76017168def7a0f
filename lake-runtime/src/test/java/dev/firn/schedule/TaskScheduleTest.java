package dev.firn.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.JobResult;
import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.testing.Lakes;
import dev.firn.testing.SteppedClock;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tasks as jobs, on a clock that the test moves. */
class TaskScheduleTest {
    private final SteppedClock clock = new SteppedClock();
    private Lakehouse lake;
    private Session session;
    private Path folder;

    @BeforeEach
    void open(@TempDir Path temporary) {
        folder = temporary;
        // A Thursday, three days before Norway's clocks go forward.
        clock.advance(Duration.between(clock.instant(), Instant.parse("2099-03-26T12:00:00Z")));
        lake = Lakehouse.builder().clock(clock).open(folder.toString());
        session = lake.session();
    }

    @AfterEach
    void close() {
        lake.close();
    }

    @Test
    void anIntervalCountsFromResumeAndMissedTicksMakeOneRun() {
        session.execute("CREATE TASK t SCHEDULE = '10 minutes' AS SET n = 1");
        assertThat(runsAfter(3601)).isEmpty();
        session.execute("ALTER TASK t RESUME");

        assertThat(runsAfter(599)).isEmpty();
        assertThat(runsAfter(1)).hasSize(1);
        assertThat(runsAfter(0)).isEmpty();
        assertThat(runsAfter(3 * 600 + 599)).hasSize(1);
        assertThat(runsAfter(1)).hasSize(1);
        session.execute("ALTER TASK t SUSPEND");
        assertThat(runsAfter(600)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "30 6 * * MON-FRI Europe/Oslo | 2099-03-27T05:30:00Z",
                "30 6 * * mon Europe/Oslo | 2099-03-30T04:30:00Z",
                "0 0 * * 0 UTC | 2099-03-29T00:00:00Z",
                "0 0 L APR * UTC | 2099-04-30T00:00:00Z",
                "0 0 * APR 5L UTC | 2099-04-24T00:00:00Z",
                "0 0 1 * SAT UTC | 2099-03-28T00:00:00Z",
                "*/20 9-17 * * * America/New_York | 2099-03-26T13:00:00Z"
            })
    void aCronScheduleFallsDueInItsZone(String cron, Instant due) {
        session.executeScript("CREATE TASK t SCHEDULE = 'USING CRON " + cron + "' AS SET n = 1; ALTER TASK t RESUME");

        assertThat(runsAfter(Duration.between(clock.instant(), due).toSeconds() - 1))
                .isEmpty();
        assertThat(runsAfter(1)).hasSize(1);
    }

    @Test
    void aTriggeredTaskRunsWhenItsStreamHasDataButNotMoreOftenThanItsInterval() {
        session.executeScript("""
                CREATE TABLE source (n INT); CREATE TABLE sink (n INT); CREATE STREAM s ON TABLE source;
                CREATE TASK t WHEN SYSTEM$STREAM_HAS_DATA('s') AS BEGIN INSERT INTO sink SELECT n FROM s; SET done = TRUE; END;
                ALTER TASK t RESUME""");
        assertThat(runsAfter(60)).isEmpty();
        session.execute("INSERT INTO source VALUES (1)");
        assertThat(runsAfter(0)).hasSize(1);
        session.execute("INSERT INTO source VALUES (2)");

        assertThat(runsAfter(29)).isEmpty();
        assertThat(runsAfter(1)).hasSize(1);
        assertThat(runsAfter(60)).isEmpty();
        assertThat(Lakes.rows(session, "SELECT n FROM sink")).containsExactlyInAnyOrder("1", "2");
        assertThat(history("scheduled_from")).containsExactly("TRIGGER", "TRIGGER");
    }

    @Test
    void failuresInARowSuspendTheRoot() {
        session.executeScript("""
                CREATE TASK t SCHEDULE = '1 minute' SUSPEND_TASK_AFTER_NUM_FAILURES = 2 AS DROP TABLE once;
                ALTER TASK t RESUME""");
        assertThat(runsAfter(60)).singleElement().matches(run -> run.failure().isPresent());
        session.execute("CREATE TABLE once (n INT)");
        IntStream.range(0, 4).forEach(i -> runsAfter(60));

        assertThat(history("state")).containsExactly("FAILED", "SUCCEEDED", "FAILED", "FAILED_AND_AUTO_SUSPENDED");
        assertThat(Lakes.rows(session, "SHOW TASKS ->> SELECT \"state\", \"last_suspended_reason\" FROM $1"))
                .containsExactly("suspended|SUSPENDED_DUE_TO_ERRORS");
    }

    @ParameterizedTest
    @ValueSource(strings = {"NO_OVERLAP", "ALLOW_CHILD_OVERLAP", "ALLOW_ALL_OVERLAP"})
    void withSeveralSchedulersADueRunHappensOnce(String policy) {
        session.executeScript("CREATE TASK t SCHEDULE = '1 minute' OVERLAP_POLICY = " + policy
                + " AS SET n = 1; ALTER TASK t RESUME");
        try (Lakehouse other = Lakehouse.builder().clock(clock).open(folder.toString())) {
            for (int tick = 0; tick < 10; tick++) {
                clock.advance(Duration.ofMinutes(1));
                Stream.of(lake, other, lake)
                        .map(each -> CompletableFuture.runAsync(each::runDue, work -> new Thread(work).start()))
                        .toList()
                        .forEach(CompletableFuture::join);
            }
        }

        assertThat(history("state || scheduled_time"))
                .hasSize(10)
                .doesNotHaveDuplicates()
                .allMatch(run -> run.startsWith("SUCCEEDED"));
    }

    private List<JobResult> runsAfter(long seconds) {
        clock.advance(Duration.ofSeconds(seconds));
        return lake.runDue().stream()
                .filter(result -> result.name().equals("task/MAIN.PUBLIC.T"))
                .toList();
    }

    private List<String> history(String value) {
        return Lakes.rows(
                session,
                "SELECT " + value
                        + " FROM TABLE(INFORMATION_SCHEMA.TASK_HISTORY()) WHERE state <> 'SCHEDULED' ORDER BY completed_time");
    }
}
