package dev.firn.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.dml.Upkeep.Step;
import dev.firn.it.peer.Minio;
import dev.firn.it.peer.Spark;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Object;

/** Upkeep of tables in a bucket, and what Spark makes of them afterwards. */
class UpkeepIT {
    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void sparkReadsTheSameRowsAndLineageAfterEveryStep(int version, @TempDir Path folder) throws Exception {
        String bucket = Minio.newBucket();
        SetClock clock = new SetClock();
        try (Lakehouse lake = Lakehouse.builder()
                        .clock(clock)
                        .set("default_volume", "s3://" + bucket + "/")
                        .set("s3_endpoint", Minio.endpoint().toString())
                        .open(folder.toString());
                Session session = lake.session();
                S3Client s3 = Minio.client()) {
            session.executeScript("""
                    CREATE TRANSIENT TABLE t (n INT) DATA_RETENTION_TIME_IN_DAYS = 0 ICEBERG_VERSION = %s;
                    INSERT INTO t VALUES (1), (2), (3), (4), (5), (6);
                    INSERT INTO t VALUES (7);
                    DELETE FROM t WHERE n = 2;
                    UPDATE t SET n = 8 WHERE n = 3""".formatted(version));
            String columns = version == 3 ? "n, _row_id, _last_updated_sequence_number" : "n";
            Callable<List<String>> read = () -> Spark.shared()
                    .sql("SELECT " + columns + " FROM "
                            + Spark.shared().open(session.table("t").metadataLocation()) + " ORDER BY n");
            List<String> rows = read.call();
            assertThat(rows).hasSize(6).noneMatch(row -> row.contains("NULL"));

            session.upkeep().steps(Step.REMOVE_ORPHAN_FILES).run();
            for (Step step : List.of(Step.REWRITE_MANIFESTS, Step.COMPACT, Step.EXPIRE_SNAPSHOTS)) {
                assertThat(session.upkeep().steps(step).run()).singleElement().matches(result -> result.removed() > 0);
                assertThat(read.call()).as(step.name()).isEqualTo(rows);
            }
            session.execute("ALTER TABLE t REMOVE ORPHAN FILES");
            clock.set(clock.instant().plus(Duration.ofDays(1)));
            session.execute("ALTER TABLE t REMOVE ORPHAN FILES");

            assertThat(read.call()).isEqualTo(rows);
            assertThat(s3.listObjectsV2(request -> request.bucket(bucket)).contents())
                    .map(S3Object::key)
                    .filteredOn(key -> key.contains("/data/"))
                    .hasSize(1);
        }
    }
}
