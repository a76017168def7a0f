package dev.firn.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Writers race through two lakehouse objects, which share nothing but the folder. */
class ConcurrentWritersTest {
    private static final int WRITERS = 4;
    private static final int ROUNDS = 2;

    private List<Lakehouse> lakes;
    private Session session;

    @BeforeEach
    void open(@TempDir Path folder) {
        lakes = List.of(Lakehouse.open(folder.toString()), Lakehouse.open(folder.toString()));
        session = lakes.get(0).session();
    }

    @AfterEach
    void close() {
        lakes.forEach(Lakehouse::close);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void noUpdateAndNoInsertIsLost(int version) {
        session.execute("CREATE TABLE t (id INT, n INT) ICEBERG_VERSION = " + version);
        session.execute("INSERT INTO t VALUES (0, 0), (1, 0), (2, 0)");
        race((own, writer) -> {
            assertThat(own.execute("UPDATE t SET n = n + 1 WHERE id = ?", writer % 2))
                    .isOne();
            own.execute("INSERT INTO t VALUES (9, 1)");
        });
        assertThat(rows("SELECT id, SUM(n), COUNT(*) FROM t GROUP BY id ORDER BY id"))
                .containsExactly("0|4|1", "1|4|1", "2|0|1", "9|8|8");
    }

    @Test
    void mergesOfOneNewKeyInsertItOnce() {
        session.execute("CREATE TABLE t (id INT, n INT)");
        race((own, writer) -> own.execute("MERGE INTO t USING (SELECT 1 AS id) s ON t.id = s.id"
                + " WHEN MATCHED THEN UPDATE SET n = n + 1 WHEN NOT MATCHED THEN INSERT VALUES (1, 1)"));
        assertThat(rows("SELECT * FROM t")).containsExactly("1|8");
    }

    @Test
    void anUpdateThatReadsOtherPartitionsSeesTheirLatestRows() {
        session.execute("CREATE TABLE t (id INT, n INT) PARTITION BY (id)");
        session.execute("INSERT INTO t VALUES (0, 0), (1, 0), (2, 0), (3, 0)");
        race((own, writer) -> own.execute("UPDATE t SET n = (SELECT MAX(n) + 1 FROM t) WHERE id = ?", writer));
        assertThat(rows("SELECT MAX(n) FROM t")).containsExactly("8");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ICEBERG_VERSION = 3", "ICEBERG_MERGE_ON_READ_BEHAVIOR = 'DISABLED'"})
    void transactionsAndSingleStatementsLoseNoneOfEachOthersUpdates(String options) {
        for (String table : List.of("a", "b")) {
            session.execute(
                    "CREATE TABLE " + table + " " + options + " AS SELECT column1 AS id, 0 AS n FROM VALUES (0), (1)");
        }

        race((own, writer) -> {
            Runnable transfer = () -> {
                own.execute("UPDATE a SET n = n - 1 WHERE id = 0");
                own.execute(
                        "MERGE INTO b USING (SELECT 0 AS id) s ON b.id = s.id WHEN MATCHED THEN UPDATE SET n = n + 1");
            };
            switch (writer) {
                case 0 -> own.transaction(transfer);
                case 1 -> own.execute("UPDATE a SET n = n + 100");
                case 2 -> untilCommitted(own, transfer);
                default -> own.execute("UPDATE b SET n = n + 100 WHERE id = 0");
            }
        });

        assertThat(rows("SELECT a.n, b.n FROM a JOIN b USING (id) ORDER BY id")).containsExactly("196|204", "200|0");
    }

    private static void untilCommitted(Session own, Runnable work) {
        while (true) {
            try {
                own.execute("BEGIN");
                work.run();
                own.execute("COMMIT");
                return;
            } catch (FirnException e) {
                assertThat(e.code()).isEqualTo(ErrorCode.CONFLICT);
                own.execute("ROLLBACK");
            }
        }
    }

    @Test
    void transactionsThatMergeOtherKeysBothCommitAndThoseThatMergeTheSameDoNot() {
        session.execute("CREATE TABLE t (id INT, n INT)");
        String merge =
                "MERGE INTO t USING (SELECT ? AS id) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET n = n + 1 WHEN NOT MATCHED THEN INSERT VALUES (id, 1)";
        Session rival = lakes.get(1).session();

        session.execute("BEGIN");
        session.execute(merge, 1);
        rival.execute(merge, 2);
        session.execute("COMMIT");

        session.execute("BEGIN");
        session.execute(merge, 3);
        rival.execute(merge, 3);
        assertThatThrownBy(() -> session.execute("COMMIT")).hasMessageContaining("concurrent commit");

        assertThat(rows("SELECT * FROM t ORDER BY id")).containsExactly("1|1", "2|1", "3|1");
    }

    private void race(ObjIntConsumer<Session> round) {
        List<CompletableFuture<Void>> writers = IntStream.range(0, WRITERS)
                .mapToObj(writer -> CompletableFuture.runAsync(
                        () -> {
                            try (Session own = lakes.get(writer / 2).session()) {
                                IntStream.range(0, ROUNDS).forEach(unused -> round.accept(own, writer));
                            }
                        },
                        work -> new Thread(work).start()))
                .toList();
        CompletableFuture.allOf(writers.toArray(CompletableFuture[]::new)).join();
    }

    private List<String> rows(String query) {
        return session.query(query).toList().stream().map(Object::toString).toList();
    }
}
