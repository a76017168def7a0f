package dev.firn.it.bench.refresh;

import dev.firn.it.bench.harness.Benchmark;
import dev.firn.it.bench.harness.Report;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * Refreshes against recomputes, which are Firn's own CREATE TABLE AS, on a local volume with default settings.
 *
 * <ul>
 *   <li>{@code -Dscale=10}: copies of the facts; below 1, a fraction of all tables.
 *   <li>{@code -Dsets=tpch,pipelines,tpcds}, {@code -Dqueries=REGEX} and {@code -Dchanges=appended,dimension,scattered} pick the work.
 *   <li>{@code -Dmode=AUTO} is the tables' REFRESH_MODE, and {@code -Drounds=3} how many refreshes give a median.
 *   <li>{@code -Dwarm=1}: how often the work is first done on tiny data, for the JIT compiler.
 *   <li>{@code -Dlake=DIR} keeps the loaded data between runs.
 * </ul>
 */
public final class RefreshBenchmark implements Benchmark {
    private static final double TINY = 0.002;

    @Override
    public void run(Path folder, Report report) throws Exception {
        Options options = Options.fromProperties(folder);
        for (int i = 0; i < Integer.getInteger("warm", 1); i++) {
            SetRuns.run(options.atScale(TINY), result -> {}, (query, failure) -> {});
        }
        sets(options, report).forEach((set, results) -> new Summary(set.title(), results, report).print());
    }

    private static Map<QuerySet, List<Trial.Result>> sets(Options options, Report report) throws Exception {
        return SetRuns.run(options, result -> report.note(result.toString()), (query, failure) -> {
            failure.printStackTrace(System.err);
            report.verdict(query.name() + " failed: " + failure.getMessage(), false);
        });
    }
}
