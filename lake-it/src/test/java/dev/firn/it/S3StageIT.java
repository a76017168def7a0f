package dev.firn.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.Row;
import dev.firn.it.peer.Minio;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;

class S3StageIT {
    private final String bucket = Minio.newBucket();

    @Test
    void anExternalTableFollowsABucketAndNamesFilesFromItsRoot(@TempDir Path folder) {
        put("raw/trips/", "");
        put("raw/trips/1/a b+%#.csv", "one");
        put("raw/trips/2/b.csv", "two");
        try (Lakehouse lake = Lakehouse.open(folder.toString());
                Session session = lake.session()) {
            session.executeScript("""
                    CREATE STAGE s URL = 's3compat://%s/raw/' ENDPOINT = '%s'
                      CREDENTIALS = (AWS_KEY_ID = 'env:AWS_ACCESS_KEY_ID' AWS_SECRET_KEY = 'env:AWS_SECRET_ACCESS_KEY');
                    CREATE EXTERNAL TABLE t (part INT AS SPLIT_PART(METADATA$FILENAME, '/', 3)::INT)
                      PARTITION BY (part) LOCATION = @s/trips FILE_FORMAT = (TYPE = CSV)
                    """.formatted(bucket, Minio.endpoint()));
            assertThat(session.query("LIST @s/trips/2").toList().get(0).text("name"))
                    .isEqualTo("s3compat://" + bucket + "/raw/trips/2/b.csv");

            put("raw/trips/2/b.csv", "three");
            assertThat(rows(session, "SELECT METADATA$FILENAME, VALUE:c1::STRING FROM t WHERE part = 1"))
                    .containsExactly("raw/trips/1/a b+%#.csv|one");
            assertThatThrownBy(() -> rows(session, "SELECT * FROM t"))
                    .hasMessageContainingAll("b.csv has changed", "REFRESH");

            assertThat(session.externalTable("t").refresh()).hasSize(1);
            assertThat(rows(session, "SELECT VALUE:c1::STRING FROM t ORDER BY part"))
                    .containsExactly("one", "three");
        }
    }

    private static List<String> rows(Session session, String sql) {
        return session.query(sql).toList().stream().map(Row::toString).toList();
    }

    private void put(String key, String content) {
        try (S3Client s3 = Minio.client()) {
            s3.putObject(request -> request.bucket(bucket).key(key), RequestBody.fromString(content));
        }
    }
}
