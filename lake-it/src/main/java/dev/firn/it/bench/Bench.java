package dev.firn.it.bench;

import dev.firn.it.Environment;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Runs the benchmarks that its arguments name, or all. To add one, put it in {@link #BENCHMARKS}. */
public final class Bench {
    private static final Map<String, Benchmark> BENCHMARKS = new TreeMap<>(Map.of(
            "aging",
            new AgingBenchmark(),
            "copy",
            new CopyBenchmark(),
            "external",
            new ExternalBenchmark(),
            "limits",
            new LimitsBenchmark(),
            "merge",
            new MergeBenchmark(),
            "peers",
            new PeersBenchmark(),
            "records",
            new RecordsBenchmark(),
            "tpch",
            new TpchBenchmark(),
            "variant",
            new VariantBenchmark(),
            "warehouses",
            new WarehousesBenchmark()));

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
