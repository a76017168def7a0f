package dev.firn.it.bench;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.it.bench.harness.Benchmark;
import dev.firn.it.bench.harness.Report;
import dev.firn.it.bench.harness.Runs;
import dev.firn.it.bench.harness.TpchData;
import dev.firn.it.bench.harness.TpchLake;
import dev.firn.it.peer.Minio;
import dev.firn.it.peer.TrinoCluster;
import io.trino.tpch.TpchTable;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/**
 * When to switch warehouses: the same work on the embedded one and on a Trino cluster on the same cores, and then on the
 * embedded one with less and less memory and scratch space. It has figures, and no targets.
 */
final class WarehousesBenchmark implements Benchmark {
    private static final String COPY = "CREATE OR REPLACE TRANSIENT TABLE copied DATA_RETENTION_TIME_IN_DAYS = 0 AS ";
    private static final String WIDE_JOIN =
            "SELECT MAX(o_comment || l_comment), MAX(o_clerk || l_shipinstruct) FROM orders JOIN lineitem ON l_orderkey = o_orderkey";
    private static final String MANY_GROUPS =
            "SELECT MAX(n) FROM (SELECT COUNT(*) AS n FROM lineitem GROUP BY l_orderkey, l_comment)";
    private static final String WINDOW =
            "SELECT MAX(previous) FROM (SELECT LAG(l_comment) OVER (PARTITION BY l_partkey ORDER BY l_shipdate) AS previous FROM lineitem)";

    @Override
    public void run(Path folder, Report report) throws Exception {
        String bucket = "s3://" + Minio.newBucket();
        Supplier<Lakehouse.Builder> settings = () -> TrinoCluster.lakehouse().set("default_volume", bucket);
        try (Lakehouse lake = settings.get().open(folder.toString());
                Session session = lake.session()) {
            for (TpchTable<?> table :
                    List.of(TpchTable.NATION, TpchTable.CUSTOMER, TpchTable.ORDERS, TpchTable.LINE_ITEM)) {
                TpchData.loadCached(session, table);
            }
        }
        for (String limits : List.of("4GB 4GB", "256MB 512MB", "64MB 4GB", "256MB 128MB")) {
            List<String> sizes = List.of(limits.split(" "));
            try (Lakehouse lake = settings.get()
                            .set("engine_memory", sizes.get(0))
                            .set("scratch_size", sizes.get(1))
                            .open(folder.toString());
                    Session session = lake.session()) {
                session.execute("SELECT COUNT(*) FROM nation");
                report.note("engine_memory " + sizes.get(0) + ", scratch_size " + sizes.get(1) + ": join "
                        + outcome(session, WIDE_JOIN) + ", groups " + outcome(session, MANY_GROUPS) + ", window "
                        + outcome(session, WINDOW));
            }
        }
        try (Lakehouse lake = settings.get().open(folder.toString());
                Session session = lake.session()) {
            TrinoCluster cluster = TrinoCluster.shared();
            session.execute(cluster.createWarehouse("trino", cluster.restCatalog()));
            compare(session, report);
        }
    }

    private static String outcome(Session session, String query) throws Exception {
        try {
            return String.format(
                    Locale.ROOT,
                    "%.1f",
                    Report.seconds(() -> session.query(query).toList()));
        } catch (FirnException e) {
            if (e.code() != ErrorCode.OUT_OF_RESOURCES) {
                throw e;
            }
            return "fails";
        }
    }

    private static void compare(Session session, Report report) throws Exception {
        both(session, report, "a query of 25 rows", new Runs(5, 5), () -> {}, "SELECT MAX(n_name) FROM nation");
        both(session, report, "TPC-H query 1", new Runs(1, 1), () -> {}, TpchData.query(1));
        both(session, report, "a copy of orders", new Runs(1, 1), () -> {}, COPY + "SELECT * FROM orders");
        both(
                session,
                report,
                "building the join",
                new Runs(1, 1),
                () -> {},
                "CREATE OR REPLACE DYNAMIC TABLE revenue TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS "
                        + TpchLake.REVENUE);
        AtomicLong lastKey = new AtomicLong();
        both(
                session,
                report,
                "refreshing it after 6,000 new lines",
                new Runs(1, 1),
                () -> {
                    String warehouse = session.query("SELECT CURRENT_WAREHOUSE()")
                            .toList()
                            .get(0)
                            .toString();
                    long shift = lastKey.addAndGet(6_000_000);
                    session.execute("USE WAREHOUSE default_wh");
                    session.execute(
                            "INSERT INTO orders SELECT * REPLACE (o_orderkey + ? AS o_orderkey) FROM orders WHERE o_orderkey <= 6000",
                            shift);
                    session.execute(
                            "INSERT INTO lineitem SELECT * REPLACE (l_orderkey + ? AS l_orderkey) FROM lineitem WHERE l_orderkey <= 6000",
                            shift);
                    session.executeScript("ALTER DYNAMIC TABLE revenue SET WAREHOUSE = " + warehouse
                            + "; USE WAREHOUSE " + warehouse);
                },
                "ALTER DYNAMIC TABLE revenue REFRESH");
    }

    private static void both(
            Session session, Report report, String title, Runs runs, Report.Work preparation, String sql)
            throws Exception {
        Map<String, Double> seconds = new LinkedHashMap<>();
        for (String warehouse : List.of("default_wh", "trino")) {
            session.execute("USE WAREHOUSE " + warehouse);
            seconds.put(
                    warehouse, runs.median(preparation, () -> session.query(sql).toList()));
        }
        report.note(title + ": " + Report.times(seconds));
    }
}
