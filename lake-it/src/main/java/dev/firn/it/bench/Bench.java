package dev.firn.it.bench;

import dev.firn.it.Environment;
import dev.firn.it.bench.harness.Benchmark;
import dev.firn.it.bench.harness.Report;
import dev.firn.it.bench.refresh.RefreshBenchmark;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Runs the benchmarks that its arguments name, or all. To add one, put it in {@link #BENCHMARKS}. */
public final class Bench {
    private static final Map<String, Benchmark> BENCHMARKS = new TreeMap<>(Map.ofEntries(
            Map.entry("aging", new AgingBenchmark()),
            Map.entry("copy", new CopyBenchmark()),
            Map.entry("external", new ExternalBenchmark()),
            Map.entry("limits", new LimitsBenchmark()),
            Map.entry("merge", new MergeBenchmark()),
            Map.entry("peers", new PeersBenchmark()),
            Map.entry("records", new RecordsBenchmark()),
            Map.entry("refresh", new RefreshBenchmark()),
            Map.entry("tpch", new TpchBenchmark()),
            Map.entry("variant", new VariantBenchmark()),
            Map.entry("warehouses", new WarehousesBenchmark())));

    private Bench() {}

    public static void main(String[] names) throws Exception {
        if (!BENCHMARKS.keySet().containsAll(List.of(names))) {
            System.err.println("The benchmarks are " + BENCHMARKS.keySet());
            System.exit(2);
        }
        Report report = new Report(System.out);
        for (Map.Entry<String, Benchmark> entry : BENCHMARKS.entrySet()) {
            if (names.length == 0 || List.of(names).contains(entry.getKey())) {
                report.heading(entry.getKey());
                entry.getValue().run(Files.createDirectory(Environment.work().resolve(entry.getKey())), report);
            }
        }
        System.exit(report.targetsMet() ? 0 : 1);
    }
}
