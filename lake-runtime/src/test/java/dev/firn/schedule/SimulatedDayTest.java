package dev.firn.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.Session;
import dev.firn.dynamic.RefreshReport;
import dev.firn.dynamic.internal.schedule.RefreshJobs;
import dev.firn.runtime.internal.lake.Instruments;
import dev.firn.runtime.internal.lake.OpenLakehouse;
import dev.firn.runtime.internal.schedule.Dispatcher;
import dev.firn.runtime.internal.session.OpenSession;
import dev.firn.runtime.internal.settings.Settings;
import dev.firn.statement.spi.LakehouseParts;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.StatementHandler;
import dev.firn.testing.Lakes;
import dev.firn.testing.SteppedClock;
import dev.firn.volume.spi.file.FileOperation;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A day in the life of 200 tables, under a clock that each refresh moves on. Their lags are 1, 3, 6 and 12 times the
 * system property {@code lag.minutes}, or DOWNSTREAM.
 */
class SimulatedDayTest {
    private static final int TABLES = 200;
    private static final int SOURCES = 12;
    private static final Duration SHORTEST = Duration.ofMinutes(Integer.getInteger("lag.minutes", 360));
    private static final List<Integer> MULTIPLES = List.of(1, 3, 6, 12);

    private final SteppedClock clock = new SteppedClock();
    private final Random random = new Random(6);
    private final Map<String, Duration> lags = new HashMap<>();
    private final Set<String> changing = new HashSet<>(Set.of("s0"));
    private final Set<String> read = ConcurrentHashMap.newKeySet();
    private final Map<String, Instant> dataTimestamps = new HashMap<>();
    private final List<String> late = new ArrayList<>();

    @Test
    void everyTableStaysWithinItsLagAndNoIdleOneIsRead(@TempDir Path folder) {
        clock.advance(Duration.between(clock.instant(), Instant.parse("2100-01-01T00:00:00Z")));
        try (OpenLakehouse lake = OpenLakehouse.open(
                        folder.toString(),
                        Settings.of(Map.of(), Map.of()),
                        Instruments.of(clock).withFiles(this::note));
                OpenSession session = lake.session()) {
            lake.addRefreshListener(this::refreshed);
            define(session);
            LakehouseParts engine = session.run(StatementHandler.Effect.READ, StatementContext::engine);
            Dispatcher dispatcher = new Dispatcher(
                    engine.catalog(), List.of(engine.registry().shared(RefreshJobs.class)), lake::session);
            runFor(Duration.ofMillis(1), dispatcher);
            read.clear();

            session.execute("INSERT INTO s0 VALUES (1)");
            runFor(Duration.ofDays(1), dispatcher);

            lags.keySet().forEach(this::checkLag);
            assertThat(late).isEmpty();
            assertThat(read).contains("s0").isSubsetOf(changing);
            assertThat(
                            Lakes.rows(
                                    session,
                                    "SELECT COUNT(*), MIN(time_within_target_lag_ratio)::INT, SUM(time_above_target_lag_sec) = 0"
                                            + " FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLES(RESULT_LIMIT => 1000)) WHERE target_lag_sec IS NOT NULL"))
                    .containsExactly(lags.size() + "|1|true");
        }
    }

    /** A table reads one or two earlier ones, whose lags are no longer than its own, so there are chains and diamonds. */
    private void define(Session session) {
        List<String> names = new ArrayList<>();
        for (int source = 0; source < SOURCES; source++) {
            names.add("s" + source);
            session.execute("CREATE TABLE s" + source + " AS SELECT -1::INT AS n");
        }
        for (int table = 0; table < TABLES; table++) {
            String name = "d" + table;
            List<String> inputs = random.ints(random.nextInt(4) == 0 ? 2 : 1, 0, names.size())
                    .mapToObj(names::get)
                    .toList();
            if (random.nextInt(5) > 0) {
                lags.put(name, SHORTEST.multipliedBy(MULTIPLES.get(table * MULTIPLES.size() / TABLES)));
            }
            session.execute("CREATE DYNAMIC TABLE " + name + " INITIALIZE = ON_SCHEDULE TARGET_LAG = "
                    + (lags.containsKey(name) ? "'" + lags.get(name).toMinutes() + " minutes'" : "DOWNSTREAM") + " AS "
                    + inputs.stream()
                            .map(input -> "SELECT n FROM " + input)
                            .collect(Collectors.joining(" UNION ALL ")));
            names.add(name);
            if (inputs.stream().anyMatch(changing::contains)) {
                changing.add(name);
            }
        }
    }

    private void runFor(Duration time, Dispatcher dispatcher) {
        Instant end = clock.instant().plus(time);
        while (clock.instant().isBefore(end)) {
            Dispatcher.Pass pass = dispatcher.pass(
                    Runnable::run, result -> assertThat(result.failure()).isEmpty());
            if (!pass.started()) {
                clock.advance(Duration.between(clock.instant(), pass.next().isBefore(end) ? pass.next() : end));
            }
        }
    }

    /** A wave of all the tables takes a fifth of the shortest lag. */
    private synchronized void refreshed(RefreshReport report) {
        String table = report.table().last().toLowerCase(Locale.ROOT);
        clock.advance(SHORTEST.dividedBy(5L * TABLES));
        checkLag(table);
        report.result().ifPresent(result -> dataTimestamps.put(table, result.dataTimestamp()));
    }

    private void checkLag(String table) {
        if (lags.containsKey(table)
                && dataTimestamps.containsKey(table)
                && dataTimestamps.get(table).plus(lags.get(table)).isBefore(clock.instant())) {
            late.add(table + " at " + clock.instant());
        }
    }

    private void note(FileOperation operation) {
        if (operation.kind() == FileOperation.Kind.READ && operation.location().endsWith(".parquet")) {
            read.add(operation.location().replaceFirst(".*/main/public/(\\w+)\\..*", "$1"));
        }
    }
}
