package dev.firn.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.dml.Upkeep.Step;
import dev.firn.dml.UpkeepResult;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Four processes move money between two tables, while this one runs upkeep, reads, and kills one of them in each round. A
 * day passes between rounds, so files really are deleted beside the writers.
 */
class TransfersIT {
    private static final int ROUNDS = Integer.getInteger("rounds", 4);
    private static final int TELLERS = 4;
    private static final int TRANSFERS = 2;

    /** The total, and by how much the savings differ from what the ledger says of them. */
    private static final String AUDIT = """
            SELECT (SELECT SUM(balance) FROM checking) + (SELECT SUM(balance) FROM savings),
              (SELECT SUM(balance) FROM savings) - (SELECT COALESCE(SUM(amount), 0) FROM ledger)""";

    private final SetClock clock = new SetClock();
    private final Random random = new Random(4);
    private final ExecutorService listeners = Executors.newCachedThreadPool();
    private final List<Process> tellers = new ArrayList<>();
    private final List<String> acknowledged = new CopyOnWriteArrayList<>();
    private final Map<Step, Long> removed = new EnumMap<>(Step.class);

    @TempDir
    Path folder;

    @AfterEach
    void stopTellers() throws InterruptedException {
        for (Process teller : tellers) {
            teller.destroyForcibly().waitFor();
        }
        listeners.shutdownNow();
    }

    @Test
    @Timeout(value = 10, unit = TimeUnit.MINUTES)
    void theTotalNeverChangesAndEveryAcknowledgedTransferIsThereOnce() throws Exception {
        try (Lakehouse lake = Lakehouse.builder().clock(clock).open(folder.toString());
                Session session = lake.session()) {
            session.executeScript("""
                    CREATE TRANSIENT TABLE checking DATA_RETENTION_TIME_IN_DAYS = 0 AS
                      SELECT ROW_NUMBER() OVER (ORDER BY 1) - 1 AS id, 100::INT AS balance
                      FROM TABLE(GENERATOR(ROWCOUNT => %s));
                    CREATE TRANSIENT TABLE savings DATA_RETENTION_TIME_IN_DAYS = 0 ICEBERG_VERSION = 3 AS
                      SELECT id, 0::INT AS balance FROM checking;
                    CREATE TRANSIENT TABLE ledger (id STRING, amount INT) DATA_RETENTION_TIME_IN_DAYS = 0""".formatted(Teller.ACCOUNTS));
            for (int round = 0; round < ROUNDS; round++) {
                clock.set(clock.instant().plus(Duration.ofDays(1)));
                round(session, round);
            }
            maintainAndAudit(session);

            assertThat(session.query("SELECT id FROM ledger").toList().stream().map(Object::toString))
                    .doesNotHaveDuplicates()
                    .containsAll(acknowledged)
                    .hasSizeLessThanOrEqualTo(acknowledged.size() + ROUNDS);
            assertThat(removed)
                    .containsKeys(Step.COMPACT, Step.EXPIRE_SNAPSHOTS, Step.REMOVE_ORPHAN_FILES, Step.DROP_ABANDONED);
            assertThat(removed.get(Step.DROP_ABANDONED)).isLessThanOrEqualTo(ROUNDS);
        }
    }

    /** The first teller has no end of work, and is killed wherever it is once a few transfers have been made. */
    private void round(Session session, int round) throws Exception {
        while (tellers.size() < TELLERS) {
            tellers.add(start());
        }
        Process victim = tellers.get(0);
        int fatal = acknowledged.size() + 1 + random.nextInt(2 * TRANSFERS);
        List<Future<Boolean>> finished = new ArrayList<>();
        for (Process teller : tellers) {
            int count = teller.equals(victim) ? Integer.MAX_VALUE : TRANSFERS;
            BufferedWriter orders = teller.outputWriter(StandardCharsets.UTF_8);
            orders.write(clock.instant() + " " + count + " " + (round * TELLERS + finished.size()) + "\n");
            orders.flush();
            finished.add(listeners.submit(() -> listen(teller, () -> {
                if (acknowledged.size() >= fatal) {
                    // Through the handle, which leaves what the process has printed to be read.
                    victim.toHandle().destroyForcibly();
                }
            })));
        }
        while (!finished.stream().allMatch(Future::isDone)) {
            maintainAndAudit(session);
        }
        for (int i = 0; i < TELLERS; i++) {
            assertThat(finished.get(i).get()).as(Files.readString(log())).isEqualTo(i > 0);
        }
        tellers.remove(0).waitFor();
        assertThat(Files.readString(log())).doesNotContain("Exception");
    }

    /** Tells whether the teller came to the end of its work. */
    private boolean listen(Process teller, Runnable afterEach) throws IOException {
        BufferedReader lines = teller.inputReader(StandardCharsets.UTF_8);
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            if (line.equals(Teller.DONE)) {
                return true;
            }
            acknowledged.add(line);
            afterEach.run();
        }
        return false;
    }

    private void maintainAndAudit(Session session) {
        for (UpkeepResult result : session.upkeep().steps(Step.values()).run()) {
            assertThat(result.failure()).isEmpty();
            if (result.removed() > 0) {
                removed.merge(result.step(), result.removed(), Long::sum);
            }
        }
        assertThat(session.query(AUDIT).toList()).singleElement().hasToString(100 * Teller.ACCOUNTS + "|0");
    }

    private Process start() throws IOException {
        return new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx256m",
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        // What a killed process has unpacked then goes with the test's folder.
                        "-Djava.io.tmpdir=" + folder,
                        "-cp",
                        System.getProperty("java.class.path"),
                        Teller.class.getName(),
                        folder.toString())
                .redirectError(ProcessBuilder.Redirect.appendTo(log().toFile()))
                .start();
    }

    private Path log() {
        return folder.resolve("tellers.log");
    }
}
