package dev.firn.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Row;
import dev.firn.runtime.internal.lake.Instruments;
import dev.firn.runtime.internal.lake.OpenLakehouse;
import dev.firn.runtime.internal.settings.Settings;
import dev.firn.testing.Fault;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A copy of a table is kept by stream and MERGE, under random DML, upkeep and rollbacks. The system properties are
 * {@code steps} and {@code seed}.
 */
class StreamCopyIT {
    private static final int STEPS = Integer.getInteger("steps", 25);

    /** The tally is not idempotent, so it shows a change that was lost or applied twice even where the copy would heal. */
    private static final String CONSUME = """
            BEGIN;
            MERGE INTO replica r USING (SELECT * FROM changes WHERE METADATA$ACTION = 'INSERT' OR NOT METADATA$ISUPDATE) c
              ON r.row_id = c.METADATA$ROW_ID
              WHEN MATCHED AND c.METADATA$ACTION = 'DELETE' THEN DELETE
              WHEN MATCHED AND c.METADATA$ISUPDATE THEN UPDATE SET k = c.k, n = c.n
              WHEN NOT MATCHED AND NOT c.METADATA$ISUPDATE THEN INSERT VALUES (c.k, c.n, c.METADATA$ROW_ID);
            INSERT INTO tally SELECT k, n, IFF(METADATA$ACTION = 'INSERT', 1, -1) FROM changes;
            COMMIT""";

    private final SetClock clock = new SetClock();
    private final List<String> past = new ArrayList<>();
    private Random random;

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"2, ENABLED", "2, DISABLED", "3, ENABLED", "3, DISABLED"})
    void theCopyEqualsTheSourceAfterEachConsumption(int version, String mergeOnRead) {
        try (Lakehouse lake = open(Instruments.of(clock))) {
            Session session = create(lake, version, mergeOnRead);
            for (int step = 0; step < STEPS; step++) {
                change(session);
                if (random.nextInt(4) == 0 || step == STEPS - 1) {
                    session.executeScript(CONSUME);
                    check(session);
                }
            }
        }
    }

    @Test
    void twoRacingConsumersOfWhichOneKeepsDyingApplyEachChangeOnce() {
        try (Lakehouse lake = open(Instruments.of(clock))) {
            Session session = create(lake, 2, "ENABLED");
            int deaths = 0;
            for (int step = 0; step < STEPS / 2; step++) {
                change(session);
                Fault death = new Fault(1 + random.nextInt(150), Fault.Timing.FATAL);
                try (Lakehouse doomed = open(death.instruments(clock))) {
                    death.arm(true);
                    List<CompletableFuture<Void>> consumers = Stream.of(lake, doomed)
                            .map(each -> CompletableFuture.runAsync(
                                    () -> consume(each, each.equals(doomed)), work -> new Thread(work).start()))
                            .toList();
                    session.execute("INSERT INTO source VALUES (?, -1)", step);
                    consumers.forEach(CompletableFuture::join);
                    death.arm(false);
                }
                deaths += death.failed().isEmpty() ? 0 : 1;
            }
            session.executeScript(CONSUME);

            check(session);
            assertThat(deaths).isPositive();
        }
    }

    private static void consume(Lakehouse lake, boolean mortal) {
        try (Session session = lake.session()) {
            session.executeScript(CONSUME);
        } catch (FirnException e) {
            assertThat(e.code())
                    .as(e.toString())
                    .isIn(
                            mortal
                                    ? List.of(
                                            ErrorCode.CONFLICT,
                                            ErrorCode.STORAGE_FAILURE,
                                            ErrorCode.OUT_OF_RESOURCES,
                                            ErrorCode.COMMIT_UNKNOWN)
                                    : List.of(ErrorCode.CONFLICT));
        }
    }

    private Session create(Lakehouse lake, int version, String mergeOnRead) {
        random = new Random(Objects.hash(Integer.getInteger("seed", 0), version, mergeOnRead));
        Session session = lake.session();
        session.executeScript("""
                CREATE TRANSIENT TABLE source (k INT, n INT) ICEBERG_VERSION = %s ICEBERG_MERGE_ON_READ_BEHAVIOR = '%s';
                CREATE TABLE replica (k INT, n INT, row_id STRING);
                CREATE TABLE tally (k INT, n INT, sign INT);
                CREATE STREAM changes ON TABLE source;
                INSERT INTO source VALUES (0, 0), (0, 0), (1, NULL)""".formatted(version, mergeOnRead));
        return session;
    }

    private void change(Session session) {
        int k = random.nextInt(5);
        switch (random.nextInt(past.isEmpty() ? 7 : 10)) {
            case 0, 1 ->
                session.execute(
                        "INSERT INTO source SELECT SEQ4() % 5, NULLIF(SEQ4() % 3, 1) FROM TABLE(GENERATOR(ROWCOUNT => ?))",
                        random.nextBoolean() ? 7 : 150);
            case 2, 3 -> session.execute("UPDATE source SET n = 2 - n WHERE k <= ?", k);
            case 4 -> session.execute("DELETE FROM source WHERE k = ? OR n = ?", k, random.nextInt(4));
            case 5 ->
                session.execute(
                        "MERGE INTO source t USING (SELECT ? AS k) s ON t.k = s.k WHEN MATCHED THEN UPDATE SET k = 4 - t.k WHEN NOT MATCHED THEN INSERT VALUES (s.k, 9)",
                        k);
            case 6, 7 -> session.execute("ALTER TABLE source COMPACT");
            case 8 ->
                session.execute(
                        "ALTER TABLE source ROLLBACK AT(STATEMENT => ?)", past.get(random.nextInt(past.size())));
            default -> {
                clock.set(clock.instant().plus(Duration.ofHours(25)));
                session.execute("ALTER TABLE source MAINTAIN");
                past.clear();
                return;
            }
        }
        past.add(rows(session, "SELECT LAST_QUERY_ID()").get(0));
    }

    private static void check(Session session) {
        List<String> expected = rows(session, "SELECT k, n, COUNT(*) FROM source GROUP BY ALL");
        assertThat(rows(session, "SELECT k, n, COUNT(*) FROM replica GROUP BY ALL"))
                .isEqualTo(expected);
        assertThat(rows(session, "SELECT k, n, SUM(sign) AS copies FROM tally GROUP BY ALL HAVING copies <> 0"))
                .isEqualTo(expected);
    }

    private static List<String> rows(Session session, String query) {
        return session.query(query).toList().stream()
                .map(Row::toString)
                .sorted()
                .toList();
    }

    private Lakehouse open(Instruments instruments) {
        return OpenLakehouse.open(folder.toString(), Settings.of(Map.of(), Map.of()), instruments);
    }
}
