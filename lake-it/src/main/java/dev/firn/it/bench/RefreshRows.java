package dev.firn.it.bench;

import dev.firn.Session;
import dev.firn.it.bench.harness.Answers;
import dev.firn.it.bench.harness.Report;
import dev.firn.it.bench.harness.Rivals;
import dev.firn.it.bench.harness.Runs;
import dev.firn.it.bench.harness.TpchLake;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** The refreshes of {@link PeersBenchmark}. */
final class RefreshRows {
    private static final String RECOMPUTE = "CREATE OR REPLACE TABLE revenue AS " + TpchLake.REVENUE;
    private static final String TOTALS =
            "SELECT COUNT(*), SUM(revenue), SUM(items * c_custkey), SUM(revenue * (c_custkey % 97)) FROM revenue";

    private static final Path CHART = Path.of("lake-it", "target", "refresh-by-share.svg");

    private final TpchLake lake;
    private final Rivals rivals;
    private final Report report;

    RefreshRows(TpchLake lake, Rivals rivals, Report report) {
        this.lake = lake;
        this.rivals = rivals;
        this.report = report;
    }

    /** Returns Firn's seconds. */
    double revenue(String title, Runs runs, Consumer<Session> change, String mode, double target) throws Exception {
        String refresh = lake.dynamicTable("revenue", mode, TpchLake.REVENUE);
        TpchLake.Cost cost = lake.cost(runs, change, refresh);
        double far = lake.farAway(change, refresh);
        rivals.follow(lake, "customer", "orders", "lineitem");
        report.faster(title, cost.seconds(), rivals.time(lake.scale() == 1 ? Runs.FEW : Runs.ONCE, RECOMPUTE), target);
        report.note(cost.traffic() + "; at 20 ms a request " + Report.times(Map.of("Firn", far)));
        rivals.agree(lake, TOTALS);
        return cost.seconds();
    }

    void againstFull() throws Exception {
        Consumer<Session> orders = session -> lake.addOrders(session, 1);
        againstFull("refresh of the join", orders, TpchLake.LINES);
        againstFull(
                "refresh of latest row per key",
                orders,
                "SELECT * FROM orders QUALIFY ROW_NUMBER() OVER (PARTITION BY o_custkey ORDER BY o_orderkey DESC) = 1");
        String documents =
                "SELECT l_orderkey AS id, ARRAY_AGG({'part': l_partkey, 'units': l_quantity}) AS items FROM lineitem WHERE l_orderkey <= %s GROUP BY id";
        lake.session().execute("CREATE TABLE documents AS " + documents.replace("%s", "6000000"));
        againstFull(
                "refresh of FLATTEN",
                session -> session.execute("INSERT INTO documents " + documents.replace("%s", "6000")),
                "SELECT id, value:part::INT AS part, value:units::NUMBER(12,2) AS units FROM documents, LATERAL FLATTEN(items)");
    }

    private void againstFull(String title, Consumer<Session> change, String query) throws Exception {
        String full = lake.dynamicTable("whole", "FULL", query);
        String incremental = lake.dynamicTable("kept", "INCREMENTAL", query);
        TpchLake.Cost cost = lake.cost(Runs.MANY, change, incremental);
        double far = lake.farAway(change, incremental);
        double whole = Runs.FEW.median(
                () -> change.accept(lake.session()), () -> lake.session().execute(full));
        report.faster(title, cost.seconds(), Map.of("FULL", whole), 10);
        report.note(cost.traffic() + "; at 20 ms a request " + Report.times(Map.of("Firn", far)));
        lake.session().execute(incremental);
        requireSame("whole", "kept");
    }

    private void requireSame(String one, String other) {
        String digest = "SELECT COUNT(*), HASH_AGG(*) FROM ";
        Answers.requireSame(lake.rows(digest + one), lake.rows(digest + other), other, digest + one);
    }

    /** Updates a share of the lines, spread over all orders, and refreshes revenue in each mode. */
    void byShare() throws Exception {
        ShareChart chart = new ShareChart();
        for (int thousandths : List.of(1, 10, 100, 500, 1000)) {
            Map<String, double[]> times = new LinkedHashMap<>();
            for (int run = 0; run < Runs.FEW.timed(); run++) {
                for (Map.Entry<String, String> refresh :
                        afterUpdating(thousandths).entrySet()) {
                    times.computeIfAbsent(refresh.getKey(), mode -> new double[Runs.FEW.timed()])[run] =
                            Report.seconds(() -> lake.session().execute(refresh.getValue()));
                }
                requireSame("by_full", "by_incremental");
                requireSame("by_full", "by_auto");
            }
            Map<String, Double> medians = new LinkedHashMap<>();
            times.forEach((mode, seconds) -> medians.put(mode, Report.median(seconds)));
            medians.forEach((mode, seconds) -> chart.add(mode, thousandths / 10.0, seconds));
            double auto = Objects.requireNonNull(medians.remove("AUTO"));
            report.within(
                    "AUTO at " + thousandths / 10.0 + "% change",
                    auto,
                    "the better",
                    Collections.min(medians.values()),
                    1.3);
            report.note(Report.times(medians) + "; AUTO made "
                    + lake.metered(afterUpdating(thousandths).getOrDefault("AUTO", "")));
        }
        chart.write(CHART);
        report.note("The chart is in " + CHART);
    }

    /** Returns, by mode, the statements that refresh new tables over a new clone, which has been updated since. */
    private Map<String, String> afterUpdating(int thousandths) {
        lake.session().execute("CREATE OR REPLACE TABLE changing CLONE lineitem");
        Map<String, String> refreshes = new LinkedHashMap<>();
        for (String mode : List.of("INCREMENTAL", "AUTO", "FULL")) {
            refreshes.put(
                    mode, lake.dynamicTable("by_" + mode, mode, TpchLake.REVENUE.replace("lineitem", "changing")));
        }
        lake.session()
                .execute(
                        "UPDATE changing SET l_extendedprice = l_extendedprice + 1 WHERE l_orderkey % 1000 < ?",
                        thousandths);
        return refreshes;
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
