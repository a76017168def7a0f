package dev.firn.it.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Row;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A lakehouse in a bucket whose server misbehaves. */
class FaultyS3IT {
    private FakeS3 s3;

    @TempDir
    Path dir;

    @BeforeEach
    void start() throws IOException {
        s3 = new FakeS3();
    }

    @AfterEach
    void stop() {
        s3.close();
    }

    @Test
    void aStoreThatIgnoresConditionalWritesIsRefusedAndLeftEmpty() {
        s3.ignoresConditions = true;

        assertThatThrownBy(() -> open(Duration.ZERO))
                .isInstanceOfSatisfying(
                        FirnException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.UNSUPPORTED))
                .hasMessageContaining("ignores conditional writes");
        assertThat(s3.objects).isEmpty();
    }

    @Test
    void aLakehouseThatWasMovedToSuchAStoreIsReadButNotWritten() {
        run(Duration.ZERO, "CREATE TABLE t AS SELECT 1 AS n");
        s3.ignoresConditions = true;

        assertThatThrownBy(() -> run(Duration.ZERO, "INSERT INTO t VALUES (2)"))
                .hasMessageContaining("ignores conditional writes");
        assertThat(run(Duration.ZERO, "SELECT n FROM t")).containsExactly("1");
    }

    @Test
    void ofTwoCommitsForOneNumberTheLoserTriesAgain() {
        run(Duration.ZERO, "CREATE TABLE t (n INT)");
        s3.beforeCommit.set(() -> run(Duration.ZERO, "INSERT INTO t VALUES (1)"));

        run(Duration.ZERO, "INSERT INTO t VALUES (2)");

        assertThat(run(Duration.ZERO, "SELECT n FROM t ORDER BY n")).containsExactly("1", "2");
    }

    /** The SDK's own retry finds out about one lost answer. It gives up after four. */
    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void aCommitWhoseAnswersWereLostIsMadeOnce(int lost) {
        run(Duration.ZERO, "CREATE TABLE t (n INT)");
        s3.answersToLose.set(lost);

        run(Duration.ZERO, "INSERT INTO t VALUES (1)");

        assertThat(s3.answersToLose).hasValue(0);
        assertThat(run(Duration.ZERO, "SELECT n FROM t")).containsExactly("1");
    }

    @Test
    void aDroppedTableIsPurgedWithoutBatchDeletes() {
        run(Duration.ZERO, "CREATE TABLE t AS SELECT 1 AS n");
        run(Duration.ZERO, "DROP TABLE t");
        assertThat(s3.objects.keySet()).anyMatch(key -> key.endsWith(".parquet"));

        for (int month = 1; month <= 3; month++) {
            try (Lakehouse lake = open(Duration.ofDays(30L * month));
                    Session session = lake.session()) {
                session.upkeep().run();
            }
        }

        assertThat(s3.objects.keySet()).noneMatch(key -> key.startsWith("lake/tables/"));
    }

    private List<String> run(Duration later, String sql) {
        try (Lakehouse lake = open(later);
                Session session = lake.session()) {
            return session.query(sql).toList().stream().map(Row::toString).toList();
        }
    }

    private Lakehouse open(Duration later) {
        return Lakehouse.builder()
                .clock(Clock.offset(Clock.systemUTC(), later))
                .set("s3_endpoint", s3.endpoint())
                .set("cache_dir", dir.resolve("cache").toString())
                .set("scratch_dir", dir.resolve("scratch").toString())
                .open("s3://bucket/lake");
    }
}
