package dev.firn.it.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.api.ErrorCode;
import dev.firn.dynamic.RefreshAction;
import dev.firn.it.peer.IcebergRest;
import dev.firn.it.peer.Minio;
import dev.firn.it.peer.Moto;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The life of tables in Iceberg's own REST server, in moto's Glue and in a folder of MinIO, as a second client sees it. */
class RealCatalogsIT {
    @TempDir
    Path folder;

    private final String volume = "s3://" + Minio.newBucket() + "/lake";
    private final String schema = "s" + UUID.randomUUID().toString().replace("-", "");

    private String integration(String kind) throws IOException {
        return switch (kind) {
            case "REST" ->
                "CATALOG_SOURCE = ICEBERG_REST REST_CONFIG = (CATALOG_URI = '"
                        + IcebergRest.newCatalog(volume + "/catalog") + "')";
            case "GLUE" -> """
                    CATALOG_SOURCE = GLUE REST_CONFIG = (CATALOG_API_TYPE = AWS_GLUE CATALOG_NAME = '123456789012')
                    REST_AUTHENTICATION = (TYPE = SIGV4 SIGV4_IAM_ROLE = 'arn:aws:iam::123456789012:role/lake' SIGV4_SIGNING_REGION = 'us-east-1')
                    PROPERTIES = ('glue.endpoint' = '%1$s', 'client.credentials-provider.sts-endpoint' = '%1$s')""".formatted(Moto.endpoint());
            default -> "CATALOG_SOURCE = OBJECT_STORE EXTERNAL_VOLUME = 'SNOWFLAKE_MANAGED' BASE_LOCATION = 'catalog'";
        };
    }

    @ParameterizedTest
    @CsvSource({"REST, 2", "REST, 3", "GLUE, 3", "FILES, 2"})
    void tablesAreMadeChangedAndDroppedInTheCatalog(String kind, int version) throws IOException {
        String integration = integration(kind);
        try (CatalogUser firn = CatalogUser.of(folder.resolve("firn"), volume, integration)
                        .linked(schema);
                CatalogUser other = CatalogUser.of(folder.resolve("other"), volume, integration)
                        .linked(schema)) {
            firn.run("""
                    CREATE ICEBERG TABLE orders (id INT PRIMARY KEY, sku STRING, sizes ARRAY(INT), note VARIANT)
                      PARTITION BY (BUCKET(2, id)) ICEBERG_VERSION = %s;
                    INSERT INTO orders (id, sku) VALUES (1, 'a'), (2, 'a'), (3, 'b');
                    CREATE DYNAMIC TABLE per_sku TARGET_LAG = DOWNSTREAM AS SELECT sku, SUM(id) total FROM orders GROUP BY sku""".formatted(version));
            other.run("""
                    DELETE FROM orders WHERE id = 1;
                    MERGE INTO orders USING (SELECT 3 k UNION ALL SELECT 4) ON id = k
                      WHEN MATCHED THEN UPDATE SET sku = 'c' WHEN NOT MATCHED THEN INSERT (id, sku) VALUES (k, 'c');
                    ALTER TABLE orders ADD COLUMN qty INT;
                    ALTER TABLE orders REPLACE PARTITION BY (sku);
                    ALTER TABLE orders COMPACT""");
            assertThat(firn.session().dynamicTable("per_sku").refresh().action())
                    .isEqualTo(RefreshAction.INCREMENTAL);
            assertThat(other.rows("SELECT * FROM per_sku ORDER BY sku")).containsExactly("a|2", "c|7");

            firn.run(
                    "CREATE OR REPLACE TABLE orders ICEBERG_VERSION = 3 AS SELECT PARSE_JSON('[1]') \"v\", sku FROM orders WHERE id = 2");
            assertThat(other.rows("SELECT \"v\"[0], sku FROM orders")).containsExactly("1|a");

            other.run("DROP TABLE orders; CREATE TABLE orders AS SELECT 5 id, 'z' sku");
            assertThat(firn.rows("SELECT * FROM orders")).containsExactly("5|z");
            firn.run("DROP TABLE orders; DROP DYNAMIC TABLE per_sku; DROP SCHEMA " + schema);
            assertThat(other.rows("SHOW TERSE SCHEMAS LIKE '" + schema + "' IN DATABASE linked"))
                    .isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"REST", "GLUE"})
    void aTableIsRenamedRegisteredAndConverted(String kind) throws IOException {
        String integration = integration(kind);
        try (CatalogUser firn = CatalogUser.of(folder.resolve("firn"), volume, integration);
                CatalogUser other = CatalogUser.of(folder.resolve("other"), volume, integration)
                        .linked(schema)) {
            other.run("CREATE TABLE draft AS SELECT 1 n; ALTER TABLE draft RENAME TO t");
            firn.run("CREATE ICEBERG TABLE t CATALOG = 'outside' CATALOG_NAMESPACE = '" + schema
                    + "' CATALOG_TABLE_NAME = 't'");
            other.run("INSERT INTO t VALUES (2)");
            firn.run("""
                    INSERT INTO t VALUES (3);
                    ALTER ICEBERG TABLE t CONVERT TO MANAGED BASE_LOCATION = 'adopted' DROP_FROM_SOURCE_CATALOG = TRUE;
                    DELETE FROM t WHERE n = 1""");
            assertThat(firn.rows("SELECT n FROM t ORDER BY n")).containsExactly("2", "3");
            other.assertFails(ErrorCode.OBJECT_NOT_FOUND, "SELECT * FROM t");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"REST", "GLUE", "FILES"})
    void aSyncedTableFollowsEachCommit(String kind) throws IOException {
        String integration = integration(kind);
        try (CatalogUser firn = CatalogUser.of(folder.resolve("firn"), volume, integration);
                CatalogUser other = CatalogUser.of(folder.resolve("other"), volume, integration)
                        .linked(schema)) {
            firn.run("CREATE SCHEMA " + schema + " CATALOG_SYNC = 'outside'");
            for (String statement : List.of(
                    "CREATE TABLE t (n INT)",
                    "INSERT INTO t VALUES (1), (2)",
                    "DELETE FROM t WHERE n = 1",
                    "ALTER TABLE t ADD COLUMN m INT",
                    "ALTER TABLE t ROLLBACK TO BEFORE(STATEMENT => LAST_QUERY_ID(-4))",
                    "CREATE OR REPLACE TABLE t AS SELECT 'x' n")) {
                firn.run(statement);
                assertThat(other.rows("SELECT * FROM t ORDER BY n"))
                        .as(statement)
                        .isEqualTo(firn.rows("SELECT * FROM t ORDER BY n"));
            }
            firn.run("DROP SCHEMA " + schema);
            other.assertFails(ErrorCode.OBJECT_NOT_FOUND, "SELECT * FROM t");
        }
    }

    @Test
    void nestedNamespacesAreFlattenedOnRequest() throws IOException {
        try (CatalogUser firn = CatalogUser.of(folder, volume, integration("REST"))) {
            firn.run("""
                    CREATE DATABASE flat LINKED_CATALOG = (CATALOG = 'outside'
                      NAMESPACE_MODE = FLATTEN_NESTED_NAMESPACE NAMESPACE_FLATTEN_DELIMITER = '__');
                    CREATE SCHEMA eu; CREATE SCHEMA eu__sales; CREATE TABLE t AS SELECT 1 n;
                    CREATE DATABASE top LINKED_CATALOG = (CATALOG = 'outside');
                    CREATE DATABASE exact CATALOG_CASE_SENSITIVITY = CASE_SENSITIVE LINKED_CATALOG = (CATALOG = 'outside'
                      ALLOWED_NAMESPACES = ('eu.sales') NAMESPACE_MODE = FLATTEN_NESTED_NAMESPACE NAMESPACE_FLATTEN_DELIMITER = '-')""");
            assertThat(firn.rows("SELECT schema_name FROM top.information_schema.schemata"))
                    .containsExactly("EU");
            assertThat(firn.rows("SELECT schema_name FROM exact.information_schema.schemata"))
                    .containsExactly("eu-sales");
            assertThat(firn.rows("SELECT n FROM exact.\"eu-sales\".\"t\"")).containsExactly("1");
            firn.assertFails(ErrorCode.OBJECT_NOT_FOUND, "SELECT n FROM exact.\"eu-sales\".t");
        }
    }
}
