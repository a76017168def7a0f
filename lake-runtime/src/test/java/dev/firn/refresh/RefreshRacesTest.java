package dev.firn.refresh;

import static dev.firn.testing.Lakes.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.dynamic.RefreshAction;
import dev.firn.dynamic.RefreshResult;
import dev.firn.testing.Lakes;
import dev.firn.volume.spi.file.FileOperation;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A second runtime commits at the moment when a refresh first reads a data file. */
class RefreshRacesTest {
    private final AtomicReference<Runnable> meanwhile = new AtomicReference<>();
    private Lakehouse lake;
    private Lakehouse otherLake;
    private Session session;
    private Session other;

    @BeforeEach
    void open(@TempDir Path folder) {
        lake = Lakes.instrumented(folder, instruments -> instruments.withFiles(this::interrupt));
        otherLake = Lakehouse.builder()
                .clock(Clock.fixed(Instant.now(), ZoneOffset.UTC))
                .open(folder.toString());
        session = lake.session();
        other = otherLake.session();
        session.executeScript("""
                CREATE TABLE t (n INT);
                CREATE DYNAMIC TABLE l TARGET_LAG = DOWNSTREAM AS SELECT n FROM t;
                CREATE DYNAMIC TABLE r TARGET_LAG = DOWNSTREAM AS SELECT n FROM t WHERE SIGN(n) = 1;
                CREATE DYNAMIC TABLE diamond TARGET_LAG = DOWNSTREAM AS SELECT n FROM l UNION ALL SELECT -n FROM r;
                INSERT INTO t VALUES (1)
                """);
    }

    @AfterEach
    void close() {
        otherLake.close();
        lake.close();
    }

    private void interrupt(FileOperation operation) {
        boolean readsData = operation.kind() == FileOperation.Kind.READ
                && operation.location().endsWith(".parquet");
        Runnable action = readsData ? meanwhile.getAndSet(null) : null;
        if (action != null) {
            action.run();
        }
    }

    @Test
    void aCommitAfterTheRunBeganIsReadByNoTableOfItAndOnceByTheNext() {
        meanwhile.set(() -> other.execute("INSERT INTO t VALUES (2)"));
        session.dynamicTable("diamond").refresh();
        assertThat(meanwhile.get()).isNull();
        assertThat(rows(session, "SELECT n FROM diamond")).containsExactlyInAnyOrder("1", "-1");

        session.dynamicTable("diamond").refresh();
        assertThat(rows(session, "SELECT n FROM diamond")).containsExactlyInAnyOrder("1", "-1", "2", "-2");
    }

    @Test
    void ofTwoRefreshesAtOnceOneCommits() {
        meanwhile.set(() -> other.dynamicTable("l").refresh());
        assertThat(session.dynamicTable("l").refresh().action()).isEqualTo(RefreshAction.NO_DATA);
        assertThat(rows(session, "SELECT n FROM l")).containsExactly("1");
    }

    @Test
    void aRefreshThatChangesNoRowCannotTakeTheFrontierBack() {
        session.dynamicTable("r").refresh();
        session.execute("INSERT INTO t VALUES (0), (-1)");
        session.execute("UPDATE t SET n = -2 WHERE n = -1");
        meanwhile.set(() -> {
            other.execute("INSERT INTO t VALUES (3)");
            other.dynamicTable("r").refresh();
        });
        session.dynamicTable("r").refresh();
        other.dynamicTable("r").refresh();
        assertThat(rows(session, "SELECT n FROM r")).containsExactlyInAnyOrder("1", "3");
    }

    @Test
    void dataTimestampsRiseEvenWhenAClockIsBehind() {
        session.dynamicTable("diamond").refresh();
        other.dynamicTable("diamond").refresh();
        other.dynamicTable("diamond").refresh();
        assertThat(session.dynamicTable("l").history())
                .map(RefreshResult::dataTimestamp)
                .doesNotHaveDuplicates()
                .isSorted();
    }
}
