package dev.firn.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.Row;
import dev.firn.it.peer.Minio;
import dev.firn.it.peer.Spark;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;

class StagedFilesIT {
    private static final String ROWS = """
        SELECT * FROM VALUES
          (1, 9007199254740993L, 12345678901234567890.12BD, 1.5D, true, 'Zoë "Z", 飞', DATE'1969-12-31', TIMESTAMP_NTZ'2026-03-04 05:06:07.123456',
           TIMESTAMP'2026-03-04 05:06:07.5+02:00', X'00FF', array(1, NULL), map('k', 2.50BD), named_struct('a', DATE'2026-01-02', 'b', array('x'))),
          (2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL)
          AS t(id, big, exact, ratio, flag, label, day, wall, moment, bytes, list, dict, nest)""";

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"parquet,snappy", "parquet,zstd", "avro,snappy", "avro,zstandard", "orc,zlib", "orc,zstd"})
    void filesThatSparkWroteLoadWithTheirValuesAndTypes(String format, String codec) throws IOException {
        Path written = folder.resolve("written");
        Spark.shared().sql("SET spark.sql.parquet.outputTimestampType = TIMESTAMP_MICROS");
        Spark.shared()
                .sql("INSERT OVERWRITE DIRECTORY 'file://" + written + "' USING " + format + " OPTIONS (compression '"
                        + codec + "') " + ROWS);
        try (Lakehouse lake = Lakehouse.open(folder.resolve("lake").toString());
                Session session = lake.session()) {
            session.load("t", List.of(written), "");
            assertThat(rows(session, "SELECT * FROM t ORDER BY id"))
                    .containsExactly(
                            "1|9007199254740993|12345678901234567890.12|1.5|true|Zoë \"Z\", 飞|1969-12-31|2026-03-04 05:06:07.123456|2026-03-04 03:06:07.500"
                                    + (format.equals("orc") ? "" : " Z")
                                    + "|00FF|[1,null]|{\"k\":2.5}|{\"a\":\"2026-01-02\",\"b\":[\"x\"]}",
                            "2" + "|NULL".repeat(12));
            session.execute("CREATE STAGE s URL = 'file://" + written + "/'");
            session.execute("CREATE FILE FORMAT f TYPE = " + format
                    + (format.equals("parquet") ? " BINARY_AS_TEXT = FALSE" : ""));
            assertThat(
                            rows(
                                    session,
                                    "SELECT $1:exact::NUMBER(22,2), $1:nest.b[0]::STRING FROM @s (FILE_FORMAT => f) WHERE $1:id = 1"))
                    .containsExactly("12345678901234567890.12|x");
            assertThat(
                            rows(
                                    session,
                                    "SELECT type FROM TABLE(INFER_SCHEMA(LOCATION => '@s', FILE_FORMAT => 'f', KIND => 'ICEBERG', INFER_NESTED_TYPES => TRUE)) WHERE order_id > 9 ORDER BY order_id"))
                    .containsExactly("ARRAY(INT)", "MAP(STRING, DECIMAL(3, 2))", "OBJECT(a DATE, b ARRAY(STRING))");
        }
    }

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
