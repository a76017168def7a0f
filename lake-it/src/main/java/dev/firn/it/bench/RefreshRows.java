package dev.firn.it.bench;

import dev.firn.Session;
import dev.firn.it.bench.harness.Report;
import dev.firn.it.bench.harness.Rivals;
import dev.firn.it.bench.harness.Runs;
import dev.firn.it.bench.harness.TpchLake;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** The refreshes of {@link PeersBenchmark}. */
final class RefreshRows {
    private static final String RECOMPUTE = "CREATE OR REPLACE TABLE revenue AS " + TpchLake.REVENUE;
    private static final String TOTALS =
            "SELECT COUNT(*), SUM(revenue), SUM(items * c_custkey), SUM(revenue * (c_custkey % 97)) FROM revenue";

    private final TpchLake lake;
    private final Rivals rivals;
    private final Report report;

    RefreshRows(TpchLake lake, Rivals rivals, Report report) {
        this.lake = lake;
        this.rivals = rivals;
        this.report = report;
    }

    void revenue(String title, Runs runs, Consumer<Session> change, String mode, double target) throws Exception {
        String refresh = lake.dynamicTable("revenue", mode, TpchLake.REVENUE);
        TpchLake.Cost cost = lake.cost(runs, change, refresh);
        double far = lake.farAway(change, refresh);
        rivals.follow(lake, "customer", "orders", "lineitem");
        report.faster(title, cost.seconds(), rivals.time(Runs.FEW, RECOMPUTE), target);
        report.note(cost.traffic() + "; at 20 ms a request " + Report.times(Map.of("Firn", far)));
        rivals.agree(lake.session(), TOTALS);
    }

    /** Returns what it costs to find that 100 tables have nothing to do. */
    TpchLake.Cost noData() throws Exception {
        List<String> names = IntStream.range(0, 100).mapToObj(i -> "idle" + i).toList();
        names.forEach(name -> lake.dynamicTable(
                name,
                "INCREMENTAL",
                "SELECT r_name, COUNT(*) AS n, '" + name
                        + "' AS tag FROM nation JOIN region ON n_regionkey = r_regionkey GROUP BY r_name"));
        return lake.cost(new Runs(5, 5), session -> {}, "ALTER DYNAMIC TABLE " + String.join(", ", names) + " REFRESH");
    }
}
