package dev.firn.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.Row;
import dev.firn.dynamic.RefreshResult;
import dev.firn.examples.OrdersJob;
import dev.firn.it.peer.IcebergRest;
import dev.firn.it.peer.Minio;
import dev.firn.it.peer.Spark;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The orders job on MinIO, with Spark as the witness of what it wrote. */
class MainJobIT {
    private static final Path SAMPLES = Path.of("../examples/orders/landing/orders");

    private final String bucket = Minio.newBucket();

    @TempDir
    Path dir;

    @Test
    void theJavaExamplePrintsItsRefreshesAndTheSalesWhichSparkReadsFromTheRestCatalog() throws IOException {
        String catalog = IcebergRest.newCatalog("s3://" + bucket).toString();
        PrintStream original = System.out;
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        System.setOut(new PrintStream(printed, true, StandardCharsets.UTF_8));
        try {
            OrdersJob.main(
                    new String[] {dir.toString(), Minio.endpoint().toString(), bucket, SAMPLES.toString(), catalog});
        } finally {
            System.setOut(original);
        }

        assertThat(printed.toString(StandardCharsets.UTF_8)).isEqualToNormalizingNewlines("""
                INCREMENTAL
                NO_DATA
                DailySales[placedOn=2026-03-01, category=books, revenue=12.25, lineCount=1]
                DailySales[placedOn=2026-03-01, category=camping, revenue=315.50, lineCount=2]
                DailySales[placedOn=2026-03-01, category=climbing, revenue=520.00, lineCount=2]
                DailySales[placedOn=2026-03-02, category=books, revenue=49.00, lineCount=1]
                DailySales[placedOn=2026-03-02, category=camping, revenue=91.00, lineCount=1]
                DailySales[placedOn=2026-03-02, category=climbing, revenue=95.00, lineCount=1]
                """);
        String spark = Spark.shared().addCatalog(Map.of("type", "rest", "uri", catalog));
        assertThat(Spark.shared().sql("SELECT * FROM " + spark + ".sales.daily_sales ORDER BY placed_on, category"))
                .containsExactly(
                        "2026-03-01|books|12.25|1",
                        "2026-03-01|camping|315.50|2",
                        "2026-03-01|climbing|520.00|2",
                        "2026-03-02|books|49.00|1",
                        "2026-03-02|camping|91.00|1",
                        "2026-03-02|climbing|95.00|1");
    }

    @Test
    void sparkReadsEveryTableBeforeAndAfterARefreshThatDeletesRows() throws IOException {
        try (Lakehouse lake = Lakehouse.builder()
                        .set("s3_endpoint", Minio.endpoint().toString())
                        .open(dir.toString());
                Session session = lake.session()) {
            OrdersJob job = new OrdersJob(session, Minio.endpoint(), bucket, SAMPLES);
            job.deploy(Optional.empty());
            job.firstDay();
            assertSparkAgrees(session, 5, 5, 3);

            job.secondDay();
            assertSparkAgrees(session, 5, 8, 6);

            session.execute("DELETE FROM products WHERE code = 'MAP'");
            RefreshResult refresh = session.dynamicTable("daily_sales").refresh();

            assertThat(refresh.action()).hasToString("INCREMENTAL");
            assertThat(refresh.rowsDeleted()).isEqualTo(2);
            assertSparkAgrees(session, 4, 8, 4);
            assertThat(Spark.shared().sql("SELECT * FROM " + inSpark(session, "daily_sales") + ".delete_files"))
                    .as("delete files that Spark had to apply")
                    .isNotEmpty();
        }
    }

    private void assertSparkAgrees(Session session, int products, int items, int sales) throws IOException {
        assertSparkAgrees(session, "products", products);
        assertSparkAgrees(session, "order_items", items);
        assertSparkAgrees(session, "daily_sales", sales);
    }

    private void assertSparkAgrees(Session session, String table, int size) throws IOException {
        List<Row> ours = session.query("SELECT * FROM " + table).toList();
        String theirs = inSpark(session, table);

        assertThat(Spark.shared().sql("SELECT * FROM " + theirs))
                .as(table)
                .hasSize(size)
                .containsExactlyInAnyOrderElementsOf(
                        ours.stream().map(Row::toString).toList());
        assertThat(Spark.shared().sql("SHOW COLUMNS IN " + theirs))
                .isEqualTo(ours.get(0).fields().stream()
                        .map(field -> field.name().toLowerCase(Locale.ROOT))
                        .toList());
    }

    private String inSpark(Session session, String table) throws IOException {
        Row information = session.query("SELECT SYSTEM$GET_ICEBERG_TABLE_INFORMATION(?)", table)
                .toList()
                .get(0);
        String location = new ObjectMapper()
                .readTree(information.text(0))
                .get("metadataLocation")
                .asText();
        assertThat(location).startsWith("s3://" + bucket + "/");
        return Spark.shared().open(location);
    }
}
