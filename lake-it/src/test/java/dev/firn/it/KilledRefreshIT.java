package dev.firn.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.Row;
import dev.firn.dynamic.RefreshAction;
import dev.firn.dynamic.RefreshResult;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * This process and another change a source and refresh one table without a pause, and the other is killed at a random
 * point. The system property {@code kills} says how often.
 */
class KilledRefreshIT {
    private static final String QUERY = "SELECT k % 7 AS g, COUNT(*) AS c, SUM(n) AS total, MAX(n) AS most FROM t";
    private static final int LONGEST_LIFE_MILLIS = 400;

    private static final int WARMING_AT_ONCE = 2;

    /** The process that is killed. It warms up, says so, waits to be told to go on, and ends by itself if its parent has. */
    static final class Victim {
        private Victim() {}

        public static void main(String[] arguments) throws IOException {
            Random random = new Random(Long.parseLong(arguments[1]));
            ProcessHandle parent = ProcessHandle.current().parent().orElseThrow();
            try (Lakehouse lake = Lakehouse.open(arguments[0]);
                    Session session = lake.session()) {
                changeAndRefresh(session, random);
                System.out.println("warm");
                boolean told = System.in.read() >= 0;
                while (told && parent.isAlive()) {
                    changeAndRefresh(session, random);
                }
            }
        }
    }

    private static void changeAndRefresh(Session session, Random random) {
        int key = random.nextInt(40);
        session.execute(
                switch (random.nextInt(4)) {
                    case 0 -> "UPDATE t SET n = n + 1 WHERE k = " + key;
                    case 1 -> "DELETE FROM t WHERE k = " + key;
                    default -> "INSERT INTO t VALUES (" + key + ", " + random.nextInt(100) + "), (NULL, 1)";
                });
        session.dynamicTable("d").refresh();
    }

    @Test
    void theTableAlwaysEqualsItsQueryAtItsRecordedSnapshots(@TempDir Path folder)
            throws IOException, InterruptedException {
        Random random = new Random(6);
        try (Lakehouse lake = Lakehouse.open(folder.resolve("lake").toString());
                Session session = lake.session()) {
            session.execute("CREATE TABLE t AS SELECT 1::INT AS k, 1::INT AS n");
            session.execute("CREATE DYNAMIC TABLE d TARGET_LAG = '1 minute' REFRESH_MODE = INCREMENTAL AS " + QUERY
                    + " GROUP BY 1");
            int kills = Integer.getInteger("kills", 50);
            List<Process> victims = new ArrayList<>();
            try {
                for (int kill = 0; kill < kills; kill++) {
                    while (victims.size() < Math.min(kills, kill + WARMING_AT_ONCE)) {
                        victims.add(start(folder, victims.size()));
                    }
                    race(victims.get(kill), session, random);
                    empty(temporary(folder, kill));
                    check(session, session.dynamicTable("d").iceberg().currentSnapshot());
                }
            } finally {
                victims.forEach(victim -> victim.destroyForcibly().onExit().join());
            }

            Table table = session.dynamicTable("d").iceberg();
            table.snapshots().forEach(snapshot -> check(session, snapshot));
            assertThat(session.dynamicTable("d").history())
                    .map(RefreshResult::action)
                    .doesNotContain(RefreshAction.REINITIALIZE, RefreshAction.FULL);
        }
    }

    private static void race(Process victim, Session session, Random random) throws IOException, InterruptedException {
        assertThat(victim.inputReader(StandardCharsets.UTF_8).readLine()).isEqualTo("warm");
        victim.getOutputStream().write('\n');
        victim.getOutputStream().flush();
        CompletableFuture<Boolean> killed = CompletableFuture.supplyAsync(
                        victim::isAlive,
                        CompletableFuture.delayedExecutor(random.nextInt(LONGEST_LIFE_MILLIS), TimeUnit.MILLISECONDS))
                .whenComplete((alive, thrown) -> victim.destroyForcibly());
        do {
            changeAndRefresh(session, random);
        } while (!killed.isDone());
        assertThat(killed.join()).as("The other process had not failed").isTrue();
        victim.waitFor();
    }

    /** A killed JVM leaves its temporary files behind, so it gets a folder for them. */
    private static Path temporary(Path folder, int victim) throws IOException {
        return Files.createDirectories(folder.resolve("tmp" + victim));
    }

    private static Process start(Path folder, int seed) throws IOException {
        return new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx256m",
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-Djava.io.tmpdir=" + temporary(folder, seed),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Victim.class.getName(),
                        folder.resolve("lake").toString(),
                        String.valueOf(seed))
                .redirectError(folder.resolve("victim" + seed + ".log").toFile())
                .start();
    }

    private static void empty(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Files.delete(file);
            }
        }
    }

    /** A compaction records no sources, so it is held to those of the refresh before it. */
    private static void check(Session session, Snapshot snapshot) {
        Snapshot refresh = snapshot;
        while (DataOperations.REPLACE.equals(refresh.operation())) {
            refresh = session.dynamicTable("d").iceberg().snapshot(refresh.parentId());
        }
        String source = refresh.summary().get("firn.source-snapshots").replaceFirst(".*=", "");
        assertThat(rows(session, "SELECT * FROM d AT (VERSION => " + snapshot.snapshotId() + ")"))
                .containsExactlyInAnyOrderElementsOf(
                        rows(session, QUERY + " AT (VERSION => " + source + ") GROUP BY 1"));
    }

    private static List<String> rows(Session session, String query) {
        return session.query(query).toList().stream().map(Row::toString).toList();
    }
}
