package dev.firn.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.catalog.spi.metastore.Change;
import dev.firn.catalog.spi.metastore.Condition;
import dev.firn.catalog.spi.metastore.Metastore;
import dev.firn.catalog.spi.staging.WriterTurn;
import dev.firn.runtime.internal.lake.Instruments;
import dev.firn.testing.Lakes;
import dev.firn.testing.SteppedClock;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A rival in another lakehouse object gets in ahead of each commit of the slow writer, unless it is made to wait. So only
 * a turn lets the slow writer through.
 */
class TurnsTest {
    private static final String SMALL_UPDATE = "UPDATE t SET n = n + 1 WHERE id = 1";
    private static final String WIDE_UPDATE = "UPDATE t SET n = n + 1000";

    private final SteppedClock clock = new SteppedClock();
    private final AtomicInteger ticketsSeen = new AtomicInteger();
    private final List<CompletableFuture<Long>> rivals = new ArrayList<>();
    private final List<String> refreshed = new CopyOnWriteArrayList<>();
    private volatile Runnable beforeCommit = () -> {};
    private volatile CompletableFuture<Void> rivalWaits = new CompletableFuture<>();
    private volatile boolean slowIsDead;
    private Lakehouse slowLake;
    private Lakehouse rivalLake;
    private Session slow;
    private Session rival;

    @BeforeEach
    void open(@TempDir Path folder) {
        slowLake = Lakes.instrumented(folder, unused -> watched(this::onSlowCommit, UnaryOperator.identity()));
        rivalLake = Lakes.instrumented(folder, unused -> watched(changes -> {}, TicketWatch::new));
        slow = slowLake.session();
        rival = rivalLake.session();
        slow.executeScript("CREATE TABLE t (id INT, n INT); INSERT INTO t VALUES (1, 0), (2, 0), (3, 0);"
                + "INSERT INTO t VALUES (4, 0); CREATE TABLE other (id INT)");
    }

    @AfterEach
    void close() {
        slowLake.close();
        rivalLake.close();
    }

    @Test
    void aWideUpdateGetsThroughOnItsThirdRunAndNoUpdateIsLost() {
        beforeCommit = () -> startRival(SMALL_UPDATE);
        assertThat(slow.execute(WIDE_UPDATE)).isEqualTo(4);
        assertThat(finishRivals()).isEqualTo(3);
        assertThat(rows("SELECT n FROM t ORDER BY id")).containsExactly("1003", "1000", "1000", "1000");
    }

    @Test
    void soDoesTheWorkOfSessionTransaction() {
        beforeCommit = () -> startRival(SMALL_UPDATE);
        slow.transaction(() -> slow.execute(WIDE_UPDATE));
        assertThat(finishRivals()).isEqualTo(3);
        assertThat(rows("SELECT SUM(n) FROM t")).containsExactly("4003");
    }

    @Test
    void soDoesAnExplicitTransactionThatItsSessionRunsAgain() {
        loseTwice();
        startRival(SMALL_UPDATE);
        slow.execute("COMMIT");
        assertThat(finishRivals()).isEqualTo(3);
        assertThat(rows("SELECT SUM(n) FROM t")).containsExactly("4003");
    }

    @Test
    void soDoesCompaction() {
        beforeCommit = () -> startRival(SMALL_UPDATE);
        assertThat(slow.query("ALTER TABLE t COMPACT ->> SELECT \"added\" FROM $1")
                        .toList())
                .hasToString("[1]");
        assertThat(finishRivals()).isEqualTo(3);
        assertThat(rows("SELECT SUM(n), COUNT(*) FROM t")).containsExactly("3|4");
    }

    @ParameterizedTest
    @ValueSource(strings = {"d REFRESH", "d REFRESH FULL", "below REFRESH"})
    void soDoesARefresh(String refresh) {
        createDynamicTables();
        beforeCommit = () -> {
            if (rivals.size() < 10 && !refreshed.contains("D")) {
                startRival("ALTER DYNAMIC TABLE d SET COMMENT = '" + rivals.size() + "'");
            }
        };
        slow.execute("ALTER DYNAMIC TABLE " + refresh);
        assertThat(finishRivals()).isEqualTo(3);
        assertThat(rows("SELECT SUM(n) FROM d")).containsExactly("4000");
    }

    @Test
    void aRefreshHandsBackEachTableAsItCommits() {
        createDynamicTables();
        beforeCommit = () -> {
            if (refreshed.contains("D")) {
                rivals.forEach(CompletableFuture::join);
                assertThat(startRival("ALTER DYNAMIC TABLE d SET COMMENT = 'free'"))
                        .isDone();
            } else {
                startRival("ALTER DYNAMIC TABLE d SET COMMENT = '" + rivals.size() + "'");
            }
        };
        slow.execute("ALTER DYNAMIC TABLE below REFRESH");
        assertThat(finishRivals()).isEqualTo(4);
        assertThat(rows("SELECT total FROM below")).containsExactly("4000");
    }

    private void createDynamicTables() {
        slow.executeScript("""
            CREATE DYNAMIC TABLE d TARGET_LAG = DOWNSTREAM AS SELECT id, n FROM t;
            CREATE DYNAMIC TABLE below TARGET_LAG = DOWNSTREAM AS SELECT SUM(n) total FROM d;
            """ + WIDE_UPDATE);
        slowLake.addRefreshListener(report -> refreshed.add(report.table().last()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"INSERT INTO t VALUES (9, 0)", WIDE_UPDATE, "CREATE TABLE c CLONE t"})
    void plainInsertsWaitForAWriterThatLosesToThem(String statement) {
        beforeCommit = () -> startRival("INSERT INTO t VALUES (5, 0)");
        slow.execute(statement);
        int inserted = finishRivals();
        assertThat(inserted).isEqualTo(4);
        assertThat(rows("SELECT COUNT(*) FROM t WHERE id = 5")).containsExactly(String.valueOf(inserted));
    }

    @Test
    void aTurnHoldsUpNoQueryNoPlainInsertAndNoOtherTable() {
        loseTwice();
        ticketsSeen.set(0);
        assertThat(rows("SELECT SUM(n) FROM t")).containsExactly("2");
        rival.execute("INSERT INTO t VALUES (5, 0)");
        rival.execute("INSERT OVERWRITE INTO other VALUES (1)");
        assertThat(ticketsSeen).as("each commit looked once").hasValue(2);
        slow.execute("COMMIT");
        assertThat(rows("SELECT SUM(n), COUNT(*) FROM t")).containsExactly("4002|5");
    }

    @Test
    void aWaitCanBeCancelledAndThenChangesNothing() {
        loseTwice();
        CompletableFuture<Long> waiting = startRival(SMALL_UPDATE);
        rival.cancel();
        assertThatThrownBy(waiting::join).hasMessageContaining("cancelled");
        slow.execute("COMMIT");
        assertThat(rows("SELECT SUM(n) FROM t")).containsExactly("4002");
    }

    @Test
    void aRollbackEndsTheTurn() {
        loseTwice();
        CompletableFuture<Long> waiting = startRival(SMALL_UPDATE);
        assertThat(waiting).isNotDone();
        slow.execute("ROLLBACK");
        assertThat(waiting.join()).isOne();
    }

    @Test
    void theTurnOfADeadProcessEndsWithItsTerm() {
        loseTwice();
        slowIsDead = true;
        CompletableFuture<Long> waiting = startRival(SMALL_UPDATE);
        assertThat(waiting).isNotDone();
        clock.advance(WriterTurn.TERM);
        assertThat(waiting.join()).isOne();
    }

    @Test
    void aWriterThatWaitsForTheOneThatItHoldsUpGivesUpItsTurn() {
        loseTwice();
        assertThat(rival.execute(SMALL_UPDATE)).isOne();
        assertThatThrownBy(() -> slow.execute("COMMIT")).hasMessageContaining("concurrent commit");
    }

    /** Leaves the slow session in its third transaction, which has the turn. */
    private void loseTwice() {
        for (int run = 0; run < 2; run++) {
            slow.executeScript("BEGIN; " + WIDE_UPDATE);
            startRival(SMALL_UPDATE).join();
            assertThatThrownBy(() -> slow.execute("COMMIT"))
                    .isInstanceOfSatisfying(
                            FirnException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.CONFLICT));
        }
        slow.executeScript("BEGIN; " + WIDE_UPDATE);
    }

    /** Returns once the rival has committed, or has looked at a ticket twice and so is waiting. */
    private CompletableFuture<Long> startRival(String statement) {
        ticketsSeen.set(0);
        rivalWaits = new CompletableFuture<>();
        CompletableFuture<Long> run =
                CompletableFuture.supplyAsync(() -> rival.execute(statement), work -> new Thread(work).start());
        rivals.add(run);
        CompletableFuture.anyOf(run, rivalWaits).exceptionally(failure -> null).join();
        return run;
    }

    private int finishRivals() {
        beforeCommit = () -> {};
        rivals.forEach(CompletableFuture::join);
        return rivals.size();
    }

    private List<String> rows(String query) {
        return Lakes.rows(rival, query);
    }

    private void onSlowCommit(List<Change> changes) {
        if (slowIsDead) {
            throw new IllegalStateException("dead");
        } else if (changes.stream()
                .anyMatch(
                        change -> change instanceof Change.Put put && put.key().startsWith("table/"))) {
            beforeCommit.run();
        }
    }

    private Instruments watched(Consumer<List<Change>> onCommit, UnaryOperator<Metastore.View> views) {
        return Instruments.of(clock).withMetastore(store -> new Metastore() {
            @Override
            public View view() {
                return views.apply(store.view());
            }

            @Override
            public Outcome commit(String id, List<Condition> conditions, List<Change> changes) {
                onCommit.accept(changes);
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
        });
    }

    private final class TicketWatch implements Metastore.View {
        private final Metastore.View view;

        TicketWatch(Metastore.View view) {
            this.view = view;
        }

        @Override
        public List<Metastore.Entry> scan(String prefix) {
            List<Metastore.Entry> entries = view.scan(prefix);
            if (prefix.equals("turn/") && !entries.isEmpty() && ticketsSeen.incrementAndGet() == 2) {
                rivalWaits.complete(null);
            }
            return entries;
        }

        @Override
        public long version() {
            return view.version();
        }

        @Override
        public Optional<Metastore.Entry> get(String key) {
            return view.get(key);
        }

        @Override
        public List<Metastore.Entry> history(String topicPrefix, Instant now) {
            return view.history(topicPrefix, now);
        }

        @Override
        public void close() {
            view.close();
        }
    }
}
