package dev.firn.it;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.it.peer.IcebergRest;
import dev.firn.it.peer.Minio;
import dev.firn.it.peer.Moto;
import dev.firn.it.peer.Spark;
import dev.firn.it.peer.Trino;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A catalog that is not Firn's, and how each engine reaches it, as the docs say.
 *
 * @param volume the location of its tables, which is the lakehouse's default volume too
 * @param integration the options of CREATE CATALOG INTEGRATION
 * @param trino nothing for the file-based catalog, which Trino lacks
 */
record ExternalCatalog(
        String volume,
        String integration,
        Map<String, String> spark,
        Optional<Map<String, String>> trino,
        Map<String, String> pyIceberg) {
    enum Kind {
        REST,
        GLUE,
        FILES
    }

    /** The folder is for the file-based catalog. Glue is shared by all tests, so each needs its own namespace. */
    static ExternalCatalog of(Kind kind, Path folder) throws IOException {
        return switch (kind) {
            case REST -> rest("s3://" + Minio.newBucket() + "/lake");
            case GLUE -> glue("s3://" + Minio.newBucket() + "/lake");
            case FILES -> files("file://" + Files.createDirectories(folder));
        };
    }

    private static ExternalCatalog rest(String volume) throws IOException {
        String uri = IcebergRest.newCatalog(volume + "/catalog").toString();
        return new ExternalCatalog(
                volume,
                "CATALOG_SOURCE = ICEBERG_REST REST_CONFIG = (CATALOG_URI = '" + uri + "')",
                Map.of("type", "rest", "uri", uri),
                Optional.of(Map.of("iceberg.catalog.type", "rest", "iceberg.rest-catalog.uri", uri)),
                Map.of("type", "rest", "uri", uri));
    }

    private static ExternalCatalog glue(String volume) throws IOException {
        String endpoint = Moto.endpoint().toString();
        String key = Environment.variable("AWS_ACCESS_KEY_ID");
        String secret = Environment.variable("AWS_SECRET_ACCESS_KEY");
        return new ExternalCatalog(
                volume,
                "CATALOG_SOURCE = GLUE GLUE_REGION = 'us-east-1' PROPERTIES = ('glue.endpoint' = '" + endpoint + "')",
                Map.of("type", "glue", "glue.endpoint", endpoint, "warehouse", volume + "/catalog"),
                Optional.of(Map.of(
                        "iceberg.catalog.type",
                        "glue",
                        "hive.metastore.glue.endpoint-url",
                        endpoint,
                        "hive.metastore.glue.region",
                        "us-east-1",
                        "hive.metastore.glue.aws-access-key",
                        key,
                        "hive.metastore.glue.aws-secret-key",
                        secret,
                        "hive.metastore.glue.default-warehouse-dir",
                        volume + "/catalog")),
                Map.of(
                        "type",
                        "glue",
                        "glue.endpoint",
                        endpoint,
                        "glue.region",
                        "us-east-1",
                        "glue.access-key-id",
                        key,
                        "glue.secret-access-key",
                        secret));
    }

    private static ExternalCatalog files(String volume) {
        return new ExternalCatalog(
                volume,
                "CATALOG_SOURCE = OBJECT_STORE EXTERNAL_VOLUME = 'SNOWFLAKE_MANAGED' BASE_LOCATION = 'catalog'",
                Map.of("type", "hadoop", "warehouse", volume + "/catalog"),
                Optional.empty(),
                Map.of("folder", volume + "/catalog"));
    }

    /** Opens a new lakehouse, in which the integration OUTSIDE leads to this catalog. */
    Lakehouse open(Path folder) {
        Lakehouse lake = Lakehouse.builder()
                .set("default_volume", volume)
                .set("s3_endpoint", Minio.endpoint().toString())
                .open(folder.toString());
        try (Session session = lake.session()) {
            session.execute(
                    "CREATE CATALOG INTEGRATION outside " + integration + " TABLE_FORMAT = ICEBERG ENABLED = TRUE");
        }
        return lake;
    }

    /** Returns every engine that can read a namespace's tables of a format version. */
    List<PeerReader> readers(String namespace, int version) throws IOException {
        String inSpark = Spark.shared().addCatalog(spark);
        List<PeerReader> readers =
                new ArrayList<>(List.of(PeerReader.spark(table -> inSpark + "." + namespace + "." + table)));
        if (trino.isPresent()) {
            String inTrino = Trino.shared().addCatalog(trino.get());
            readers.add(PeerReader.trino(table -> inTrino + "." + namespace + "." + table));
        }
        if (version == 2) {
            readers.add(PeerReader.pyIceberg(pyIceberg, table -> namespace + "." + table));
        }
        return readers;
    }
}
