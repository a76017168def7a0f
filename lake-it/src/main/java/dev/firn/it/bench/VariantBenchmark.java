package dev.firn.it.bench;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.Row;
import dev.firn.it.bench.harness.Benchmark;
import dev.firn.it.bench.harness.Floor;
import dev.firn.it.bench.harness.Report;
import java.nio.file.Path;
import java.util.List;

/** Paths and FLATTEN over a million documents in a v2 table. DuckDB alone reads the JSON text in the table's files. */
final class VariantBenchmark implements Benchmark {
    private static final String LOAD = """
            CREATE TABLE documents AS
            SELECT {'id': n, 'customer': {'name': 'customer ' || (n % 9973), 'land': 'L' || (n % 25)},
                    'total': (n % 100000) * 0.01, 'paid': n % 3 = 0,
                    'items': ARRAY_SLICE([{'sku': 'S' || (n % 50), 'qty': n % 7}, {'sku': 'S' || (n % 31), 'qty': 1},
                                          {'sku': 'S' || (n % 11), 'qty': n % 4}], 0, 1 + n % 3)}::VARIANT AS doc
            FROM (SELECT index AS n FROM TABLE(FLATTEN(ARRAY_GENERATE_RANGE(0, 1000000))))""";

    @Override
    public void run(Path folder, Report report) throws Exception {
        try (Lakehouse lake = Lakehouse.open(folder.resolve("lake").toString());
                Session firn = lake.session();
                Floor floor = new Floor()) {
            report.once("build the documents", () -> firn.execute(LOAD));
            floor.execute("CREATE VIEW documents AS FROM read_parquet("
                    + Floor.list(TpchBenchmark.parquetFiles(folder, "documents")) + ")");
            compare(report, "paths", firn, """
                    SELECT doc:customer.land::STRING, SUM(doc:total::NUMBER(12,2)) FROM documents GROUP BY 1 ORDER BY 1""", floor, """
                    SELECT doc->>'$.customer.land', SUM(CAST(doc->>'$.total' AS DECIMAL(12,2)))
                    FROM documents GROUP BY 1 ORDER BY 1""");
            compare(report, "FLATTEN", firn, """
                    SELECT value:sku::STRING, SUM(value:qty::INT)
                    FROM documents, LATERAL FLATTEN(doc:items) GROUP BY 1 ORDER BY 1""", floor, """
                    SELECT item->>'$.sku', SUM(CAST(item->>'$.qty' AS BIGINT))
                    FROM (SELECT unnest(doc->'$.items[*]') AS item FROM documents) GROUP BY 1 ORDER BY 1""");
        }
    }

    private static void compare(Report report, String title, Session firn, String ours, Floor floor, String theirs)
            throws Exception {
        List<String> ourRows =
                firn.query(ours).toList().stream().map(Row::toString).toList();
        List<String> theirRows =
                floor.query(theirs).stream().map(row -> String.join("|", row)).toList();
        if (!ourRows.equals(theirRows)) {
            throw new IllegalStateException("Firn gives " + ourRows + ", but DuckDB gives " + theirRows);
        }
        report.compare(title, 7, () -> firn.execute(ours), "DuckDB", () -> floor.query(theirs), 2);
    }
}
