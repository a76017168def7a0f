package dev.firn.it.bench;

import dev.firn.Session;
import dev.firn.it.bench.harness.Benchmark;
import dev.firn.it.bench.harness.Floor;
import dev.firn.it.bench.harness.Report;
import dev.firn.it.bench.harness.Rivals;
import dev.firn.it.bench.harness.Runs;
import dev.firn.it.bench.harness.TpchLake;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.CloseableIterable;

/**
 * Firn, Spark, Trino and DuckDB alone on the same TPC-H files in MinIO, one at a time. {@code -Dparts=queries,merge} picks
 * some of the parts, which run in the order below, each on the tables as the last one left them.
 */
final class PeersBenchmark implements Benchmark {
    private static final String COPY = "CREATE OR REPLACE TABLE duplicate AS SELECT * FROM lineitem";
    private static final String MERGE =
            "MERGE INTO merged t USING changes s ON t.l_orderkey = s.l_orderkey AND t.l_linenumber = s.l_linenumber WHEN MATCHED THEN UPDATE SET l_quantity = t.l_quantity + 1, l_comment = s.l_comment";
    private static final String LINE_TOTALS =
            "SELECT COUNT(*), SUM(l_quantity), SUM(l_orderkey), SUM(LENGTH(l_comment)) FROM ";
    private static final String INSERT = "INSERT INTO events VALUES (1, 'one')";

    @Override
    public void run(Path folder, Report report) throws Exception {
        Rivals rivals = new Rivals();
        try (TpchLake lake = new TpchLake(folder);
                Floor floor = new Floor()) {
            RefreshRows refreshes = new RefreshRows(lake, rivals, report);
            Consumer<Session> orders = lake::addOrders;
            mirror(lake, floor);
            rivals.follow(
                    lake,
                    TpchTable.getTables().stream().map(TpchTable::getTableName).toArray(String[]::new));
            part("queries", () -> TpchQueries.run(lake, rivals, floor, report));
            part("copy", () -> copy(lake, rivals, floor, report));
            part("merge", () -> merge(lake, rivals, report));
            part("full", () -> {
                refreshes.revenue("full refresh of revenue", new Runs(2, 5), orders, "FULL", 5);
                report.note(floor(floor, lake, TpchLake.REVENUE));
            });
            part(
                    "append",
                    () -> refreshes.revenue("refresh after 0.1% new orders", Runs.MANY, orders, "INCREMENTAL", 25));
            part("starts", () -> new ColdStarts(lake, rivals, report).run());
            part(
                    "scattered",
                    () -> refreshes.revenue(
                            "refresh after 0.1% scattered changes", new Runs(5, 7), lake::scatter, "INCREMENTAL", 8));
            part("inserts", () -> inserts(lake, rivals, refreshes, report));
        }
    }

    private static void part(String name, Report.Work work) throws Exception {
        if (List.of(System.getProperty("parts", name).split(",")).contains(name)) {
            work.run();
        }
    }

    /** Gives DuckDB local copies of Firn's data files. */
    private static void mirror(TpchLake lake, Floor floor) throws IOException, SQLException {
        for (TpchTable<?> each : TpchTable.getTables()) {
            Table table = lake.session().table(each.getTableName()).iceberg();
            List<Path> copies = new ArrayList<>();
            try (CloseableIterable<FileScanTask> tasks = table.newScan().planFiles()) {
                for (FileScanTask task : tasks) {
                    copies.add(lake.folder().resolve(UUID.randomUUID() + ".parquet"));
                    try (InputStream bytes =
                            table.io().newInputFile(task.file()).newStream()) {
                        Files.copy(bytes, copies.get(copies.size() - 1));
                    }
                }
            }
            floor.execute("CREATE VIEW " + each.getTableName() + " AS FROM read_parquet(" + Floor.list(copies) + ")");
        }
    }

    private static String floor(Floor floor, TpchLake lake, String query) throws Exception {
        String copy = "COPY (" + query + ") TO " + Floor.literal(lake.folder().resolve("floor.parquet"));
        return Report.times(Map.of("DuckDB", Runs.FEW.median(() -> floor.execute(copy))));
    }

    private static void copy(TpchLake lake, Rivals rivals, Floor floor, Report report) throws Exception {
        TpchLake.Cost cost = lake.cost(Runs.FEW, unused -> {}, COPY);
        report.faster("CREATE TABLE AS of lineitem", cost.seconds(), rivals.time(Runs.FEW, COPY), 2.5);
        report.note(cost.traffic() + "; " + floor(floor, lake, "FROM lineitem"));
        rivals.agree(lake.session(), LINE_TOTALS + "duplicate");
    }

    private static void merge(TpchLake lake, Rivals rivals, Report report) throws Exception {
        lake.session().execute("CREATE TABLE merged AS SELECT * FROM lineitem");
        lake.session()
                .execute(
                        "CREATE TABLE changes AS SELECT l_orderkey, l_linenumber, 'merged' AS l_comment FROM lineitem WHERE l_orderkey % 100 = 7");
        rivals.follow(lake, "merged", "changes");
        TpchLake.Cost cost = lake.cost(Runs.FEW, unused -> {}, MERGE);
        report.faster("MERGE of 1%, scattered", cost.seconds(), rivals.time(Runs.FEW, MERGE), 4);
        report.note(cost.traffic().toString());
        // Firn has run it twice more, to count requests.
        rivals.time(new Runs(1, 1), MERGE);
        rivals.agree(lake.session(), LINE_TOTALS + "merged");
    }

    private static void inserts(TpchLake lake, Rivals rivals, RefreshRows refreshes, Report report) throws Exception {
        Session session = lake.session();
        session.execute("CREATE TABLE events (id INT, note STRING)");
        rivals.follow(lake, "events");
        Map<String, Double> peers = rivals.time(Runs.MANY, INSERT);
        TpchLake.Cost first = lake.cost(Runs.MANY, unused -> {}, INSERT);
        report.faster("one-row INSERT", first.seconds(), peers, 4);
        report.note(first.traffic().toString());
        aged(session, "the same after 2,000 commits", report);
        session.execute(
                "CREATE OR REPLACE TRANSIENT TABLE events (id INT, note STRING) DATA_RETENTION_TIME_IN_DAYS = 0");
        aged(session, "  without Time Travel", report);

        TpchLake.Cost idle = refreshes.noData();
        Map<String, Double> tenfold = new LinkedHashMap<>();
        peers.forEach((name, seconds) -> tenfold.put("10 inserts of " + name, 10 * seconds));
        report.faster("NO_DATA check of 100 tables", idle.seconds(), tenfold, 1);
        report.note(idle.traffic().toString());
    }

    /** Takes turns with a new table, so that the JIT compiler's progress favours neither. */
    private static void aged(Session session, String title, Report report) throws Exception {
        for (int commit = 1; commit <= 2000; commit++) {
            session.execute(INSERT);
            if (commit % 100 == 0) {
                session.upkeep().tables("events").run();
            }
        }
        session.execute("CREATE OR REPLACE TABLE young LIKE events");
        report.compare(
                title,
                31,
                () -> session.execute(INSERT),
                "new table",
                () -> session.execute(INSERT.replace("events", "young")),
                1);
    }
}
