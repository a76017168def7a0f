package dev.firn.it.bench;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.it.bench.harness.Benchmark;
import dev.firn.it.bench.harness.Floor;
import dev.firn.it.bench.harness.Report;
import dev.firn.it.bench.harness.TpchData;
import io.trino.tpch.TpchTable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;

/**
 * COPY of TPC-H {@code lineitem} from one CSV file and from one Parquet file, against DuckDB alone reading the same file
 * into the same types and writing Parquet. The system properties are {@code scale} (1) and {@code rows}, to take only so many.
 */
final class CopyBenchmark implements Benchmark {
    private static final double TARGET = 1.5;
    private static final int RUNS = 3;
    private static final String TOTALS =
            "SELECT COUNT(*), SUM(l_extendedprice * l_discount), MAX(l_shipdate), SUM(LENGTH(l_comment)) FROM ";

    @Override
    public void run(Path folder, Report report) throws Exception {
        Path all = TpchData.parquet(TpchTable.LINE_ITEM, Integer.getInteger("scale", 1));
        Path csv = Files.createDirectory(folder.resolve("landing")).resolve("lineitem.csv");
        Path parquet = csv.resolveSibling("lineitem.parquet");
        String out = Floor.literal(folder.resolve("floor.parquet"));
        try (Floor floor = new Floor();
                Lakehouse lake = Lakehouse.open(folder.resolve("lake").toString());
                Session firn = lake.session()) {
            floor.execute("COPY (FROM " + Floor.literal(all)
                    + (Long.getLong("rows") == null ? "" : " LIMIT " + Long.getLong("rows")) + ") TO "
                    + Floor.literal(parquet));
            floor.execute("COPY (FROM " + Floor.literal(parquet) + ") TO " + Floor.literal(csv) + " (HEADER true)");
            String columns = floor.query("DESCRIBE FROM " + Floor.literal(parquet)).stream()
                    .map(column -> column.get(0) + ": '" + column.get(1) + "'")
                    .collect(Collectors.joining(", ", "{", "}"));
            String expected = String.join(
                    "|", floor.query(TOTALS + Floor.literal(parquet)).get(0));

            report.compare(
                    "COPY from CSV",
                    RUNS,
                    () -> copy(firn, csv, "(TYPE = CSV SKIP_HEADER = 1 FIELD_OPTIONALLY_ENCLOSED_BY = '\"')"),
                    "DuckDB",
                    () -> floor.execute("COPY (FROM read_csv(" + Floor.literal(csv)
                            + ", auto_detect = false, header = true, columns = " + columns + ")) TO " + out),
                    TARGET);
            check(firn, expected);
            report.compare(
                    "COPY from Parquet",
                    RUNS,
                    () -> copy(firn, parquet, "(TYPE = PARQUET) MATCH_BY_COLUMN_NAME = CASE_INSENSITIVE"),
                    "DuckDB",
                    () -> floor.execute("COPY (FROM " + Floor.literal(parquet) + ") TO " + out),
                    TARGET);
            check(firn, expected);
        }
    }

    private static void copy(Session firn, Path file, String format) {
        firn.execute("CREATE OR REPLACE TABLE lineitem" + TpchData.columns(TpchTable.LINE_ITEM));
        firn.execute("COPY INTO lineitem FROM 'file://" + file.toAbsolutePath() + "' FILE_FORMAT = " + format);
    }

    private static void check(Session firn, String expected) {
        String found = firn.query(TOTALS + "lineitem").toList().get(0).toString();
        if (!found.equals(expected)) {
            throw new IllegalStateException("Firn gives " + found + ", but DuckDB gives " + expected);
        }
    }
}
