package dev.firn.it.bench;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.it.bench.harness.Benchmark;
import dev.firn.it.bench.harness.Floor;
import dev.firn.it.bench.harness.Report;
import dev.firn.it.bench.harness.TpchData;
import io.trino.tpch.TpchTable;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;

/**
 * A MERGE of a tenth of TPC-H {@code lineitem} in little memory. Nine in ten of its rows update orders from all over the
 * table, and the rest are new. The target is to finish, with the right rows.
 *
 * <p>The system properties are {@code scale} (10), {@code engine_memory} (2GB), {@code iceberg_version} (2) and {@code
 * merge_on_read} (ENABLED). A scale above 1 is that many copies of scale 1 under consecutive ranges of order keys: it has
 * the size and the key density of the real thing, and takes no longer to make than to write.
 */
final class MergeBenchmark implements Benchmark {
    private static final long ORDER_KEYS_PER_SCALE = 6_000_000;

    private static final String MERGE = """
        MERGE INTO lineitem t USING changes s ON t.l_orderkey = s.l_orderkey AND t.l_linenumber = s.l_linenumber
        WHEN MATCHED THEN UPDATE SET l_quantity = s.l_quantity, l_comment = s.l_comment
        WHEN NOT MATCHED THEN INSERT ALL BY NAME""";

    private static final String TOTALS = """
        SELECT COUNT(*), SUM(l_quantity), SUM(l_extendedprice), COUNT_IF(l_comment LIKE 'merged %') FROM""";

    @Override
    public void run(Path folder, Report report) throws Exception {
        int scale = Integer.getInteger("scale", 10);
        String memory = System.getProperty("engine_memory", "2GB");
        Path source = TpchData.parquet(TpchTable.LINE_ITEM, 1);
        try (Lakehouse lake = Lakehouse.open(folder.toString());
                Session firn = lake.session()) {
            report.once("load scale " + scale, () -> load(firn, scale));
        }
        try (Lakehouse lake = Lakehouse.builder().set("engine_memory", memory).open(folder.toString());
                Session firn = lake.session()) {
            report.once("MERGE in " + memory, () -> firn.execute(MERGE));
            check(firn, source, scale);
        }
    }

    private static void load(Session firn, int scale) {
        TpchData.load(
                firn,
                TpchTable.LINE_ITEM,
                1,
                "ICEBERG_VERSION = " + Integer.getInteger("iceberg_version", 2) + " ICEBERG_MERGE_ON_READ_BEHAVIOR = '"
                        + System.getProperty("merge_on_read", "ENABLED") + "'");
        for (int copy = 1; copy < scale; copy++) {
            firn.execute(
                    "INSERT INTO lineitem SELECT * REPLACE (l_orderkey + ? AS l_orderkey) FROM lineitem WHERE l_orderkey <= ?",
                    copy * ORDER_KEYS_PER_SCALE,
                    ORDER_KEYS_PER_SCALE);
        }
        firn.execute("""
        CREATE TABLE changes AS
        SELECT * REPLACE (IFF(l_orderkey % 1000 < 90, l_orderkey, l_orderkey + ?) AS l_orderkey,
                          l_quantity + 1 AS l_quantity, 'merged ' || l_comment AS l_comment)
        FROM lineitem WHERE l_orderkey % 1000 < 100""", scale * ORDER_KEYS_PER_SCALE);
    }

    /** The copies change alike, so DuckDB works the totals out from the generated file, which Firn did not write. */
    private static void check(Session firn, Path source, int scale) throws SQLException {
        try (Floor floor = new Floor()) {
            List<String> one = floor.query(TOTALS + """
         (SELECT l_quantity, l_extendedprice, l_comment FROM FILE WHERE l_orderkey % 1000 >= 90 UNION ALL
          SELECT l_quantity + 1, l_extendedprice, 'merged ' FROM FILE WHERE l_orderkey % 1000 < 100)
        """.replace("FILE", Floor.literal(source)))
                    .get(0);
            String expected = one.stream()
                    .map(total -> new BigDecimal(total)
                            .multiply(BigDecimal.valueOf(scale))
                            .toPlainString())
                    .collect(Collectors.joining("|"));
            String found = firn.query(TOTALS + " lineitem").toList().get(0).toString();
            if (!found.equals(expected)) {
                throw new IllegalStateException("Firn gives " + found + ", but DuckDB gives " + expected);
            }
        }
    }
}
