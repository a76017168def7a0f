package dev.firn.it.bench.refresh;

import dev.firn.Lakehouse;
import dev.firn.dynamic.RefreshAction;
import dev.firn.it.bench.harness.Report;
import dev.firn.it.bench.harness.Rivals;
import dev.firn.it.bench.harness.Runs;
import dev.firn.it.peer.Minio;
import io.trino.tpch.TpchTable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** TPC-H in MinIO: Firn's refresh after new orders, against one CREATE TABLE AS each by Spark and Trino. */
final class AgainstRecomputes {
    private static final String RECOMPUTE = "CREATE OR REPLACE TABLE recomputed AS ";

    private AgainstRecomputes() {}

    static void run(Options options, Path folder, Report report) throws Exception {
        Rivals rivals = new Rivals();
        if (options.scale() > Options.TINY) {
            measure(options.atScale(Options.TINY), folder, rivals, line -> {});
        }
        Map<String, List<Double>> ratios = measure(options, folder, rivals, report::note);
        ratios.forEach((rival, each) -> {
            double mean = Summary.geometricMean(each.stream());
            report.verdict(
                    String.format(
                            Locale.ROOT,
                            "tpch, appended: %.0f times as fast as %s over the %d queries touched, worst %.0f; target 100",
                            mean,
                            rival,
                            each.size(),
                            Collections.min(each)),
                    mean >= 100);
        });
    }

    /** Returns, by rival, how many times as fast Firn was at each query that new orders touch. */
    private static Map<String, List<Double>> measure(
            Options options, Path folder, Rivals rivals, Consumer<String> progress) throws Exception {
        String bucket = "s3://" + Minio.newBucket();
        Path home = Files.createTempDirectory(folder, "minio");
        Supplier<Lakehouse> opener = () -> Lakehouse.builder()
                .set("default_volume", bucket)
                .set("s3_endpoint", Minio.endpoint().toString())
                .set("cache_dir", home.resolve("cache").toString())
                .open(home.resolve("lake").toString());
        Dataset dataset = new TpchDataset();
        Map<String, List<Double>> ratios = new LinkedHashMap<>();
        try (Sources sources = new Sources(opener, dataset, options.scale())) {
            List<Changes.Series> appends =
                    new Changes(sources, dataset, options.scale()).make(List.of(Changes.APPENDED), options.rounds());
            rivals.follow(
                    sources.session(),
                    options.scale() > 1,
                    TpchTable.getTables().stream().map(TpchTable::getTableName).toList());
            for (Query query : QuerySet.TPCH.queries(options.queries())) {
                Trial.Refresh refresh = Trial.run(sources, query, options.mode(), appends, Optional.empty())
                        .after(Changes.APPENDED);
                if (refresh.action() != RefreshAction.NO_DATA) {
                    String recompute = RECOMPUTE + query.steps().get(0);
                    Map<String, Double> times = rivals.time(Runs.ONCE, recompute);
                    times.forEach((rival, seconds) -> ratios.computeIfAbsent(rival, unused -> new ArrayList<>())
                            .add(seconds / refresh.seconds()));
                    times.put("Firn's refresh", refresh.seconds());
                    progress.accept(query.name() + ": " + Report.times(times));
                    sources.session().execute(recompute);
                    rivals.agree(sources.session(), "SELECT COUNT(*) FROM recomputed");
                }
            }
        }
        return ratios;
    }
}
