package dev.firn.it.bench;

import dev.firn.it.bench.harness.Answers;
import dev.firn.it.bench.harness.Floor;
import dev.firn.it.bench.harness.Report;
import dev.firn.it.bench.harness.Rivals;
import dev.firn.it.bench.harness.Runs;
import dev.firn.it.bench.harness.TpchData;
import dev.firn.it.bench.harness.TpchLake;
import dev.firn.it.peer.Meter;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;

/** The 22 queries of TPC-H, as the generator's jar has them, by their geometric mean. */
final class TpchQueries {
    private static final Runs RUNS = Runs.FEW;

    private TpchQueries() {}

    static void run(TpchLake lake, Rivals rivals, Floor floor, Report report) throws Exception {
        Map<String, Double> logs = new LinkedHashMap<>();
        Map<String, Double> peerLogs = new LinkedHashMap<>();
        long requests = 0;
        long bytes = 0;
        // Comparing the answers is also every engine's warm-up.
        for (int number = 1; number <= 22; number++) {
            String sql = TpchData.query(number);
            Answers.requireSame(
                    lake.rows(sql),
                    floor.query(sql).stream().map(row -> String.join("|", row)).toList(),
                    "DuckDB",
                    sql);
            rivals.agree(lake.session(), sql);
        }
        for (int number = 1; number <= 22; number++) {
            String sql = TpchData.query(number);
            TpchLake.Cost cold =
                    lake.withEmptyCache(session -> session.query(sql).toList());
            requests += cold.traffic().requests();
            bytes += cold.traffic().bytes();
            Map<String, Double> own = new TreeMap<>(Map.of(
                    "Firn",
                    RUNS.median(() -> lake.rows(sql)),
                    "cold",
                    cold.seconds(),
                    "DuckDB",
                    RUNS.median(() -> floor.query(sql))));

            Map<String, Double> peers = rivals.time(new Runs(0, RUNS.timed()), sql);
            own.forEach((name, seconds) -> logs.merge(name, Math.log(seconds) / 22, Double::sum));
            peers.forEach((name, seconds) -> peerLogs.merge(name, Math.log(seconds) / 22, Double::sum));
            own.putAll(peers);
            report.note("Q" + number + ": " + Report.times(own));
        }
        logs.replaceAll((name, log) -> Math.exp(log));
        peerLogs.replaceAll((name, log) -> Math.exp(log));
        double ours = logs.getOrDefault("Firn", 0.0);
        report.faster("22 queries", ours, peerLogs, 4);
        report.within("22 queries against the floor", ours, "DuckDB", logs.getOrDefault("DuckDB", 0.0), 1.3);
        report.faster("22 queries, each with an empty cache", logs.getOrDefault("cold", 0.0), peerLogs, 1.5);
        report.note(new Meter.Traffic(requests, bytes) + " in all");
    }
}
