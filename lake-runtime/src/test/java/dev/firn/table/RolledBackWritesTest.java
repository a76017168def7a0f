package dev.firn.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.Session;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.served.ClientCommits;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.runtime.internal.lake.Instruments;
import dev.firn.runtime.internal.lake.OpenLakehouse;
import dev.firn.testing.Lakes;
import dev.firn.testing.SteppedClock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.data.GenericRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Batch ids and loaded files count for exactly as long as their rows have not been rolled back. */
class RolledBackWritesTest {
    private static final String COPY = "COPY INTO t FROM @s";

    private final SteppedClock clock = new SteppedClock();
    private OpenLakehouse lake;
    private Session session;
    private Path landing;

    @BeforeEach
    void open(@TempDir Path dir) throws IOException {
        landing = Files.createDirectory(dir.resolve("landing"));
        lake = (OpenLakehouse) Lakes.instrumented(dir.resolve("lake"), unused -> Instruments.of(clock));
        session = lake.session();
        session.executeScript("CREATE STAGE s URL = 'file://" + landing + "/'; CREATE TABLE t (n INT)");
    }

    @AfterEach
    void close() {
        lake.close();
    }

    @Test
    void batchesFollowRollbacksLongAfterTheirSnapshotsHaveExpired() {
        batch(1);
        tag("one");
        batch(2);
        batch(3);
        tag("three");
        age();
        rollBack("one");
        assertThat(List.of(batch(1), batch(3))).containsExactly(0L, 1L);
        batch(4);
        age();
        assertThat(session.table("t").hasBatch("2")).isFalse();

        rollBack("three");
        assertThat(List.of(batch(2), batch(3), batch(4))).containsExactly(0L, 0L, 1L);
        assertThat(sum()).isEqualTo("10");
    }

    @Test
    void aWriteThatWasOvertakenGoesByWhereItLanded() throws IOException {
        Files.writeString(landing.resolve("a.csv"), "10\n");
        try (Session rival = lake.session()) {
            session.executeScript("BEGIN; " + COPY);
            batch(1);
            rival.executeScript(
                    "INSERT INTO t VALUES (100); INSERT INTO t VALUES (100); ALTER TABLE t CREATE TAG 'rival'");
            session.execute("COMMIT");
        }
        rollBack("rival");
        session.execute(COPY);
        batch(1);
        assertThat(sum()).isEqualTo("211");
    }

    @Test
    void aRepeatConflictsWithARollbackThatBringsItsFirstWriteBack() {
        batch(1);
        tag("one");
        batch(2);
        tag("two");
        rollBack("one");
        try (Session rival = lake.session()) {
            session.execute("BEGIN");
            batch(2);
            rival.execute("ALTER TABLE t ROLLBACK AT(VERSION_TAG => 'two')");
            assertThatThrownBy(() -> session.execute("COMMIT")).isInstanceOf(FirnException.class);
        }
        assertThat(sum()).isEqualTo("3");
    }

    @Test
    void anotherEngineRollsBackIntoTheMiddleOfATransaction() throws IOException {
        Files.writeString(landing.resolve("a.csv"), "10\n");
        session.execute("BEGIN");
        batch(1);
        session.executeScript(COPY + "; COMMIT");
        commit((transaction, table) -> new ClientCommits(transaction, List.of())
                .change(
                        table,
                        TableMetadata.buildFrom(table.metadata())
                                .setBranchSnapshot(
                                        table.snapshot().orElseThrow().parentId(), "main")
                                .build()));
        batch(1);
        session.execute(COPY);
        assertThat(sum()).isEqualTo("11");
    }

    @Test
    void whatFormatOneStoredIsTakenBackAndBroughtBackToo() throws IOException {
        storeInFormatOne(1);
        tag("one");
        storeInFormatOne(2);
        tag("two");
        rollBack("one");
        age();
        assertThat(List.of(batch(1), batch(2))).containsExactly(0L, 1L);
        assertThat(session.execute(COPY)).isOne();

        rollBack("two");
        clock.advance(Duration.ofDays(100));
        assertThat(batch(2) + session.execute(COPY)).isZero();
    }

    @Test
    void whereFormatOneHasLostItsHistoryEveryOldFileIsNamed() throws IOException {
        storeInFormatOne(1);
        for (int n = 2; n <= 5; n++) {
            Files.writeString(landing.resolve(n + ".csv"), n + "\n");
        }
        clock.advance(Duration.ofDays(70));
        assertThat(Lakes.rows(session, COPY))
                .hasSize(5)
                .allMatch(row -> row.contains("LOAD_SKIPPED") && row.contains("LOAD_UNCERTAIN_FILES"));

        session.execute(COPY + " PATTERN = '.*[2-5].csv' LOAD_UNCERTAIN_FILES = TRUE");
        assertThat(Lakes.rows(session, COPY)).singleElement().asString().contains("1.csv");
        assertThat(sum()).isEqualTo("15");
    }

    /** Inserts a number, and stores it as a batch and as a loaded file. */
    private void storeInFormatOne(int n) throws IOException {
        Path file = Files.writeString(landing.resolve(n + ".csv"), n + "\n");
        session.execute("INSERT INTO t VALUES (?)", n);
        Map<String, ?> listed = Map.of(
                "location",
                "file://" + file,
                "size",
                2,
                "etag",
                Long.toHexString(Files.getLastModifiedTime(file).to(TimeUnit.NANOSECONDS)) + "-2",
                "modified",
                clock.instant());
        commit((transaction, table) -> {
            String id = table.owner().id();
            Map<String, ?> outcome = Map.of("file", "", "status", "LOADED", "rowsParsed", 1, "rowsLoaded", 1);
            Map<String, ?> event = Map.of(
                    "file", listed, "generation", "g" + n, "checksum", "", "at", clock.instant(), "outcome", outcome);
            transaction.staging().put("batch/" + id + "/" + n, Map.of("id", "" + n, "operation", "append"), "");
            transaction
                    .staging()
                    .put(
                            "load/" + id + "/" + n,
                            Map.of("number", n, "generation", "g" + n, "since", clock.instant()),
                            "");
            transaction
                    .staging()
                    .append(
                            "copy/" + id + "/",
                            event,
                            clock.instant(),
                            clock.instant().plus(Duration.ofDays(64)));
        });
    }

    private void commit(BiConsumer<Transaction, IcebergTable> work) {
        try (Transaction transaction = lake.catalog().begin(Kinds.ACCOUNTADMIN)) {
            work.accept(
                    transaction,
                    transaction.tables().load(transaction.objects().require(Kinds.TABLE, Name.parse("main.public.t"))));
            transaction.commit();
        }
    }

    private long batch(long n) {
        return session.table("t")
                .batch(String.valueOf(n))
                .append(List.of(
                        GenericRecord.create(session.table("t").schema()).copy("n", n)));
    }

    private void tag(String name) {
        session.execute("ALTER TABLE t CREATE TAG '" + name + "'");
    }

    private void rollBack(String tag) {
        session.execute("ALTER TABLE t ROLLBACK AT(VERSION_TAG => '" + tag + "')");
    }

    private void age() {
        clock.advance(Duration.ofDays(9));
        session.execute("ALTER ACCOUNT MAINTAIN");
    }

    private String sum() {
        return Lakes.rows(session, "SELECT SUM(n) FROM t").get(0);
    }
}
