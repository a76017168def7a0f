package dev.firn.it.bench;

import static java.util.stream.Collectors.joining;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.it.bench.harness.Benchmark;
import dev.firn.it.bench.harness.Report;
import java.nio.file.Path;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Very large statements, each against one of half its size: linear time gives a ratio of 2, and quadratic one of 4. */
final class LimitsBenchmark implements Benchmark {
    @Override
    public void run(Path folder, Report report) throws Exception {
        try (Lakehouse lake = Lakehouse.open(folder.toString());
                Session firn = lake.session()) {
            firn.execute("CREATE TABLE t AS SELECT 1 AS n");
            doubling(report, firn, "IN list of 10,000", 10_000, "SELECT n FROM t WHERE n IN (%s)", "%d", ", ");
            doubling(
                    report,
                    firn,
                    "UNION ALL of 1,000",
                    1_000,
                    "SELECT SUM(n) FROM (%s)",
                    "SELECT %d AS n",
                    " UNION ALL ");
            doubling(report, firn, "VALUES of 100,000", 100_000, "SELECT SUM($1) FROM VALUES %s", "(%d, 'text')", ", ");
        }
    }

    private static void doubling(
            Report report, Session firn, String title, int size, String frame, String item, String between)
            throws Exception {
        IntFunction<String> statement = count -> frame.replace(
                "%s",
                IntStream.range(0, count)
                        .mapToObj(i -> item.replace("%d", Integer.toString(i)))
                        .collect(joining(between)));
        String whole = statement.apply(size);
        String half = statement.apply(size / 2);
        report.compare(title, 7, () -> firn.execute(whole), "half", () -> firn.execute(half), 3);
    }
}
