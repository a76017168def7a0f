package dev.firn.it.bench.harness;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.Row;
import dev.firn.it.peer.Meter;
import dev.firn.it.peer.Minio;
import dev.firn.volume.spi.file.Folders;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;

/** TPC-H at scale 1 in a lakehouse whose tables are in MinIO, and the changes that are made to it. */
public final class TpchLake implements AutoCloseable {
    public static final String JOIN =
            " FROM customer JOIN orders ON o_custkey = c_custkey JOIN lineitem ON l_orderkey = o_orderkey";
    public static final String REVENUE =
            "SELECT c_custkey, c_name, SUM(l_extendedprice * (1 - l_discount)) AS revenue, COUNT(*) AS items" + JOIN
                    + " GROUP BY c_custkey, c_name";

    public static final String LINES = "SELECT c_name, o_orderdate, l_orderkey, l_linenumber, l_extendedprice" + JOIN;

    private static final long ORDER_KEYS = 6_000_000;
    private static final long CUSTOMERS = 150_000;

    /** The order keys up to this are a thousandth: 1,500 orders with some 6,000 lines. */
    private static final long BATCH = 6_000;

    private final Path folder;
    private final String bucket = "s3://" + Minio.newBucket();
    private final Meter meter = new Meter();
    private final List<Lakehouse> opened = new ArrayList<>();
    private final Session direct;
    private final Session metered;
    private long lastOrderKey = ORDER_KEYS;
    private int scatterings;

    /** What some work took, and what it asked of the bucket. */
    public record Cost(double seconds, Meter.Traffic traffic) {}

    public TpchLake(Path folder) throws IOException, SQLException {
        this.folder = folder;
        this.direct = open(Minio.endpoint().toString(), "cache").session();
        this.metered = open(meter.endpoint(), "metered-cache").session();
        for (TpchTable<?> table : TpchTable.getTables()) {
            TpchData.loadCached(direct, table);
        }
    }

    private Lakehouse open(String endpoint, String cache) {
        Lakehouse lake = Lakehouse.builder()
                .set("default_volume", bucket)
                .set("s3_endpoint", endpoint)
                .set("cache_dir", folder.resolve(cache).toString())
                .open(location());
        opened.add(lake);
        return lake;
    }

    public Session session() {
        return direct;
    }

    public String location() {
        return folder.resolve("lake").toString();
    }

    public Path folder() {
        return folder;
    }

    /** Returns the settings under which another process opens this lakehouse, with an empty cache or the warm one. */
    public Map<String, String> variables(boolean warm) {
        return Map.of(
                "FIRN_LAKE",
                location(),
                "FIRN_DEFAULT_VOLUME",
                bucket,
                "FIRN_CACHE_DIR",
                folder.resolve(warm ? "cache" : "cache-" + UUID.randomUUID()).toString());
    }

    /** Does work in a lakehouse whose cache is empty. */
    public Cost withEmptyCache(Consumer<Session> work) throws Exception {
        double seconds = Report.seconds(() -> cold(Minio.endpoint().toString(), work));
        return new Cost(seconds, meter.measure(() -> cold(meter.endpoint(), work)));
    }

    private void cold(String endpoint, Consumer<Session> work) {
        String cache = "cache-" + UUID.randomUUID();
        try (Lakehouse lake = open(endpoint, cache)) {
            work.accept(lake.session());
        }
        Folders.discard(folder.resolve(cache));
    }

    /** Times a statement, then counts its requests in a second lakehouse, once that one's cache is warm too. */
    public Cost cost(Runs runs, Consumer<Session> preparation, String sql) throws Exception {
        double seconds = runs.median(() -> preparation.accept(direct), () -> direct.execute(sql));
        preparation.accept(metered);
        metered.execute(sql);
        preparation.accept(metered);
        return new Cost(seconds, metered(sql));
    }

    /** Counts the requests of a statement in the second lakehouse, which must fetch what the first has written. */
    public Meter.Traffic metered(String sql) {
        return meter.measure(() -> metered.execute(sql));
    }

    /** Times another process once, and counts its requests. It is given the address to use for MinIO. */
    public Cost metered(long delayMillis, Consumer<String> process) {
        meter.delay(delayMillis);
        long start = System.nanoTime();
        Meter.Traffic traffic = meter.measure(() -> process.accept(meter.endpoint()));
        meter.delay(0);
        return new Cost((System.nanoTime() - start) / 1e9, traffic);
    }

    /** Times a statement with 20 ms added to every round trip. */
    public double farAway(Consumer<Session> preparation, String sql) throws Exception {
        meter.delay(20);
        double seconds = Runs.FEW.median(() -> preparation.accept(metered), () -> metered.execute(sql));
        meter.delay(0);
        return seconds;
    }

    /** Appends a thousandth: the first orders again, under new keys, from customers all over the table. */
    public void addOrders(Session session) {
        session.execute(
                "INSERT INTO orders SELECT * REPLACE (o_orderkey + ? AS o_orderkey, (o_custkey * 7919 + ?) % ? + 1 AS o_custkey) FROM orders WHERE o_orderkey <= ?",
                lastOrderKey, lastOrderKey, CUSTOMERS, BATCH);
        session.execute(
                "INSERT INTO lineitem SELECT * REPLACE (l_orderkey + ? AS l_orderkey) FROM lineitem WHERE l_orderkey <= ?",
                lastOrderKey,
                BATCH);
        lastOrderKey += BATCH;
    }

    /** Updates the lines of one order in 2,003, and deletes those of another. */
    public void scatter(Session session) {
        scatterings++;
        session.execute(
                "UPDATE lineitem SET l_extendedprice = l_extendedprice + 1 WHERE l_orderkey % 2003 = ?", scatterings);
        session.execute("DELETE FROM lineitem WHERE l_orderkey % 2003 = ?", 1000 + scatterings);
    }

    /** Creates a dynamic table, and returns the statement that refreshes it. */
    public String dynamicTable(String name, String mode, String query) {
        direct.execute("CREATE OR REPLACE DYNAMIC TABLE " + name + " TARGET_LAG = DOWNSTREAM REFRESH_MODE = " + mode
                + " AS " + query);
        return "ALTER DYNAMIC TABLE " + name + " REFRESH";
    }

    public List<String> rows(String sql) {
        return direct.query(sql).toList().stream().map(Row::toString).toList();
    }

    @Override
    public void close() throws IOException {
        opened.forEach(Lakehouse::close);
        meter.close();
    }
}
