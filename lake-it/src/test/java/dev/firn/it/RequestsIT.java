package dev.firn.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.it.peer.Meter;
import dev.firn.it.peer.Minio;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Pins what statements ask of a bucket, as requests and bytes are what S3 charges and waits for. */
class RequestsIT {
    private static final String WIDE = IntStream.range(1, 16)
            .mapToObj(i -> ", HASH(n, " + i + ") AS c" + i)
            .collect(Collectors.joining(
                    "", "SELECT n", " FROM (SELECT SEQ8() AS n FROM TABLE(GENERATOR(ROWCOUNT => 400000)))"));

    private final String bucket = "s3://" + Minio.newBucket();

    @TempDir
    Path folder;

    private Meter meter;

    @BeforeEach
    void start() throws IOException {
        meter = new Meter();
    }

    @AfterEach
    void stop() throws IOException {
        meter.close();
    }

    private Lakehouse open(String cache, String size) {
        return Lakehouse.builder()
                .set("default_volume", bucket)
                .set("s3_endpoint", meter.endpoint())
                .set("cache_dir", folder.resolve(cache).toString())
                .set("cache_size", size)
                .open(folder.resolve("lake").toString());
    }

    private static String rows(Session session, String sql) {
        return session.query(sql).toList().toString();
    }

    private long requests(Session session, String sql) {
        return meter.measure(() -> session.execute(sql)).requests();
    }

    @Test
    void smallStatementsMakeFewRequests() {
        try (Lakehouse lake = open("warm", "1GB");
                Session session = lake.session()) {
            session.executeScript("""
                    CREATE TABLE t (k INT, v INT);
                    INSERT INTO t VALUES (1, 1), (2, 2);
                    CREATE DYNAMIC TABLE d TARGET_LAG = DOWNSTREAM AS SELECT k, SUM(v) AS v FROM t GROUP BY k""");

            assertThat(requests(session, "INSERT INTO t VALUES (2, 5)"))
                    .as("data, manifest, list, metadata")
                    .isEqualTo(4);
            assertThat(requests(session, "ALTER DYNAMIC TABLE d REFRESH"))
                    .as("and deletes with their manifest")
                    .isEqualTo(6);
            assertThat(requests(session, "ALTER DYNAMIC TABLE d REFRESH")).isZero();
            assertThat(requests(session, "SELECT v FROM t WHERE k = 1")).isZero();
        }
        try (Lakehouse lake = open("cold", "1GB");
                Session session = lake.session()) {
            assertThat(requests(session, "SELECT v FROM t WHERE k = 1"))
                    .as("metadata, list, two manifests, one file")
                    .isEqualTo(5);
        }
    }

    @Test
    void aQueryFetchesItsOwnColumnsAndEachOfThemOnce() {
        String two = "SELECT MAX(c3), MIN(c9) FROM wide WHERE c3 <> c9";
        String all = "SELECT HASH_AGG(*) FROM wide";
        List<String> queries = List.of(
                "SELECT COUNT(*) FROM wide WHERE RANDOM() IS NOT NULL",
                two,
                "SELECT c4 FROM wide WHERE n = 399999",
                all);
        List<String> expected;
        long size;
        try (Lakehouse lake = open("writer", "1GB");
                Session session = lake.session()) {
            size = meter.measure(() -> session.execute("CREATE TABLE wide AS " + WIDE))
                    .bytes();
            expected = queries.stream().map(sql -> rows(session, sql)).toList();
        }
        try (Lakehouse lake = open("reader", "1GB");
                Session session = lake.session()) {
            assertThat(meter.measure(() -> rows(session, two)).bytes()).isBetween(size / 9, size / 7);
            assertThat(requests(session, two)).isZero();
            assertThat(meter.measure(() -> rows(session, all)).bytes()).isLessThan(size * 9 / 10);
        }
        try (Lakehouse lake = open("another", "1GB");
                Session session = lake.session()) {
            assertThat(queries.stream().map(sql -> rows(session, sql))).isEqualTo(expected);
        }
    }

    @Test
    void aTableOfFourTimesTheCacheIsScannedAndRefreshed() {
        try (Lakehouse lake = open("small", "12MB");
                Session session = lake.session()) {
            session.execute("CREATE TABLE wide TARGET_FILE_SIZE = '16MB' AS " + WIDE);
            session.execute("CREATE DYNAMIC TABLE d TARGET_LAG = DOWNSTREAM AS SELECT * FROM wide");
            session.execute("DELETE FROM wide WHERE n % 1000 = 0");

            assertThat(session.dynamicTable("d").refresh().rowsDeleted()).isEqualTo(400);
            assertThat(rows(session, "SELECT HASH_AGG(*) FROM d"))
                    .isEqualTo(rows(session, "SELECT HASH_AGG(*) FROM wide"));
        }
    }
}
