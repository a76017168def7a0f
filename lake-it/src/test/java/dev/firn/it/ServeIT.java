package dev.firn.it;

import static dev.firn.it.WriterCheck.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.it.peer.Minio;
import dev.firn.it.peer.Spark;
import dev.firn.it.peer.Trino;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Spark, Trino and PyIceberg on the tables that {@code firn serve} shows, set up as the docs say. */
class ServeIT {
    private static final String TOKEN = "a-token-for-the-tests";

    @TempDir
    static Path folder;

    private static Map<String, String> variables;
    private static Lakehouse lake;
    private static FirnServer reading;
    private static FirnServer writing;

    @BeforeAll
    static void serve() throws IOException {
        String volume = "s3://" + Minio.newBucket() + "/lake";
        variables = Map.of(
                "FIRN_DEFAULT_VOLUME",
                volume,
                "FIRN_S3_ENDPOINT",
                Minio.endpoint().toString());
        lake = Lakehouse.builder()
                .set("default_volume", volume)
                .set("s3_endpoint", Minio.endpoint().toString())
                .open(folder.toString());
        reading = new FirnServer(folder, variables);
        Map<String, String> withToken = new HashMap<>(variables);
        withToken.put("FIRN_TOKEN", TOKEN);
        writing = new FirnServer(folder, withToken, "--allow-writes");
    }

    @AfterAll
    static void sigtermEndsTheServersWhichMetNoFault() {
        lake.close();
        assertThat(List.of(reading.stop(), writing.stop()))
                .allSatisfy(said -> assertThat(said).matches("Serving an Iceberg REST catalog at .*\nStopped.\n"));
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void everyReaderGetsFirnsRows(int version) throws IOException {
        String schema = "v" + version;
        Map<String, String> rest = Map.of("type", "rest", "uri", reading.uri());
        String spark = Spark.shared().addCatalog(rest);
        String trino = Trino.shared().addCatalog(trinoProperties(reading, Map.of()));
        List<PeerReader> readers = new ArrayList<>(List.of(
                PeerReader.spark(table -> spark + "." + schema + "." + table),
                PeerReader.trino(table -> trino + "." + schema + "." + table)));
        if (version == 2) {
            readers.add(PeerReader.pyIceberg(rest, table -> schema + "." + table));
        }
        try (Session session = lake.session()) {
            session.execute("CREATE SCHEMA " + schema);
            new ReaderCheck(session, "ICEBERG_VERSION = " + version, readers).run();
        }
    }

    @Test
    void aLakehouseInALocalFolderIsReadAndNotWrittenByDefault(@TempDir Path local) throws IOException {
        try (Lakehouse other = Lakehouse.open(local.toString());
                Session session = other.session();
                FirnServer server = new FirnServer(local, Map.of())) {
            session.execute("CREATE TABLE orders AS SELECT 7 AS id");
            session.execute("CREATE VIEW hidden AS SELECT 1 AS n");
            String spark = Spark.shared().addCatalog(Map.of("type", "rest", "uri", server.uri()));
            String trino = Trino.shared()
                    .addCatalog(trinoProperties(server, Map.of("fs.local.enabled", "true", "local.location", "/")));

            for (PeerWriter engine : List.of(PeerWriter.spark(spark, "public"), PeerWriter.trino(trino, "public"))) {
                assertThatThrownBy(() -> engine.sql("INSERT INTO @.orders VALUES (8)"))
                        .hasMessageContaining("--allow-writes");
                assertThat(engine.sql("SELECT * FROM @.orders")).containsExactly("7");
                assertThat(engine.sql("SHOW TABLES FROM @"))
                        .singleElement()
                        .asString()
                        .contains("orders");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void firnAndADynamicTableFollowWhatSparkWrites(int version) throws IOException {
        String database = newDatabase("spark" + version);
        String catalog = Spark.shared()
                .addCatalog(Map.of("type", "rest", "uri", writing.uri(), "token", TOKEN, "warehouse", database));
        follow(database, PeerWriter.spark(catalog, "shop"), version);
        assertThatThrownBy(() -> Spark.shared().sql("CALL " + catalog + ".system.expire_snapshots('shop.sales')"))
                .hasMessageContaining("GC is disabled");
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void firnAndADynamicTableFollowWhatTrinoWrites(int version) throws IOException {
        String database = newDatabase("trino" + version);
        String catalog = Trino.shared()
                .addCatalog(trinoProperties(
                        writing,
                        Map.of(
                                "iceberg.rest-catalog.security", "OAUTH2",
                                "iceberg.rest-catalog.oauth2.token", TOKEN,
                                "iceberg.rest-catalog.warehouse", database)));
        follow(database, PeerWriter.trino(catalog, "shop"), version);
    }

    private static String newDatabase(String name) {
        try (Session session = lake.session()) {
            session.execute("CREATE DATABASE " + name);
            return name;
        }
    }

    private static void follow(String database, PeerWriter writer, int version) {
        try (Session session = lake.session()) {

            writer.create(version);
            session.execute("USE SCHEMA " + database + ".shop");
            session.execute("SET created = LAST_QUERY_ID()");
            List<String> first = rows(session, "SELECT id FROM sales");

            WriterCheck.run(session, writer, "totals");

            assertThat(rows(session, "SELECT id FROM sales AT(STATEMENT => $created)"))
                    .hasSize(40)
                    .containsExactlyInAnyOrderElementsOf(first);
            assertThatThrownBy(() -> writer.sql("INSERT INTO @.totals VALUES ('x', 1, 1)"))
                    .hasMessageContaining("read-only");
            writer.sql("DROP TABLE @.sales");
            session.execute("UNDROP TABLE sales");
            assertThat(rows(session, "SELECT * FROM sales")).hasSize(41);
        }
    }

    private static Map<String, String> trinoProperties(FirnServer server, Map<String, String> more) {
        Map<String, String> properties = new HashMap<>(more);
        properties.put("iceberg.catalog.type", "rest");
        properties.put("iceberg.rest-catalog.uri", server.uri());
        return properties;
    }
}
