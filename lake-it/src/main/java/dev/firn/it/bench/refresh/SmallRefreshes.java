package dev.firn.it.bench.refresh;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.it.bench.harness.Floor;
import dev.firn.it.bench.harness.Report;
import dev.firn.it.bench.harness.Runs;
import dev.firn.it.bench.harness.TpchLake;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.PrimitiveIterator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.io.CloseableIterable;

/** What a refresh costs however little has changed. */
final class SmallRefreshes {
    private static final int COLUMNS = 1000;

    private SmallRefreshes() {}

    /** A join with 100,000 groups at scale 1, against DuckDB alone, which reads the same files and writes one. */
    static void fixedCost(Options options, Path folder, Report report) throws Exception {
        Dataset dataset = new TpchDataset();
        try (Sources sources = options.sources(dataset);
                Floor duckDb = new Floor()) {
            for (String table : List.of("customer", "orders", "lineitem")) {
                duckDb.execute(
                        "CREATE VIEW " + table + " AS FROM read_parquet(" + Floor.list(files(sources, table)) + ")");
            }
            double alone = new Runs(2, 7)
                    .median(() -> duckDb.execute(
                            "COPY (" + TpchLake.REVENUE + ") TO " + Floor.literal(folder.resolve("floor.parquet"))));
            Changes changes = new Changes(sources, dataset, options.scale());
            QueryTables tables = new QueryTables(sources.session(), Query.of("revenue", TpchLake.REVENUE), "");
            tables.build(options.mode());
            PrimitiveIterator.OfInt rounds =
                    IntStream.iterate(0, round -> round + 1).iterator();
            double refresh = Runs.MANY.median(
                    () -> changes.append(rounds.nextInt()).forEach(sources.session()::execute), tables::refresh);
            report.faster("revenue after 0.1% new orders, " + tables.lastAction(), refresh, Map.of("DuckDB", alone), 4);
            tables.recompute();
            tables.check();
        }
    }

    private static List<Path> files(Sources sources, String table) throws IOException {
        List<Path> files = new ArrayList<>();
        try (CloseableIterable<FileScanTask> tasks =
                sources.session().table(table).iceberg().newScan().planFiles()) {
            tasks.forEach(task -> files.add(Sources.path(task.file().location())));
        }
        return files;
    }

    /** One updated row of a hundred, in a table of 1,000 columns, against the first build. */
    static void wide(Options options, Path folder, Report report) throws Exception {
        try (Lakehouse lake = Lakehouse.open(folder.resolve("wide").toString());
                Session session = lake.session()) {
            session.execute("CREATE TABLE wide AS SELECT SEQ4() AS id, "
                    + IntStream.range(1, COLUMNS)
                            .mapToObj(i -> (i % 2 == 0 ? "'1' AS c" : "1::INT AS c") + i)
                            .collect(Collectors.joining(", "))
                    + " FROM TABLE(GENERATOR(ROWCOUNT => 100))");
            QueryTables tables = new QueryTables(session, Query.of("wide", "SELECT * FROM wide"), "");
            double build = Runs.FEW.median(tables::drop, () -> tables.build(options.mode()));
            double refresh =
                    Runs.FEW.median(() -> session.execute("UPDATE wide SET c1 = c1 + 1 WHERE id = 1"), tables::refresh);
            report.within("one row of 1,000 columns, " + tables.lastAction(), refresh, "the build", build, 1);
            tables.recompute();
            tables.check();
        }
    }
}
