package dev.firn.it.bench.refresh;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.it.bench.harness.Processes;
import dev.firn.it.bench.harness.Report;
import dev.firn.it.peer.Flink;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/**
 * Firn's scheduler and a Flink SQL job, each in a process of its own, keep the same three queries over the same Iceberg
 * tables in a folder, while new orders arrive. Both commit every six seconds. The scale is at most 1, as Flink holds
 * every row of a join in its state. {@code -Dbatches=40} is how often orders arrive, three seconds apart.
 */
final class AgainstFlink {
    private static final Duration BETWEEN_BATCHES = Duration.ofSeconds(3);
    private static final Duration PATIENCE = Duration.ofMinutes(20);
    private static final List<String> SOURCES = List.of("orders", "lineitem");
    private static final List<String> ENGINES = List.of("firn", "flink");

    /** A query, and the columns of the table into which Flink upserts it. */
    private record Kept(String name, String query, String columns) {}

    private static final List<Kept> KEPT = List.of(
            new Kept(
                    "totals",
                    "SELECT l_returnflag, l_linestatus, SUM(l_extendedprice) AS price, COUNT(*) AS items FROM lineitem GROUP BY l_returnflag, l_linestatus",
                    "l_returnflag STRING, l_linestatus STRING, price DECIMAL(38, 2), items BIGINT, PRIMARY KEY (l_returnflag, l_linestatus)"),
            new Kept(
                    "revenue",
                    "SELECT o_custkey, SUM(l_extendedprice) AS price, COUNT(*) AS items FROM orders JOIN lineitem ON l_orderkey = o_orderkey GROUP BY o_custkey",
                    "o_custkey BIGINT, price DECIMAL(38, 2), items BIGINT, PRIMARY KEY (o_custkey)"),
            new Kept(
                    "latest",
                    "SELECT o_custkey, o_orderkey, o_totalprice FROM (SELECT o_custkey, o_orderkey, o_totalprice, ROW_NUMBER() OVER (PARTITION BY o_custkey ORDER BY o_orderkey DESC) AS place FROM orders) WHERE place = 1",
                    "o_custkey BIGINT, o_orderkey BIGINT, o_totalprice DECIMAL(12, 2), PRIMARY KEY (o_custkey)"));

    private final Sources sources;
    private final Session session;
    private final Flink flink;

    /** When each batch was committed, by the number of lines that there then were. */
    private final NavigableMap<Long, Long> committed = new TreeMap<>();

    /** By engine, the seconds after which each batch showed in its totals. */
    private final Map<String, Map<Long, Double>> lags = new HashMap<>();

    private AgainstFlink(Sources sources, Flink flink) {
        this.sources = sources;
        this.session = sources.session();
        this.flink = flink;
    }

    static void run(Options options, Path folder, Report report) throws Exception {
        Path lake = folder.resolve("lake");
        Dataset dataset = new TpchDataset();
        try (Sources sources = new Sources(() -> Lakehouse.open(lake.toString()), dataset, options.scale());
                Flink flink = Flink.start()) {
            AgainstFlink both = new AgainstFlink(sources, flink);
            Path shared = Files.createDirectories(folder.resolve("shared"));
            both.declareInFirn(shared);
            both.startFlink(shared);
            Process firn = SchedulerProcess.start(lake);
            try {
                both.measure(new Changes(sources, dataset, options.scale()), firn.pid(), report);
            } finally {
                firn.destroyForcibly().waitFor();
            }
        }
    }

    private void declareInFirn(Path shared) {
        session.executeScript("""
                ALTER ACCOUNT SET MIN_TARGET_LAG_SECONDS = 1;
                CREATE EXTERNAL VOLUME shared STORAGE_LOCATIONS = ((NAME = 'local' STORAGE_PROVIDER = 'LOCAL' STORAGE_BASE_URL = '%s'));
                CREATE CATALOG INTEGRATION shared CATALOG_SOURCE = OBJECT_STORE TABLE_FORMAT = ICEBERG ENABLED = TRUE
                  EXTERNAL_VOLUME = 'shared' BASE_LOCATION = 'warehouse';
                CREATE DATABASE shared LINKED_CATALOG = (CATALOG = 'shared') EXTERNAL_VOLUME = 'shared';
                CREATE SCHEMA shared.tpch""".formatted(shared.toUri()));
        sources.use(session);
        SOURCES.forEach(table -> session.execute("CREATE TABLE shared.tpch." + table + " AS SELECT * FROM " + table));
        KEPT.forEach(kept -> session.execute("CREATE DYNAMIC TABLE " + table("firn", kept)
                + " TARGET_LAG = '12 seconds' INITIALIZE = ON_SCHEDULE AS " + onShared(kept)));
    }

    private void startFlink(Path shared) {
        flink.sql("CREATE CATALOG shared WITH ('type' = 'iceberg', 'catalog-type' = 'hadoop', 'warehouse' = '"
                + shared.resolve("warehouse").toUri() + "')");
        SOURCES.forEach(
                table -> flink.sql(
                        "CREATE TEMPORARY VIEW " + table + " AS SELECT * FROM shared.tpch." + table
                                + " /*+ OPTIONS('streaming' = 'true', 'monitor-interval' = '1s', 'starting-strategy' = 'TABLE_SCAN_THEN_INCREMENTAL') */"));
        KEPT.forEach(kept -> flink.sql("CREATE TABLE " + table("flink", kept) + " (" + kept.columns()
                + " NOT ENFORCED) WITH ('format-version' = '2', 'write.upsert.enabled' = 'true')"));
        flink.sql(KEPT.stream()
                .map(kept -> "INSERT INTO " + table("flink", kept) + " " + kept.query() + ";")
                .collect(Collectors.joining(" ", "EXECUTE STATEMENT SET BEGIN ", " END")));
    }

    private static String table(String engine, Kept kept) {
        return "shared.tpch." + engine + "_" + kept.name();
    }

    private static String onShared(Kept kept) {
        return kept.query().replaceAll("\\b(orders|lineitem)\\b", "shared.tpch.$1");
    }

    private void measure(Changes changes, long firn, Report report) throws Exception {
        awaitRightRows();
        double firnAtFirst = Processes.processorSeconds(firn);
        double flinkAtFirst = Processes.processorSeconds(flink.pid());
        int batches = Integer.getInteger("batches", 40);
        for (int batch = 0; batch < batches; batch++) {
            long next = System.nanoTime() + BETWEEN_BATCHES.toNanos();
            changes.append(batch).stream()
                    .filter(sql -> !sql.contains("shipments"))
                    .forEach(sql -> session.execute(sql.replace("INSERT INTO ", "INSERT INTO shared.tpch.")));
            committed.put(sources.number("SELECT COUNT(*) FROM shared.tpch.lineitem"), System.nanoTime());
            await(() -> noteLags() == 0 || System.nanoTime() > next);
            await(() -> System.nanoTime() > next);
        }
        await(() -> noteLags() == 0);
        double firnInAll = Processes.processorSeconds(firn);
        double flinkInAll = Processes.processorSeconds(flink.pid());
        report.within(
                "processor time while orders arrive", firnInAll - firnAtFirst, "Flink", flinkInAll - flinkAtFirst, 0.5);
        report.note("With the start and the first build: "
                + Report.times(new TreeMap<>(Map.of("Firn", firnInAll, "Flink", flinkInAll))));
        report.within(
                "peak memory, in GB",
                Processes.peakMemory(firn) / 1e9,
                "Flink",
                Processes.peakMemory(flink.pid()) / 1e9,
                0.5);
        lags.forEach((engine, seconds) -> report.note(String.format(
                Locale.ROOT,
                "Lag of %s: median %.1f, greatest %.1f",
                engine,
                Report.median(seconds.values().stream()
                        .mapToDouble(Double::doubleValue)
                        .toArray()),
                Collections.max(seconds.values()))));
        awaitRightRows();
    }

    /** Returns how many batches have yet to show in an engine's totals. */
    private int noteLags() {
        int missing = 0;
        for (String engine : ENGINES) {
            Map<Long, Double> seen = lags.computeIfAbsent(engine, unused -> new HashMap<>());
            committed
                    .headMap(lines(engine), true)
                    .forEach((lines, at) -> seen.putIfAbsent(lines, (System.nanoTime() - at) / 1e9));
            missing += committed.size() - seen.size();
        }
        return missing;
    }

    private long lines(String engine) {
        return sources.number("SELECT COALESCE(SUM(items), 0) FROM " + table(engine, KEPT.get(0)));
    }

    private void awaitRightRows() throws InterruptedException {
        for (Kept kept : KEPT) {
            session.execute("CREATE OR REPLACE TABLE expected AS " + onShared(kept));
            for (String engine : ENGINES) {
                await(() -> isFilled(table(engine, kept))
                        && new SameRows(session, "expected", table(engine, kept)).holds(""));
            }
        }
    }

    private boolean isFilled(String table) {
        return !table.contains("firn_")
                || !session.dynamicTable(table).history().isEmpty();
    }

    private void await(BooleanSupplier condition) throws InterruptedException {
        long end = System.nanoTime() + PATIENCE.toNanos();
        while (!condition.getAsBoolean()) {
            flink.requireRunning();
            if (System.nanoTime() > end) {
                throw new IllegalStateException("The tables did not come to equal their queries in " + PATIENCE);
            }
            Thread.sleep(250);
        }
    }
}
