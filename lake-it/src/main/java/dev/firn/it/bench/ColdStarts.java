package dev.firn.it.bench;

import dev.firn.it.Environment;
import dev.firn.it.bench.harness.Processes;
import dev.firn.it.bench.harness.Report;
import dev.firn.it.bench.harness.Rivals;
import dev.firn.it.bench.harness.Runs;
import dev.firn.it.bench.harness.TpchLake;
import dev.firn.it.peer.Minio;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Whole processes, from their start to their end: Firn's launcher against a new Spark. */
final class ColdStarts {
    private static final Runs RUNS = Runs.FEW;
    private static final String MERGE =
            "MERGE INTO nation t USING (SELECT 7 AS k) s ON t.n_nationkey = s.k WHEN MATCHED THEN UPDATE SET n_comment = 'merged'";
    private static final String BY_REGION =
            "SELECT n_regionkey, COUNT(*) AS nations, MAX(n_comment) AS remark FROM nation GROUP BY n_regionkey";

    private final TpchLake lake;
    private final Rivals rivals;
    private final Report report;
    private final Map<String, Long> peaks = new HashMap<>();

    ColdStarts(TpchLake lake, Rivals rivals, Report report) {
        this.lake = lake;
        this.rivals = rivals;
        this.report = report;
    }

    void run() throws Exception {
        String minio = Minio.endpoint().toString();
        String refresh = lake.dynamicTable("revenue", "INCREMENTAL", TpchLake.REVENUE);
        double ours = RUNS.median(() -> lake.addOrders(lake.session()), () -> launch(refresh, false, minio));
        rivals.follow(lake, "customer", "orders", "lineitem", "nation");
        report.faster(
                "refresh in a new process, empty cache",
                ours,
                spark("CREATE OR REPLACE TABLE revenue AS " + TpchLake.REVENUE),
                5);
        lake.addOrders(lake.session());
        TpchLake.Cost far = lake.metered(20, endpoint -> launch(refresh, false, endpoint));
        report.note(far.traffic() + "; at 20 ms a request " + Report.times(Map.of("Firn", far.seconds())));

        String job = MERGE + "; " + lake.dynamicTable("regions", "INCREMENTAL", BY_REGION);
        Report.Work undo = () -> lake.session().execute("UPDATE nation SET n_comment = 'old' WHERE n_nationkey = 7");
        ours = RUNS.median(undo, () -> launch(job, true, minio));
        report.faster(
                "small job in a new process", ours, spark(MERGE, "CREATE OR REPLACE TABLE regions AS " + BY_REGION), 5);
        if (rivals.hasSpark()) {
            report.within(
                    "  its peak memory, in GB",
                    peaks.getOrDefault("Firn", 0L) / 1e9,
                    "Spark",
                    peaks.getOrDefault("Spark", 0L) / 1e9,
                    0.25);
        }
        undo.run();
        report.note(lake.metered(0, endpoint -> launch(job, false, endpoint)).traffic() + " with an empty cache");
    }

    private Map<String, Double> spark(String... statements) throws Exception {
        return rivals.hasSpark()
                ? Map.of("Spark", RUNS.median(() -> peaks.put("Spark", rivals.inNewSpark(statements))))
                : Map.of();
    }

    private void launch(String sql, boolean warmCache, String endpoint) {
        try {
            run(sql, warmCache, endpoint);
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException("Cannot run the launcher", e);
        }
    }

    private void run(String sql, boolean warmCache, String endpoint) throws IOException, InterruptedException {
        Path log = lake.folder().resolve("firn.log");
        ProcessBuilder builder = new ProcessBuilder(
                        Path.of(Environment.variable("FIRN_IT_PEERS"), "..", "..", "firn")
                                .toString(),
                        "sql",
                        sql)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().putAll(lake.variables(warmCache));
        builder.environment().put("AWS_ENDPOINT_URL", endpoint);
        Process firn = builder.start();
        long peak = 0;
        while (!firn.waitFor(20, TimeUnit.MILLISECONDS)) {
            peak = Math.max(peak, Processes.peakMemory(firn.pid()));
        }
        peaks.put("Firn", peak);
        if (firn.exitValue() != 0) {
            throw new IllegalStateException(Files.readString(log));
        }
    }
}
