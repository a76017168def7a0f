package dev.firn.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.Row;
import dev.firn.it.peer.Minio;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;

class StagedFilesIT {

    @TempDir
    Path folder;

    @Test
    void oddKeysLoadOnceFromABucketAndUnloadToIt() throws IOException {
        String bucket = Minio.newBucket();
        List<String> keys = List.of("a b.csv", "a+b.csv", "100%.csv", "k=v/x.csv", "*.csv", "it's \"q\".csv", "é飞.csv");
        try (S3Client s3 = Minio.client()) {
            for (String key : keys) {
                s3.putObject(request -> request.bucket(bucket).key("in/" + key), RequestBody.fromString("1,one\n"));
            }
            s3.putObject(request -> request.bucket(bucket).key("in/empty/"), RequestBody.empty());
            s3.putObject(request -> request.bucket(bucket).key("in/_SUCCESS"), RequestBody.fromString("{}"));
        }
        try (Lakehouse lake = Lakehouse.open(folder.resolve("lake").toString());
                Session session = lake.session()) {
            session.executeScript("""
                CREATE STORAGE INTEGRATION i TYPE = EXTERNAL_STAGE STORAGE_PROVIDER = 'S3' ENABLED = TRUE STORAGE_ALLOWED_LOCATIONS = ('s3://%1$s/');
                CREATE STAGE s URL = 's3compat://%1$s/' ENDPOINT = '%2$s' STORAGE_INTEGRATION = i;
                CREATE TABLE t (n INT, file STRING)""".formatted(bucket, Minio.endpoint()));
            String copy = "COPY INTO t FROM (SELECT $1, METADATA$FILENAME FROM @s/in/)";
            session.execute(copy);
            assertThat(rows(session, copy)).containsExactly("Copy executed with 0 files processed.");
            assertThat(rows(session, "SELECT SUBSTR(file, 4) FROM t")).containsExactlyInAnyOrderElementsOf(keys);

            session.execute("COPY INTO @s/out/ FROM t FILE_FORMAT = (TYPE = PARQUET) HEADER = TRUE");
            session.execute(
                    "COPY INTO t FROM @s/out/ FILE_FORMAT = (TYPE = PARQUET) MATCH_BY_COLUMN_NAME = CASE_SENSITIVE PURGE = TRUE");
            assertThat(rows(session, "SELECT COUNT(*), COUNT(DISTINCT file) FROM t"))
                    .containsExactly("14|7");
            assertThat(rows(session, "LIST @s/out/")).isEmpty();
        }
    }

    private static List<String> rows(Session session, String sql) {
        return session.query(sql).toList().stream().map(Row::toString).toList();
    }
}
