package dev.firn.lakehouse;

import static dev.firn.testing.Lakes.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.ErrorCode;
import dev.firn.api.Row;
import dev.firn.api.Rows;
import dev.firn.catalog.spi.metastore.Change;
import dev.firn.catalog.spi.metastore.Condition;
import dev.firn.catalog.spi.metastore.Metastore;
import dev.firn.catalog.spi.metastore.Metastore.Outcome;
import dev.firn.catalog.spi.metastore.Metastore.View;
import dev.firn.testing.Lakes;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LakehouseTest {
    @TempDir
    Path dir;

    /** Runs before the next commit, once. */
    private final AtomicReference<Runnable> beforeCommit = new AtomicReference<>(() -> {});

    private Lakehouse open() {
        return Lakes.instrumented(dir, instruments -> instruments.withMetastore(this::intercepted));
    }

    private Metastore intercepted(Metastore store) {
        return new Metastore() {
            @Override
            public View view() {
                return store.view();
            }

            @Override
            public Outcome commit(String id, List<Condition> conditions, List<Change> changes) {
                beforeCommit.getAndSet(() -> {}).run();
                return store.commit(id, conditions, changes);
            }

            @Override
            public boolean landed(String id) {
                return store.landed(id);
            }

            @Override
            public void close() {
                store.close();
            }
        };
    }

    @Test
    void parametersKeepTheirValuesAndTypes() {
        UUID id = new UUID(1, 2);
        try (Lakehouse lake = open();
                Session session = lake.session()) {
            Object[] values = {7L, new BigDecimal("-0.050"), 1.5, "it's ?", true, LocalDate.of(2026, 3, 1), id, null};
            Row row = session.query("SELECT ?, ?, ?, ?, ?, ?, ?, ?", values)
                    .toList()
                    .get(0);

            assertThat(row.values()).containsExactly(values);
            assertThat(rows(session, "SELECT ? + ?", 1, new BigDecimal("1E+3"))).containsExactly("1001");
            assertThatThrownBy(() -> session.query("SELECT ?, ?", 1)).hasMessageContaining("line 1, column 11");
            assertThatThrownBy(() -> session.query("SELECT ?", List.of()))
                    .hasFieldOrPropertyWithValue("code", ErrorCode.INVALID_ARGUMENT);
        }
    }

    @Test
    void theInjectedClockDatesStatementsAndObjects() {
        Clock clock = Clock.fixed(Instant.parse("2031-04-05T06:07:08Z"), ZoneOffset.UTC);
        try (Lakehouse lake = Lakehouse.builder().clock(clock).open(dir.toString());
                Session session = lake.session()) {
            assertThat(rows(session, "SELECT CURRENT_TIMESTAMP")).containsExactly("2031-04-05 06:07:08.000 Z");
            assertThat(rows(session, "SHOW DATABASES").get(0)).startsWith("2031-04-05 06:07:08.000 Z|MAIN");
        }
    }

    @Test
    void aStatementThatLosesARaceRunsAgainOnTheWinnersRows() {
        try (Lakehouse lake = open();
                Session first = lake.session();
                Session second = lake.session()) {
            first.execute("CREATE TABLE counter AS SELECT 1 AS n");
            beforeCommit.set(() -> second.execute("UPDATE counter SET n = n + 1"));

            assertThat(first.execute("UPDATE counter SET n = n * 10")).isEqualTo(1);
            assertThat(rows(first, "SELECT n FROM counter")).containsExactly("20");
        }
    }

    @Test
    void threadsLoseNoUpdate() throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(3);
        try (Lakehouse lake = open()) {
            lake.session().execute("CREATE TABLE counter AS SELECT 0 AS n");
            Callable<Long> increment = () -> lake.session().execute("UPDATE counter SET n = n + 1");
            for (Future<Long> updated : threads.invokeAll(Collections.nCopies(9, increment))) {
                assertThat(updated.get()).isEqualTo(1);
            }
            assertThat(rows(lake.session(), "SELECT n FROM counter")).containsExactly("9");
        } finally {
            threads.shutdown();
        }
    }

    @Test
    void aCancelThatComesDuringTheCommitDoesNotReportFailure() {
        try (Lakehouse lake = open();
                Session session = lake.session()) {
            session.execute("CREATE TABLE t (n INT)");
            beforeCommit.set(session::cancel);

            assertThat(rows(session, "INSERT INTO t VALUES (1)")).containsExactly("1");
            assertThat(rows(session, "SELECT n FROM t")).containsExactly("1");
        }
    }

    @Test
    void aFailedCommitLeavesTheSessionAsItWas() {
        try (Lakehouse lake = open();
                Session session = lake.session()) {
            beforeCommit.set(() -> {
                throw new AssertionError("private detail");
            });

            assertThatThrownBy(() -> session.execute("CREATE SCHEMA elsewhere"))
                    .hasFieldOrPropertyWithValue("code", ErrorCode.INTERNAL)
                    .hasMessageNotContaining("private detail")
                    .hasRootCauseMessage("private detail");
            assertThat(rows(session, "SELECT CURRENT_SCHEMA()")).containsExactly("PUBLIC");
        }
    }

    @Test
    void cancelStopsAScriptBetweenItsStatements() {
        try (Lakehouse lake = open();
                Session session = lake.session()) {
            assertThatThrownBy(() -> session.executeScript(
                            "CREATE SCHEMA a; CREATE SCHEMA b", results -> {}, message -> session.cancel()))
                    .hasFieldOrPropertyWithValue("code", ErrorCode.CANCELLED);
            assertThat(rows(session, "SHOW SCHEMAS LIKE '_'")).hasSize(1);
        }
    }

    @Test
    void closingEndsOpenResultsAndLeavesNoThreadOrTemporaryFile() throws IOException, InterruptedException {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        Path scratch = dir.resolve("spill");
        Lakehouse lake = Lakehouse.builder()
                .set("scratch_dir", scratch.toString())
                .open(dir.resolve("lake").toString());
        Session session = lake.session();
        session.execute(Lakes.THOUSAND);
        assertThat(scratch).as("the engine starts with the first query").doesNotExist();
        session.execute("CREATE TABLE t AS SELECT n FROM k");
        session.execute("DELETE FROM t WHERE n = 5");
        Rows unfinished = session.query("SELECT * FROM t a, t b");
        Iterator<Row> rows = unfinished.iterator();
        rows.next();

        lake.close();
        lake.close();

        assertThatThrownBy(rows::next).hasFieldOrPropertyWithValue("code", ErrorCode.CANCELLED);
        assertThatThrownBy(() -> session.execute("SELECT 1")).hasMessageContaining("closed");
        assertThatThrownBy(lake::session).hasMessageContaining("closed");
        assertThat(Lakes.filesUnder(scratch)).isEmpty();
        Set<Thread> started = new HashSet<>(Thread.getAllStackTraces().keySet());
        started.removeAll(before);
        List<String> alive = new ArrayList<>();
        for (Thread thread : started) {
            thread.join(1000);
            if (thread.isAlive()) {
                alive.add(thread.getName());
            }
        }
        assertThat(alive).isEmpty();
    }

    @Test
    void aLocationThatCannotHoldALakehouseIsRefused() throws IOException {
        for (String location : List.of("gcs://bucket/lake", "hdfs://me:hunter2@127.0.0.1/lake")) {
            assertThatThrownBy(() -> Lakehouse.open(location))
                    .hasFieldOrPropertyWithValue("code", ErrorCode.UNSUPPORTED)
                    .hasMessageNotContaining("hunter2");
        }
        String file = Files.createFile(dir.resolve("file")).toString();
        for (String location : List.of("", "ftp://127.0.0.1/lake", file)) {
            assertThatThrownBy(() -> Lakehouse.open(location))
                    .hasFieldOrPropertyWithValue("code", ErrorCode.INVALID_OPTION);
        }
    }
}
