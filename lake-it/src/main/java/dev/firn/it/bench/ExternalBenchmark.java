package dev.firn.it.bench;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.it.bench.harness.Benchmark;
import dev.firn.it.bench.harness.Report;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * An external table of 100,000 local files in 1,000 Hive partitions, against one of half as many: linear time gives a
 * ratio of 2, and quadratic one of 4. {@code FIRN_IT_FILES} sets another number.
 */
final class ExternalBenchmark implements Benchmark {
    private static final int FILES = Integer.parseInt(System.getenv().getOrDefault("FIRN_IT_FILES", "100000"));
    private static final int FILES_PER_PARTITION = 100;
    private static final String ONE_PARTITION = "SELECT COUNT(n) FROM whole WHERE part = 7";

    @Override
    public void run(Path folder, Report report) throws Exception {
        Path landing = folder.resolve("landing");
        for (int i = 0; i < FILES; i++) {
            Path partition = landing.resolve("half=" + (2 * i / FILES)).resolve("part=" + i / FILES_PER_PARTITION);
            Files.writeString(Files.createDirectories(partition).resolve(i + ".json"), "{\"n\": " + i + "}");
        }
        try (Lakehouse lake = Lakehouse.open(folder.resolve("lake").toString());
                Session firn = lake.session()) {
            firn.execute("CREATE STAGE s URL = 'file://" + landing + "'");
            report.compare(
                    "register every file",
                    3,
                    () -> create(firn, "whole", ""),
                    "half",
                    () -> create(firn, "half", "half=0/"),
                    3);
            report.compare(
                    "refresh, nothing new",
                    5,
                    () -> firn.externalTable("whole").refresh(),
                    "half",
                    () -> firn.externalTable("half").refresh(),
                    3);
            report.under(
                    "plan one partition",
                    7,
                    () -> firn.query("EXPLAIN " + ONE_PARTITION).toList(),
                    1);
            report.under(
                    "read one partition",
                    7,
                    () -> {
                        if (!Long.valueOf(FILES_PER_PARTITION)
                                .equals(firn.query(ONE_PARTITION)
                                        .toList()
                                        .get(0)
                                        .get(0))) {
                            throw new IllegalStateException("The partition does not have its rows");
                        }
                    },
                    1);
        }
    }

    private static void create(Session firn, String name, String folder) {
        firn.execute("CREATE OR REPLACE EXTERNAL TABLE " + name + " (n INT AS (VALUE:n::INT)) LOCATION = @s/" + folder
                + " PARTITION_TYPE = HIVE FILE_FORMAT = (TYPE = JSON)");
    }
}
