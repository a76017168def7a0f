package dev.firn.it.bench;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.dynamic.RefreshAction;
import dev.firn.dynamic.RefreshResult;
import dev.firn.it.bench.harness.Benchmark;
import dev.firn.it.bench.harness.Report;
import java.nio.file.Path;
import java.util.List;

/**
 * A dynamic table after 1,000 small refreshes against one after ten, with the default retention and no upkeep but its
 * own. Each round adds 20 orders and changes one, out of 100,000; the table has a row for each of 25,000 customers. The
 * source has routine upkeep every 60 rounds, as a scheduler gives it at a round a minute.
 *
 * <p>A sample is the mean of 16 rounds in a row, so it holds its share of compaction. The old table takes turns with a
 * young one, which is new for each sample. The system properties are {@code refreshes} (1000) and {@code samples} (3).
 */
final class AgingBenchmark implements Benchmark {
    private static final int ORDERS = 100_000;
    private static final int CUSTOMERS = 25_000;
    private static final int YOUNG = 10;
    private static final int ROUNDS_PER_SAMPLE = 16;
    private static final int ROUNDS_PER_UPKEEP = 60;
    private static final int SAMPLES = Integer.getInteger("samples", 3);
    private static final String QUERY =
            "SELECT customer, COUNT(*) AS orders, SUM(amount) AS spent FROM orders GROUP BY customer";

    @Override
    public void run(Path folder, Report report) throws Exception {
        double[][] refreshes = new double[2][SAMPLES];
        double[][] scans = new double[2][SAMPLES];
        try (Lakehouse lake = Lakehouse.open(folder.toString())) {
            Pipeline old = new Pipeline(lake.session(), "old", Integer.getInteger("refreshes", 1000));
            for (int sample = 0; sample < SAMPLES; sample++) {
                List<Pipeline> both = List.of(old, new Pipeline(lake.session(), "young" + sample, YOUNG));
                for (int turn = 0; turn < 2 * ROUNDS_PER_SAMPLE; turn++) {
                    Pipeline pipeline = both.get(turn % 2);
                    pipeline.change();
                    refreshes[turn % 2][sample] += Report.seconds(pipeline::refresh) / ROUNDS_PER_SAMPLE;
                    scans[turn % 2][sample] += Report.seconds(pipeline::scan) / ROUNDS_PER_SAMPLE;
                }
                both.forEach(Pipeline::check);
            }
        }
        report.compare("refresh of the old table", refreshes[0], "young", refreshes[1], 2);
        report.compare("scan of the old table", scans[0], "young", scans[1], 2);
    }

    private static final class Pipeline {
        private final Session session;
        private int rounds;

        Pipeline(Session session, String schema, int age) {
            this.session = session;
            session.execute("CREATE SCHEMA " + schema);
            session.execute("CREATE TABLE orders AS " + orders(0, ORDERS));
            session.execute(
                    "CREATE DYNAMIC TABLE customers TARGET_LAG = '1 minute' REFRESH_MODE = INCREMENTAL AS " + QUERY);
            while (rounds < age) {
                change();
                refresh();
            }
        }

        private static String orders(int first, int count) {
            return "SELECT id::BIGINT AS id, id * 7919 % " + CUSTOMERS + " AS customer, id % 97 AS amount FROM (SELECT "
                    + first + " + ROW_NUMBER() OVER (ORDER BY 1) AS id FROM TABLE(GENERATOR(ROWCOUNT => " + count
                    + ")))";
        }

        void change() {
            session.execute("INSERT INTO orders " + orders(ORDERS + 20 * rounds++, 20));
            session.execute("UPDATE orders SET amount = amount + 1 WHERE id = ?", rounds * 151 % ORDERS);
            if (rounds % ROUNDS_PER_UPKEEP == 0) {
                session.execute("ALTER TABLE orders MAINTAIN");
            }
        }

        void refresh() {
            RefreshResult result = session.dynamicTable("customers").refresh();
            if (result.action() != RefreshAction.INCREMENTAL) {
                throw new IllegalStateException("A refresh was not incremental: " + result);
            }
        }

        void scan() {
            session.execute("SELECT SUM(customer), SUM(orders), SUM(spent) FROM customers");
        }

        void check() {
            String totals = "SELECT COUNT(*), SUM(customer * orders), SUM(customer * spent) FROM ";
            String stored = session.query(totals + "customers").toList().toString();
            String computed = session.query(totals + "(" + QUERY + ")").toList().toString();
            if (!stored.equals(computed)) {
                throw new IllegalStateException("The table gives " + stored + ", but its query " + computed);
            }
        }
    }
}
