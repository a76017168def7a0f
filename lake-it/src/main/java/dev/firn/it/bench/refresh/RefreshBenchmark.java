package dev.firn.it.bench.refresh;

import dev.firn.it.bench.harness.Benchmark;
import dev.firn.it.bench.harness.Report;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/**
 * Refreshes against recomputes, which are Firn's own CREATE TABLE AS, on a local volume with default settings.
 *
 * <ul>
 *   <li>{@code -Dparts=sets,growth,shares,dml,fixed,wide,peers,flink} picks some of the parts.
 *   <li>{@code -Dscale=10}: copies of the facts; below 1, a fraction of all tables.
 *   <li>{@code -Dsets=tpch,pipelines,tpcds}, {@code -Dqueries=REGEX} and {@code -Dchanges=appended,dimension,scattered} pick the work.
 *   <li>{@code -Dmode=AUTO} is the tables' REFRESH_MODE, and {@code -Drounds=3} how many refreshes give a median.
 *   <li>{@code -Dwarm=1}: how often the sets first run on tiny data, for the JIT compiler. Unless they are timed, 0.
 *   <li>{@code -Dlake=DIR} keeps the loaded data between runs.
 * </ul>
 */
public final class RefreshBenchmark implements Benchmark {
    private static final List<String> PARTS =
            List.of("sets", "growth", "shares", "dml", "fixed", "wide", "peers", "flink");

    @Override
    public void run(Path folder, Report report) throws Exception {
        Options options = Options.fromProperties(folder);
        Options small = options.atScale(Math.min(options.scale(), 1));
        List<String> parts = Options.list("parts", PARTS);
        int warmUps = Collections.disjoint(parts, List.of("sets", "growth")) ? 0 : 1;
        for (int i = 0; i < Integer.getInteger("warm", warmUps); i++) {
            SetRuns.run(options.forWarmUp(), result -> {}, (query, failure) -> {});
        }
        Map<QuerySet, List<Trial.Result>> results = Map.of();
        for (String part : parts) {
            report.note("-- " + part);
            switch (part) {
                case "sets" -> {
                    results = sets(options, report);
                    results.forEach((set, each) -> new Summary(set.title(), each, report).print());
                }
                case "growth" -> growth(options, results, report);
                case "shares" -> LargeChanges.run(options, report);
                case "dml" -> FollowedDml.run(options, report);
                case "fixed" -> SmallRefreshes.fixedCost(small, folder, report);
                case "wide" -> SmallRefreshes.wide(options, folder, report);
                case "peers" -> AgainstRecomputes.run(options, folder, report);
                default -> AgainstFlink.run(small, folder, report);
            }
        }
    }

    /** Times the same new orders at scale 1, and at the scale that was asked for unless that has been done. */
    private static void growth(Options options, Map<QuerySet, List<Trial.Result>> known, Report report)
            throws Exception {
        Options appends = options.withChanges(List.of(Changes.APPENDED));
        Map<QuerySet, List<Trial.Result>> large =
                known.isEmpty() || !options.changes().contains(Changes.APPENDED) ? sets(appends, report) : known;
        sets(appends.atScale(Math.min(options.scale(), 1)), report)
                .forEach((set, small) ->
                        new Summary(set.title(), large.getOrDefault(set, List.of()), report).growthFrom(small));
    }

    private static Map<QuerySet, List<Trial.Result>> sets(Options options, Report report) throws Exception {
        return SetRuns.run(options, result -> report.note(result.toString()), (query, failure) -> {
            failure.printStackTrace(System.err);
            report.verdict(query.name() + " failed: " + failure.getMessage(), false);
        });
    }
}
