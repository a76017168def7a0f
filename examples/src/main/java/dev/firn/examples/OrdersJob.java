package dev.firn.examples;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.Rows;
import dev.firn.dml.ManagedTable;
import dev.firn.dynamic.RefreshResult;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import software.amazon.awssdk.services.s3.S3Client;

/**
 * The job of {@code examples/orders/pipeline.sql}, through the typed API, with files and tables in a bucket of MinIO.
 * Keys and region come from the {@code AWS_*} variables. {@code examples/README.md} says how to run it.
 */
public final class OrdersJob {
    private final Session session;
    private final URI endpoint;
    private final String bucket;
    private final Path samples;

    /** Takes a bucket that exists, and the folder that holds a folder of sample orders for each day. */
    public OrdersJob(Session session, URI endpoint, String bucket, Path samples) {
        this.session = session;
        this.endpoint = endpoint;
        this.bucket = bucket;
        this.samples = samples;
    }

    /** Takes the lakehouse's folder, MinIO's URL, the bucket, and the folder of samples. */
    public static void main(String[] arguments) throws IOException {
        if (arguments.length != 4) {
            throw new IllegalArgumentException("Usage: OrdersJob LAKEHOUSE ENDPOINT BUCKET SAMPLES");
        }
        try (Lakehouse lake =
                        Lakehouse.builder().set("s3_endpoint", arguments[1]).open(arguments[0]);
                Session session = lake.session()) {
            OrdersJob job = new OrdersJob(session, URI.create(arguments[1]), arguments[2], Path.of(arguments[3]));
            job.firstDay();
            System.out.println(job.secondDay().action());
            System.out.println(session.dynamicTable("daily_sales").refresh().action());
            try (Rows rows = session.query("SELECT * FROM daily_sales ORDER BY placed_on, category")) {
                rows.forEach(System.out::println);
            }
        }
    }

    /** Builds the pipeline over the first day's orders. */
    public void firstDay() throws IOException {
        land("2026-03-01");
        defineSources();
        loadProducts();
        defineDynamicTables();
    }

    /** Lands another day's orders, changes a price, and brings the sales up to date. */
    public RefreshResult secondDay() throws IOException {
        land("2026-03-02");
        session.externalTable("orders").refresh();
        session.execute("UPDATE products SET price = ? WHERE code = ?", new BigDecimal("95.00"), "AXE");
        return session.dynamicTable("daily_sales").refresh();
    }

    /** Plays the system that drops order documents into the bucket. */
    private void land(String day) throws IOException {
        try (S3Client s3 = S3Client.builder()
                        .endpointOverride(endpoint)
                        .forcePathStyle(true)
                        .build();
                DirectoryStream<Path> files = Files.newDirectoryStream(samples.resolve(day))) {
            for (Path file : files) {
                s3.putObject(put -> put.bucket(bucket).key("orders/" + day + "/" + file.getFileName()), file);
            }
        }
    }

    private void defineSources() {
        session.execute("""
                CREATE EXTERNAL VOLUME IF NOT EXISTS orders_bucket STORAGE_LOCATIONS = ((
                  NAME = 'minio' STORAGE_PROVIDER = 'S3COMPAT' STORAGE_BASE_URL = ?))""", "s3compat://" + bucket + "/tables/");
        session.execute("CREATE OR REPLACE DATABASE orders_job EXTERNAL_VOLUME = 'orders_bucket'");
        session.execute("CREATE STAGE landing URL = ?", "s3compat://" + bucket + "/");
        session.execute("""
                CREATE EXTERNAL TABLE orders (
                  placed_on DATE AS TO_DATE(SPLIT_PART(METADATA$FILENAME, '/', 2), 'YYYY-MM-DD'),
                  order_no INT AS (VALUE:id::INT),
                  country VARCHAR AS (VALUE:customer.country::VARCHAR))
                PARTITION BY (placed_on) LOCATION = @landing/orders/ FILE_FORMAT = (TYPE = JSON)""");
    }

    private void loadProducts() {
        session.execute("CREATE ICEBERG TABLE products (code STRING NOT NULL, category STRING, price NUMBER(12,2))");
        ManagedTable products = session.table("products");
        Record blank = GenericRecord.create(products.schema());
        products.append(List.of(
                product(blank, "AXE", "climbing", "89.00"),
                product(blank, "ROPE", "climbing", "120.00"),
                product(blank, "TENT", "camping", "300.00"),
                product(blank, "STOVE", "camping", "45.50"),
                product(blank, "SLED", "winter", "150.00")));
        session.execute("UPDATE products SET price = price * 0.9 WHERE code = ?", "TENT");
        session.execute("DELETE FROM products WHERE category = ?", "winter");
        session.execute("""
                MERGE INTO products p
                USING (VALUES ('ROPE', 'climbing', 110.00), ('MAP', 'books', 12.25)) s (code, category, price)
                ON p.code = s.code
                WHEN MATCHED THEN UPDATE SET price = s.price
                WHEN NOT MATCHED THEN INSERT VALUES (s.code, s.category, s.price)""");
    }

    private static Record product(Record blank, String code, String category, String price) {
        return blank.copy("code", code, "category", category, "price", new BigDecimal(price));
    }

    private void defineDynamicTables() {
        session.executeScript("""
                CREATE DYNAMIC ICEBERG TABLE order_items TARGET_LAG = DOWNSTREAM REFRESH_MODE = INCREMENTAL AS
                SELECT o.placed_on, o.order_no, item.value:code::STRING AS code, item.value:units::INT AS units
                FROM orders o, LATERAL FLATTEN(INPUT => o.value:items) item;

                CREATE DYNAMIC ICEBERG TABLE daily_sales TARGET_LAG = '1 minute' REFRESH_MODE = INCREMENTAL AS
                SELECT i.placed_on, p.category, SUM(i.units * p.price) AS revenue, COUNT(*) AS line_count
                FROM order_items i JOIN products p ON p.code = i.code
                GROUP BY i.placed_on, p.category""");
    }
}
