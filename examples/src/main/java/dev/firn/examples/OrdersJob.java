package dev.firn.examples;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.ColumnSpec;
import dev.firn.api.SqlType;
import dev.firn.catalog.CatalogSpec;
import dev.firn.dml.TableSpec;
import dev.firn.dml.TypedTable;
import dev.firn.dml.Upsert;
import dev.firn.dynamic.DynamicTableSpec;
import dev.firn.dynamic.RefreshMode;
import dev.firn.dynamic.RefreshResult;
import dev.firn.external.ExternalTableSpec;
import dev.firn.external.FileFormatSpec;
import dev.firn.statement.DatabaseSpec;
import dev.firn.volume.VolumeSpec;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import software.amazon.awssdk.services.s3.S3Client;

/**
 * The whole main job through the typed API: it turns order documents in a MinIO bucket into a dynamic Iceberg table of
 * daily sales, and publishes its tables in a REST catalog. Its only SQL is its queries. Keys and region come from the {@code
 * AWS_*} variables. {@code examples/README.md} says how to run it.
 */
public final class OrdersJob {
    private final Session session;
    private final URI endpoint;
    private final String bucket;
    private final Path samples;

    /** A row of the managed table. */
    public record Product(String code, String category, BigDecimal price) {}

    /** A row of the job's result. */
    public record DailySales(LocalDate placedOn, String category, BigDecimal revenue, long lineCount) {}

    /** Takes a bucket that exists, and the folder that holds a folder of sample orders for each day. */
    public OrdersJob(Session session, URI endpoint, String bucket, Path samples) {
        this.session = session;
        this.endpoint = endpoint;
        this.bucket = bucket;
        this.samples = samples;
    }

    /** Takes the lakehouse's folder, MinIO's URL, the bucket, the folder of samples, and a REST catalog's URL if there is one. */
    public static void main(String[] arguments) throws IOException {
        if (arguments.length != 4 && arguments.length != 5) {
            throw new IllegalArgumentException("Usage: OrdersJob LAKEHOUSE ENDPOINT BUCKET SAMPLES [REST_CATALOG]");
        }
        URI endpoint = URI.create(arguments[1]);
        try (Lakehouse lake = Lakehouse.builder().s3Endpoint(endpoint).open(arguments[0]);
                Session session = lake.session()) {
            OrdersJob job = new OrdersJob(session, endpoint, arguments[2], Path.of(arguments[3]));
            job.deploy(Stream.of(arguments).skip(4).findFirst().map(URI::create));
            job.firstDay();
            System.out.println(job.secondDay().action());
            System.out.println(session.dynamicTable("daily_sales").refresh().action());
            job.sales().forEach(System.out::println);
        }
    }

    /** Declares every object of the pipeline. On a lakehouse that has them already, it changes nothing. */
    public void deploy(Optional<URI> restCatalog) {
        session.volumes().createOrAlter(VolumeSpec.named("orders_bucket").at("s3://" + bucket + "/tables/"));
        restCatalog.ifPresent(uri ->
                session.catalogs().createOrAlter(CatalogSpec.rest("corp", uri).namespace("sales")));
        session.databases()
                .createOrAlter(DatabaseSpec.named("orders_job")
                        .volume("orders_bucket")
                        .catalogSync(restCatalog.isPresent() ? "corp" : ""));

        session.externalTables()
                .createOrAlter(ExternalTableSpec.named("orders")
                        .at("s3://" + bucket + "/orders/")
                        .format(FileFormatSpec.json())
                        .partitionsFromPath("{placed_on:DATE}")
                        .column("id", SqlType.BIGINT)
                        .column("items", SqlType.ARRAY));
        session.tables()
                .createOrAlter(TableSpec.named("products")
                        .column(ColumnSpec.of("code", SqlType.VARCHAR).notNull())
                        .column("category", SqlType.VARCHAR)
                        .column("price", SqlType.decimal(12, 2)));

        session.dynamicTables()
                .createOrAlter(
                        DynamicTableSpec.named("order_items").downstream().query("""
                SELECT o.placed_on, o.id AS order_no, item.value:code::STRING AS code, item.value:units::INT AS units
                FROM orders o, LATERAL FLATTEN(INPUT => o.items) item"""));
        session.dynamicTables()
                .createOrAlter(DynamicTableSpec.named("daily_sales")
                        .targetLag(Duration.ofMinutes(1))
                        .refreshMode(RefreshMode.INCREMENTAL)
                        .query("""
                        SELECT i.placed_on, p.category, SUM(i.units * p.price) AS revenue, COUNT(*) AS line_count
                        FROM order_items i JOIN products p ON p.code = i.code
                        GROUP BY i.placed_on, p.category"""));
    }

    /** Writes the price list, and takes in the first day's orders. */
    public RefreshResult firstDay() throws IOException {
        products()
                .overwrite(List.of(
                        new Product("AXE", "climbing", new BigDecimal("89.00")),
                        new Product("ROPE", "climbing", new BigDecimal("110.00")),
                        new Product("TENT", "camping", new BigDecimal("270.00")),
                        new Product("STOVE", "camping", new BigDecimal("45.50")),
                        new Product("MAP", "books", new BigDecimal("12.25"))));
        return takeIn("2026-03-01");
    }

    /** Changes a price, and takes in another day's orders. */
    public RefreshResult secondDay() throws IOException {
        products().upsert(List.of(new Product("AXE", "climbing", new BigDecimal("95.00"))), Upsert.byKey("code"));
        return takeIn("2026-03-02");
    }

    public List<DailySales> sales() {
        return session.query("SELECT * FROM daily_sales ORDER BY placed_on, category")
                .as(DailySales.class)
                .toList();
    }

    private TypedTable<Product> products() {
        return session.table("products").as(Product.class);
    }

    private RefreshResult takeIn(String day) throws IOException {
        land(day);
        session.externalTable("orders").refresh();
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
}
