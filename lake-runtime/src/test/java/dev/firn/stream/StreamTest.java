package dev.firn.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.dynamic.ChangeBatch;
import dev.firn.dynamic.ChangeStream;
import dev.firn.testing.Lakes;
import dev.firn.testing.SteppedClock;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Streams beside other sessions, the clock and upkeep, and through the Java API. */
class StreamTest {
    private static final SteppedClock CLOCK = new SteppedClock();
    private static Lakehouse lake;
    private Session session;

    @BeforeAll
    static void open(@TempDir Path folder) {
        lake = Lakehouse.builder().clock(CLOCK).open(folder.toString());
    }

    @AfterAll
    static void close() {
        lake.close();
    }

    @BeforeEach
    void createStream() {
        session = lake.session();
        session.executeScript("""
                CREATE OR REPLACE TRANSIENT TABLE t (id INT) DATA_RETENTION_TIME_IN_DAYS = 0;
                CREATE OR REPLACE TABLE sink (id INT);
                CREATE OR REPLACE STREAM s ON TABLE t;
                INSERT INTO t VALUES (1)""");
    }

    @Test
    void aBatchIsFixedAndMovesTheOffsetOnlyWhenTold() {
        ChangeStream stream = session.stream("s");
        ChangeBatch batch = stream.changes();
        session.execute("INSERT INTO t VALUES (2)");

        assertThat(ids(batch)).containsExactly(1L);
        assertThat(ids(stream.changes())).containsExactlyInAnyOrder(1L, 2L);
        batch.advance();
        assertThat(ids(stream.changes())).containsExactly(2L);
        assertThatThrownBy(batch::advance).hasMessageContaining("has moved since this batch was taken");
        stream.changes().advance();
        assertThat(stream.hasData()).isFalse();
    }

    @Test
    void aTransactionThatLosesItsBatchToAnotherConsumerRunsAgain() {
        AtomicInteger runs = new AtomicInteger();
        session.transaction(() -> {
            ChangeBatch batch = session.stream("s").changes();
            ids(batch).forEach(id -> session.execute("INSERT INTO sink VALUES (?)", id));
            if (runs.incrementAndGet() == 1) {
                lake.session().executeScript("INSERT INTO sink SELECT id FROM s; INSERT INTO t VALUES (2)");
            }
            batch.advance();
        });

        assertThat(runs).hasValue(2);
        assertThat(Lakes.rows(session, "SELECT id FROM sink")).containsExactlyInAnyOrder("1", "2");
    }

    @Test
    void aTransactionReadsUpToItsBeginWhateverOthersCommit() {
        session.execute("BEGIN");
        lake.session().execute("INSERT INTO t VALUES (2)");

        assertThat(session.execute("INSERT INTO sink SELECT id FROM s")).isOne();
        session.execute("COMMIT");
        assertThat(Lakes.rows(session, "SELECT id FROM s")).containsExactly("2");
    }

    @Test
    void ofTwoTransactionsThatConsumeTheSameChangesOneCommits() {
        Session other = lake.session();
        session.executeScript("BEGIN; INSERT INTO sink SELECT id FROM s");
        other.executeScript("BEGIN; INSERT INTO sink SELECT id FROM s; COMMIT");

        assertThatThrownBy(() -> session.execute("COMMIT"))
                .isInstanceOfSatisfying(
                        FirnException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.CONFLICT));
        assertThat(Lakes.rows(session, "SELECT id FROM sink")).containsExactly("1");
    }

    @Test
    void anUnreadStreamHoldsItsHistoryThroughUpkeepUntilItIsStale() {
        session.executeScript("""
                CREATE OR REPLACE STREAM added ON TABLE t APPEND_ONLY = TRUE;
                BEGIN; INSERT INTO t VALUES (2); UPDATE t SET id = 3; COMMIT;
                INSERT INTO t VALUES (4); TRUNCATE TABLE t""");
        maintainAfter(5);
        maintainAfter(8);

        assertThat(Lakes.rows(session, "SELECT id FROM added")).containsExactlyInAnyOrder("2", "4");
        maintainAfter(2);
        assertThatThrownBy(() -> session.execute("SELECT * FROM added")).hasMessageContaining("is stale");
        assertThat(session.table("t").iceberg().snapshots()).hasSize(1);
    }

    @Test
    void askingAnEmptyStreamKeepsItFromGoingStale() {
        session.stream("s").changes().advance();
        for (int i = 0; i < 3; i++) {
            maintainAfter(10);
            assertThat(Lakes.rows(session, "SELECT SYSTEM$STREAM_HAS_DATA('s')"))
                    .containsExactly("false");
        }
        session.execute("DELETE FROM t");
        maintainAfter(10);

        assertThat(Lakes.rows(session, "SELECT id, METADATA$ACTION FROM s")).containsExactly("1|DELETE");
    }

    @Test
    void hasDataOpensNoDataFileAndPassesOverCompaction(@TempDir Path folder) {
        List<String> opened = new CopyOnWriteArrayList<>();
        try (Lakehouse watched = Lakes.instrumented(
                folder, instruments -> instruments.withFiles(operation -> opened.add(operation.location())))) {
            Session own = watched.session();
            own.executeScript("""
                    CREATE TABLE t AS SELECT 1 AS id; INSERT INTO t VALUES (2), (3);
                    CREATE STREAM s ON TABLE t; ALTER TABLE t COMPACT""");
            assertThat(own.stream("s").hasData()).isFalse();
            own.execute("DELETE FROM t WHERE id = 2");
            opened.clear();

            assertThat(own.stream("s").hasData()).isTrue();
            assertThat(opened).noneMatch(location -> location.contains("/data/"));
        }
    }

    private void maintainAfter(int days) {
        CLOCK.advance(Duration.ofDays(days));
        session.execute("ALTER TABLE t MAINTAIN");
    }

    private static List<Object> ids(ChangeBatch batch) {
        return batch.rows().toList().stream().<Object>map(row -> row.get(0)).toList();
    }
}
