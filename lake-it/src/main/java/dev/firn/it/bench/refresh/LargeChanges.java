package dev.firn.it.bench.refresh;

import dev.firn.it.bench.harness.Report;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Refreshes of a few unlike queries after updates of one line, and of ever larger shares of them. */
final class LargeChanges {
    private static final String QUERIES = "q1|q3|q17|star_rows|customer_360";
    private static final List<Integer> THOUSANDTHS = List.of(1, 10, 100, 300, 1000);
    private static final Path CHART = Path.of("lake-it", "target", "refresh-by-share.svg");

    private LargeChanges() {}

    static void run(Options options, Report report) throws Exception {
        Dataset dataset = new TpchDataset();
        try (Sources sources = options.sources(dataset)) {
            Changes changes = new Changes(sources, dataset, options.scale());
            sources.follow(changes.facts());
            List<Changes.Series> series = new ArrayList<>();
            series.add(updates(changes, "one row", "l_orderkey = 1 AND l_linenumber = 1", options.rounds()));
            for (int share : THOUSANDTHS) {
                series.add(updates(changes, name(share), "l_orderkey % 999 < " + share, options.rounds()));
            }
            List<Trial.Result> results = new ArrayList<>();
            ShareChart chart = new ShareChart();
            for (QuerySet set : List.of(QuerySet.TPCH, QuerySet.PIPELINES)) {
                for (Query query : set.queries(QUERIES)) {
                    Trial.Result result = Trial.run(sources, query, options.mode(), series);
                    report.note(result.toString());
                    results.add(result);
                    THOUSANDTHS.forEach(share -> chart.add(
                            query.name(),
                            share / 10.0,
                            1 / result.after(name(share)).timesAsFast()));
                }
            }
            new Summary("shares", results, report).slowRefreshes();
            chart.write(CHART);
            report.note("The chart is in " + CHART);
        }
    }

    private static String name(int thousandths) {
        return thousandths / 10.0 + "%";
    }

    private static Changes.Series updates(Changes changes, String name, String condition, int rounds) {
        List<String> update = List.of("UPDATE lineitem SET " + TpchDataset.LINE_UPDATE + " WHERE " + condition);
        return new Changes.Series(
                name,
                true,
                IntStream.range(0, rounds)
                        .mapToObj(round -> changes.made(update))
                        .toList());
    }
}
