package dev.firn.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.examples.ScheduledJob;
import dev.firn.it.peer.IcebergRest;
import dev.firn.it.peer.Minio;
import dev.firn.it.peer.Spark;
import dev.firn.it.peer.Trino;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;

/** The examples that need other engines. */
class ExamplesIT {
    private static final Path EXAMPLES = Path.of("../examples");

    private final String bucket = Minio.newBucket();

    @Test
    void sparkAndTheTrinoOfTheComposeFileReadWhatTheScheduledJobKeeps() throws IOException {
        arrive("1.json", "{\"page\": \"home\", \"seconds\": 3}\n{\"page\": \"cart\", \"seconds\": 9}");
        ScheduledJob.main(new String[] {bucket});
        arrive("2.json", "{\"page\": \"home\", \"seconds\": 4}");
        ScheduledJob.main(new String[] {bucket});

        try (FirnServer server = new FirnServer("s3://" + bucket + "/lakehouse")) {
            String query = "SELECT * FROM %s.public.pages ORDER BY page";
            String spark = Spark.shared().addCatalog(Map.of("type", "rest", "uri", server.uri()));
            assertThat(Spark.shared().sql(query.formatted(spark))).containsExactly("cart|1|9", "home|2|7");
            String trino = Trino.shared().addCatalog(composeCatalog(server));
            assertThat(Trino.shared().sql(query.formatted(trino))).containsExactly("cart|1|9", "home|2|7");
        }
    }

    @Test
    void aDynamicTableFollowsWhatSparkWrites(@TempDir Path folder) throws IOException {
        String uri = IcebergRest.newCatalog("s3://" + bucket).toString();
        Spark spark = Spark.shared();
        String depot = spark.addCatalog(Map.of("type", "rest", "uri", uri)) + ".depot";
        spark.sql("CREATE SCHEMA " + depot);
        spark.sql("CREATE TABLE " + depot + ".movements (sku STRING, units INT) USING iceberg");
        String script = Files.readString(EXAMPLES.resolve("spark-source/stock.sql"));

        try (Lakehouse lake = Lakehouse.open(folder.toString());
                Session session = lake.session()) {
            session.execute("SET catalog_uri = ?", uri);
            spark.sql("INSERT INTO " + depot + ".movements VALUES ('AXE', 5), ('AXE', -2), ('MAP', 1)");
            session.executeScript(script);
            spark.sql("DELETE FROM " + depot + ".movements WHERE units < 0");
            session.executeScript(script);
        }

        assertThat(spark.sql("SELECT * FROM " + depot + ".stock ORDER BY sku")).containsExactly("AXE|5", "MAP|1");
    }

    private void arrive(String name, String visits) {
        try (S3Client s3 = Minio.client()) {
            s3.putObject(put -> put.bucket(bucket).key("visits/" + name), RequestBody.fromString(visits));
        }
    }

    private static Map<String, String> composeCatalog(FirnServer server) throws IOException {
        Properties file = new Properties();
        file.load(new StringReader(Files.readString(EXAMPLES.resolve("compose/lake.properties"))
                .replace("http://127.0.0.1:8181", server.uri())
                .replace("http://127.0.0.1:9000", Minio.endpoint().toString())));
        assertThat(file.remove("connector.name")).isEqualTo("iceberg");
        return file.stringPropertyNames().stream().collect(Collectors.toMap(name -> name, file::getProperty));
    }
}
