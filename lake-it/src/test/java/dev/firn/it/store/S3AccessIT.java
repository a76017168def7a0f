package dev.firn.it.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.it.peer.Minio;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Object;

/** The ways to reach a bucket that docs/s3.md shows. */
class S3AccessIT {
    private final String bucket = Minio.newBucket();

    @TempDir
    Path dir;

    @Test
    void aLakehouseInABucketNeedsNothingElse() {
        String location = "s3://" + bucket + "/lake";
        try (Lakehouse lake = builder("one").open(location);
                Session session = lake.session()) {
            session.execute("CREATE TABLE t AS SELECT 1 AS n");
            session.execute("CREATE DYNAMIC TABLE d TARGET_LAG = DOWNSTREAM AS SELECT SUM(n) AS total FROM t");
        }
        try (Lakehouse lake = builder("another").open(location);
                Session session = lake.session()) {
            session.execute("INSERT INTO t VALUES (2)");
            session.execute("ALTER DYNAMIC TABLE d REFRESH");

            assertThat(value(session, "SELECT total FROM d")).isEqualTo("3");
        }
        assertThat(keys()).allMatch(key -> key.startsWith("lake/metastore/") || key.startsWith("lake/tables/"));
    }

    @Test
    void aLiteralSecretNeedsAKeyAndIsInNoFileOfTheBucket() {
        String location = "s3://" + bucket + "/lake";
        String create = volume("CREDENTIALS = (AWS_KEY_ID = 'testkey' AWS_SECRET_KEY = 'testsecret')");
        try (Lakehouse lake = builder("one").open(location);
                Session session = lake.session()) {
            assertThatThrownBy(() -> session.execute(create)).hasMessageContaining("FIRN_SECRET_KEY");
        }
        try (Lakehouse lake = builder("one").set("secret_key", "a passphrase").open(location);
                Session session = lake.session();
                S3Client s3 = Minio.client()) {
            session.execute(create);
            session.execute("CREATE ICEBERG TABLE t EXTERNAL_VOLUME = 'v' AS SELECT 1 AS n");

            assertThat(keys())
                    .allSatisfy(key -> assertThat(new String(
                                    s3.getObjectAsBytes(
                                                    get -> get.bucket(bucket).key(key))
                                            .asByteArray(),
                                    UTF_8))
                            .doesNotContain("testsecret"));
        }
    }

    @ParameterizedTest
    @CsvSource(
            quoteCharacter = '"',
            value = {"TYPE = 'AWS_SSE_S3', AES256", "TYPE = 'AWS_SSE_KMS' KMS_KEY_ID = 'firn', aws:kms"})
    void everyFileIsEncryptedAsTheVolumeAsks(String encryption, String reported) {
        try (Lakehouse lake = builder("one").open(dir.resolve("lake").toString());
                Session session = lake.session();
                S3Client s3 = Minio.client()) {
            session.execute(volume("ENCRYPTION = (" + encryption + ")"));
            session.execute(
                    "CREATE ICEBERG TABLE t EXTERNAL_VOLUME = 'v' AS SELECT column1 AS n FROM VALUES (1), (2), (3)");
            session.execute("DELETE FROM t WHERE n = 2");

            assertThat(value(session, "SELECT SUM(n) FROM t")).isEqualTo("4");
            assertThat(keys())
                    .isNotEmpty()
                    .allSatisfy(key -> assertThat(
                                    s3.headObject(head -> head.bucket(bucket).key(key))
                                            .serverSideEncryptionAsString())
                            .isEqualTo(reported));
        }
    }

    @Test
    void aRoleIsAssumedWithTheKeysOfTheVolume() {
        try (Lakehouse lake = builder("one").open(dir.resolve("lake").toString());
                Session session = lake.session()) {
            session.execute(volume(
                    "STORAGE_AWS_ROLE_ARN = 'arn:aws:iam::123456789012:role/lake' STORAGE_AWS_EXTERNAL_ID = 'firn'"));
            session.execute("CREATE ICEBERG TABLE t EXTERNAL_VOLUME = 'v' AS SELECT 1 AS n");
            String verify = "SELECT SYSTEM$VERIFY_EXTERNAL_VOLUME('v')";
            assertThat(value(session, "SELECT n FROM t")).isEqualTo("1");
            assertThat(value(session, verify))
                    .contains("\"awsRoleArnValidationResult\":\"PASSED\"", "\"success\":true");

            session.execute(
                    "ALTER EXTERNAL VOLUME v UPDATE STORAGE_LOCATION = 'l' CREDENTIALS = (AWS_KEY_ID = 'testkey' AWS_SECRET_KEY = 'hunter2')");
            assertThat(value(session, verify))
                    .contains("role/lake cannot be assumed", "\"success\":false")
                    .doesNotContain("hunter2");
        }
    }

    private Lakehouse.Builder builder(String machine) {
        return Lakehouse.builder()
                .set("cache_size", "1MB")
                .set("cache_dir", dir.resolve(machine).resolve("cache").toString())
                .set("scratch_dir", dir.resolve(machine).resolve("scratch").toString());
    }

    private String volume(String options) {
        return "CREATE EXTERNAL VOLUME v STORAGE_LOCATIONS = ((NAME = 'l' STORAGE_PROVIDER = 'S3COMPAT' STORAGE_BASE_URL = 's3compat://"
                + bucket + "/v/' STORAGE_ENDPOINT = '" + Minio.endpoint() + "' " + options + "))";
    }

    private static String value(Session session, String query) {
        return session.query(query).toList().get(0).toString();
    }

    private List<String> keys() {
        try (S3Client s3 = Minio.client()) {
            return s3.listObjectsV2(list -> list.bucket(bucket)).contents().stream()
                    .map(S3Object::key)
                    .toList();
        }
    }
}
