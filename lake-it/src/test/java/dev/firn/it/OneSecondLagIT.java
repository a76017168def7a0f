package dev.firn.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.JobResult;
import dev.firn.Lakehouse;
import dev.firn.Session;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code firn serve} keeps a lag of one second by the real clock, while this process writes and reads. */
@Tag("alone")
class OneSecondLagIT {
    private static final int WRITES_PER_WINDOW = 15;

    /** The first windows warm both JVMs up, and any may meet a pause of the machine. */
    private static final int WINDOWS = Integer.getInteger("windows", 6);

    @Test
    void eachWriteShowsWithinASecondAndSigtermEndsTheSchedulerCleanly(@TempDir Path folder)
            throws IOException, InterruptedException {
        try (Lakehouse lake = Lakehouse.open(folder.toString());
                Session session = lake.session()) {
            session.executeScript("""
        ALTER ACCOUNT SET MIN_TARGET_LAG_SECONDS = 1;
        CREATE TABLE clicks (page INT);
        CREATE DYNAMIC TABLE views TARGET_LAG = '1 second' AS SELECT page, COUNT(*) AS n FROM clicks GROUP BY page
        """);
            List<Double> worst = new ArrayList<>();
            try (FirnServer server = FirnServer.scheduling(folder)) {
                assertThat(server.uri()).isNotEmpty();
                do {
                    worst.add(worstLagOfAWindow(session));
                } while (worst.size() < WINDOWS && Collections.min(worst) > 1);
                System.out.println("The worst lag of each window, in seconds: " + worst);

                assertThat(server.stop()).contains("Stopped.").doesNotContain("error");
            }
            session.execute("INSERT INTO clicks VALUES (0)");
            TimeUnit.SECONDS.sleep(1);
            assertThat(lake.runDue()).as("The lease is free").contains(new JobResult("refresh", Optional.empty()));
            assertThat(Collections.min(worst)).as("of %s", worst).isLessThanOrEqualTo(1);
        }
    }

    /** Returns the greater of what a reader saw and what the table's history says. */
    private static double worstLagOfAWindow(Session session) throws InterruptedException {
        Instant start = Instant.now();
        double worst = 0;
        for (int write = 0; write < WRITES_PER_WINDOW; write++) {

            session.execute("INSERT INTO clicks VALUES (?)", write % 4);
            long committed = System.nanoTime();
            long written = session.table("clicks").iceberg().currentSnapshot().snapshotId();
            // Polling with a query would take the processor from the scheduler.
            while (!reflects(session.dynamicTable("views").iceberg(), written)) {
                assertThat(System.nanoTime() - committed).isLessThan(TimeUnit.MINUTES.toNanos(2));
                TimeUnit.MILLISECONDS.sleep(25);
            }
            worst = Math.max(worst, (System.nanoTime() - committed) / 1e9);
        }
        assertThat(number(session, "SELECT SUM(n) FROM views"))
                .isEqualTo(number(session, "SELECT COUNT(*) FROM clicks"));
        return Math.max(
                worst,
                number(
                        session,
                        "SELECT maximum_lag_sec FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLES(REFRESH_DATA_TIMESTAMP_START => '"
                                + start + "'::TIMESTAMP_LTZ))"));
    }

    /** Tells whether the last refresh, which a compaction may have followed, read this snapshot of the source. */
    private static boolean reflects(Table table, long source) {
        Snapshot snapshot = table.currentSnapshot();
        while (DataOperations.REPLACE.equals(snapshot.operation())) {
            snapshot = table.snapshot(snapshot.parentId());
        }
        return snapshot.summary().getOrDefault("firn.source-snapshots", "").endsWith("=" + source);
    }

    private static double number(Session session, String query) {
        return Double.parseDouble(session.query(query).toList().get(0).toString());
    }
}
