package dev.firn.catalog.internal;

import static dev.firn.api.ErrorCode.CONFLICT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.api.ErrorCode;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.metastore.Change;
import dev.firn.catalog.spi.metastore.Condition;
import dev.firn.catalog.spi.metastore.Metastore;
import dev.firn.catalog.spi.schema.PartitionTerm;
import dev.firn.catalog.spi.schema.TableLayout;
import dev.firn.catalog.spi.table.FileChange;
import dev.firn.catalog.spi.table.IcebergTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Table T is partitioned by ID. A file is named by its ID and a letter, and has no bytes behind it. */
class TransactionTest extends CatalogFixture {
    @BeforeEach
    void createTables() {
        TableLayout layout = TableLayout.DEFAULT.withPartitionedBy(List.of(PartitionTerm.identity("ID")));
        commit(t -> create(t, inPublic("T"), ID, layout));
        commit(t -> create(t, inPublic("U"), ID, layout));
        commit(append("1a").andThen(append("2a")));
    }

    @Test
    void concurrentAppendsAllLandWithoutRunningAgain() {
        List<CompletableFuture<Void>> writers = IntStream.range(0, 4)
                .mapToObj(writer -> CompletableFuture.runAsync(
                        () -> IntStream.range(0, 5).forEach(i -> commit(append("3" + writer + i))),
                        work -> new Thread(work).start()))
                .toList();
        writers.forEach(CompletableFuture::join);
        assertThat(files()).hasSize(22).doesNotHaveDuplicates();
    }

    @Test
    void changesToDifferentRowsBothLand() {
        race(rewrite("1a", "1b"), rewrite("2a", "2b"));
        assertThat(files()).containsExactly("1b", "2b");
    }

    @Test
    void aBlindAppendCountsAsComingAfterAChange() {
        race(rewrite("1a", "1b"), append("1c"));
        assertThat(files()).containsExactly("1b", "1c", "2a");
    }

    @Test
    void ofTwoChangesToTheSameRowsOneLands() {
        assertFails(CONFLICT, () -> race(rewrite("1a", "1b"), rewrite("1a", "1c")))
                .withMessageContaining("Table MAIN.PUBLIC.T");
        assertThat(files()).containsExactly("1c", "2a");
    }

    @Test
    void ofTwoInsertsThatEachFoundTheKeyAbsentOneLands() {
        assertFails(CONFLICT, () -> race(rewrite(null, "3a"), rewrite(null, "3b")));
        assertThat(files()).containsExactly("1a", "2a", "3b");
    }

    @Test
    void aTransactionsOwnSnapshotsDoNotHideAConflict() {
        assertFails(CONFLICT, () -> race(append("4a").andThen(rewrite(null, "3a")), rewrite(null, "3b")));
        race(append("4a").andThen(rewrite("4a", "4b")), rewrite("2a", "2b"));
        assertThat(files()).containsExactly("1a", "2b", "3b", "4b");
    }

    @Test
    void aChangeWorkedOutInAnEarlierTransactionIsCheckedFromThere() {
        IcebergTable stale = get(t -> load(t, "T"));
        commit(rewrite(null, "3a"));
        assertFails(CONFLICT, () -> commit(t -> t.tables().change(stale, change(stale, null, "3b"))));
    }

    @Test
    void aChangeIsCheckedAgainstWhatItsOwnTransactionStagedAfterTheRead() {
        assertFails(
                CONFLICT,
                () -> commit(t -> {
                    IcebergTable read = load(t, "T");
                    t.tables().change(read, change(read, null, "3a"));
                    t.tables().change(read, change(read, null, "3b"));
                }));
    }

    @Test
    void aCallerCanDemandThatATableHasNotMoved() {
        Consumer<Transaction> strict = t -> t.tables().requireUnmoved(load(t, "T"));
        assertFails(CONFLICT, () -> race(strict.andThen(append("3a")), append("4a")));
    }

    @Test
    void anAppendDoesNotSurviveANewSchemaOrADrop() {
        Consumer<Transaction> addColumn = t -> t.tables()
                .change(
                        load(t, "T"),
                        table -> table.updateSchema()
                                .addColumn("more", Types.LongType.get())
                                .commit());
        assertFails(CONFLICT, () -> race(append("3a"), addColumn));
        assertFails(
                CONFLICT,
                () -> race(append("3a"), t -> t.objects().drop(load(t, "T").owner())));
    }

    @Test
    void twoTablesCommitTogetherOrNotAtAll() {
        Consumer<Transaction> other =
                t -> t.tables().change(load(t, "U"), FileChange.append(List.of(file(load(t, "U"), "9a"))));
        assertFails(CONFLICT, () -> race(other.andThen(rewrite("1a", "1b")), rewrite("1a", "1c")));
        assertThat(get(t -> load(t, "U")).snapshot()).isEmpty();
    }

    @Test
    void eachStatementSeesEarlierCommitsAndItsOwnWritesAndFailsAlone() {
        try (Transaction open = catalog.begin(ROLE)) {
            statement(open, append("3a"));
            commit(append("4a"));
            assertFails(
                    ErrorCode.OBJECT_EXISTS,
                    () -> statement(
                            open, append("5a").andThen(t -> create(t, inPublic("U"), ID, TableLayout.DEFAULT))));
            statement(open, t -> {
                assertThat(files(t)).containsExactly("1a", "2a", "3a", "4a");
                commit(append("6a"));
                assertThat(files(t)).doesNotContain("6a");
            });
            assertThat(files()).doesNotContain("3a");
            open.commit();
        }
        assertThat(files()).containsExactly("1a", "2a", "3a", "4a", "6a");
    }

    @Test
    void aCommitWhoseAnswerIsLostIsFoundByItsId() {
        catalog = open(new Faulty(metastore, true, true), NOON);
        commit(append("3a"));
        assertThat(files()).containsExactly("1a", "2a", "3a");
    }

    @Test
    void aCommitThatNeverArrivedIsAPlainFailure() {
        catalog = open(new Faulty(metastore, false, true), NOON);
        assertFails(ErrorCode.STORAGE_FAILURE, () -> commit(append("3a")));
        assertThat(files()).containsExactly("1a", "2a");
    }

    @Test
    void aCommitThatCannotBeAskedAboutIsUnknownAndIsNotRunAgain() {
        catalog = open(new Faulty(metastore, true, false), NOON);
        assertFails(
                ErrorCode.COMMIT_UNKNOWN,
                () -> catalog.autocommit(ROLE, t -> {
                    append("3a").accept(t);
                    return true;
                }));
        catalog = open(metastore, NOON);
        assertThat(files()).containsExactly("1a", "2a", "3a");
    }

    @Test
    void theIcebergTableThatReadersGetCannotCommit() {
        IcebergTable table = get(t -> load(t, "T"));
        assertFails(
                ErrorCode.UNSUPPORTED,
                () -> table.iceberg().updateProperties().set("a", "b").commit());
    }

    /** Fails every commit, before or after it takes effect. */
    private record Faulty(Metastore store, boolean applies, boolean answers) implements Metastore {
        @Override
        public View view() {
            return store.view();
        }

        @Override
        public Outcome commit(String id, List<Condition> conditions, List<Change> changes) {
            if (applies) {
                store.commit(id, conditions, changes);
            }
            throw new IllegalStateException("connection reset");
        }

        @Override
        public boolean landed(String id) {
            if (!answers) {
                throw new IllegalStateException("connection refused");
            }
            return store.landed(id);
        }

        @Override
        public void close() {}
    }

    private static void statement(Transaction transaction, Consumer<Transaction> work) {
        transaction.statement(() -> {
            work.accept(transaction);
            return true;
        });
    }

    private static Consumer<Transaction> append(String name) {
        return t -> t.tables().change(load(t, "T"), FileChange.append(List.of(file(load(t, "T"), name))));
    }

    /** Reads the new file's partition, and replaces a file, if one is named. */
    private static Consumer<Transaction> rewrite(String from, String to) {
        return t -> t.tables().change(load(t, "T"), change(load(t, "T"), from, to));
    }

    private static FileChange change(IcebergTable table, String from, String to) {
        return new FileChange(
                List.of(file(table, to)),
                from == null ? List.of() : List.of(file(table, from)),
                List.of(),
                List.of(),
                List.of(),
                Optional.of(Expressions.equal("id", Long.parseLong(to.substring(0, 1)))),
                Map.of());
    }

    private static DataFile file(IcebergTable table, String name) {
        return DataFiles.builder(table.metadata().spec())
                .withPath(name)
                .withFormat(FileFormat.PARQUET)
                .withPartitionPath("id=" + name.charAt(0))
                .withFileSizeInBytes(1)
                .withRecordCount(1)
                .build();
    }

    private List<String> files() {
        return get(TransactionTest::files);
    }

    private static List<String> files(Transaction transaction) {
        List<String> names = new ArrayList<>();
        load(transaction, "T")
                .iceberg()
                .newScan()
                .planFiles()
                .forEach(task -> names.add(task.file().location()));
        return names.stream().sorted().toList();
    }
}
