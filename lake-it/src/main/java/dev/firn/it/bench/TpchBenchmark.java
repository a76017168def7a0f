package dev.firn.it.bench;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.Row;
import dev.firn.it.bench.harness.Benchmark;
import dev.firn.it.bench.harness.Floor;
import dev.firn.it.bench.harness.Report;
import dev.firn.it.bench.harness.TpchData;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/**
 * TPC-H scale 1 {@code lineitem} on a local volume: a copy of the table, and Q1. DuckDB alone reads the data files of
 * Firn's table, and writes with the same codec.
 */
final class TpchBenchmark implements Benchmark {
    private static final String Q1 = """
            SELECT l_returnflag, l_linestatus, SUM(l_quantity), SUM(l_extendedprice),
                   SUM(l_extendedprice * (1 - l_discount)), SUM(l_extendedprice * (1 - l_discount) * (1 + l_tax)),
                   AVG(l_quantity), AVG(l_extendedprice), AVG(l_discount), COUNT(*)
            FROM lineitem WHERE l_shipdate <= DATE '1998-09-02'
            GROUP BY l_returnflag, l_linestatus ORDER BY l_returnflag, l_linestatus""";

    @Override
    public void run(Path folder, Report report) throws Exception {
        Path source = TpchData.parquet(TpchTable.LINE_ITEM, 1);
        try (Lakehouse lake = Lakehouse.open(folder.resolve("lake").toString());
                Session firn = lake.session();
                Floor floor = new Floor()) {
            report.once("generate and append", () -> TpchData.load(firn, TpchTable.LINE_ITEM, 1));
            String files = Floor.list(parquetFiles(folder, "lineitem"));
            floor.execute("CREATE VIEW lineitem AS FROM read_parquet(" + files + ")");
            String codec = floor.query("SELECT compression FROM parquet_metadata(" + files + ")")
                    .get(0)
                    .get(0);
            String copy = "COPY (FROM lineitem) TO " + Floor.literal(folder.resolve("floor.parquet"))
                    + " (FORMAT parquet, COMPRESSION " + codec + ")";

            report.compare(
                    "CREATE TABLE AS",
                    5,
                    () -> firn.execute("CREATE OR REPLACE TABLE duplicate AS SELECT * FROM lineitem"),
                    "DuckDB",
                    () -> floor.execute(copy),
                    1.5);
            report.compare("Q1", 15, () -> firn.execute(Q1), "DuckDB", () -> floor.query(Q1), 2);

            // Checked against the generated file, which Firn did not write.
            floor.execute("CREATE OR REPLACE VIEW lineitem AS FROM " + Floor.literal(source));
            checkAgreement(firn, Q1, floor);
            checkAgreement(firn, Q1.replace("FROM lineitem", "FROM duplicate"), floor);
        }
    }

    static List<Path> parquetFiles(Path folder, String table) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(file -> file.toString().endsWith(".parquet")
                            && folder.relativize(file).toString().contains(table))
                    .sorted()
                    .toList();
        }
    }

    private static void checkAgreement(Session firn, String query, Floor floor) throws SQLException {
        List<Row> ours = firn.query(query).toList();
        List<List<String>> theirs = floor.query(Q1);
        boolean same = ours.size() == theirs.size();
        for (int row = 0; same && row < ours.size(); row++) {
            for (int column = 0; column < theirs.get(row).size(); column++) {
                String their = theirs.get(row).get(column);
                // DuckDB's averages are doubles, and Firn's are rounded decimals.
                same &= ours.get(row).get(column) instanceof BigDecimal our
                        ? our.compareTo(new BigDecimal(their).setScale(our.scale(), RoundingMode.HALF_UP)) == 0
                        : their.equals(ours.get(row).text(column));
            }
        }
        if (!same) {
            throw new IllegalStateException("Firn gives " + ours + ", but DuckDB gives " + theirs);
        }
    }
}
