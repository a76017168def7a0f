package dev.firn.table;

import static dev.firn.testing.Lakes.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.FirnException;
import dev.firn.api.Position;
import dev.firn.api.Row;
import dev.firn.dml.ManagedTable;
import dev.firn.dml.Upsert;
import dev.firn.dml.spi.table.TargetTable;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.statement.spi.StatementHandler.Effect;
import dev.firn.statement.spi.StatementRunner;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Overwrite, delete, scan, upsert and batches. */
class TypedWritesTest {
    private static final Schema CHANGE = new Schema(
            Types.NestedField.optional(1, "id", Types.LongType.get()),
            Types.NestedField.optional(2, "lsn", Types.LongType.get()),
            Types.NestedField.optional(3, "word", Types.StringType.get()),
            Types.NestedField.optional(4, "gone", Types.BooleanType.get()));
    private static final Upsert LATEST = Upsert.byKey("id").orderedBy("lsn").deletedWhen("gone");

    private static Lakehouse lake;
    private static Lakehouse other;
    private Session session;
    private ManagedTable table;

    @BeforeAll
    static void open(@TempDir Path folder) {
        lake = Lakehouse.open(folder.toString());
        other = Lakehouse.open(folder.toString());
    }

    @AfterAll
    static void close() {
        other.close();
        lake.close();
    }

    @BeforeEach
    void create() {
        session = lake.session();
        session.execute("CREATE OR REPLACE TABLE t (id INT, lsn INT, word STRING NOT NULL, note STRING DEFAULT 'new')");
        table = session.table("t");
    }

    private static Record change(Long id, Long lsn, String word, Boolean gone) {
        Record record = GenericRecord.create(CHANGE);
        record.set(0, id);
        record.set(1, lsn);
        record.set(2, word);
        record.set(3, gone);
        return record;
    }

    private static List<Record> words(long... ids) {
        return LongStream.of(ids)
                .<Record>mapToObj(
                        id -> GenericRecord.create(CHANGE.select("id", "word")).copy("id", id, "word", "w"))
                .toList();
    }

    private List<String> ids() {
        return rows(session, "SELECT id FROM t ORDER BY id");
    }

    @Test
    void overwriteReplacesAllRowsOrThoseOfAFilter() {
        table.append(words(1, 2));
        assertThat(table.overwrite(words(3, 4, 5))).isEqualTo(3);
        assertThat(table.overwrite(words(6), Expressions.greaterThan("id", 3))).isOne();
        assertThat(ids()).containsExactly("3", "6");
        assertThat(table.iceberg().snapshots()).hasSize(3);

        assertThat(table.overwrite(List.of())).isZero();
        assertThat(ids()).isEmpty();
    }

    @Test
    void theLatestChangeOfEachKeyWins() {
        session.execute(
                "INSERT INTO t VALUES (1, 5, 'a', 'old'), (2, 5, 'b', 'old'), (3, 5, 'c', 'old'), (4, 5, 'd', 'old'), (NULL, NULL, 'e', 'old')");

        long changed = table.upsert(
                List.of(
                        change(1L, 7L, "latest", false),
                        change(1L, 6L, null, true),
                        change(2L, 6L, "updated", null),
                        change(2L, 6L, null, true),
                        change(3L, 4L, "stale", false),
                        change(4L, 4L, null, true),
                        change(5L, 1L, "inserted", false),
                        change(6L, 1L, "brief", false),
                        change(6L, 2L, null, true),
                        change(null, 1L, "keyless", false)),
                LATEST);

        assertThat(changed).isEqualTo(4);
        assertThat(rows(session, "SELECT * FROM t ORDER BY id"))
                .containsExactly("1|7|latest|old", "3|5|c|old", "4|5|d|old", "5|1|inserted|new", "NULL|1|keyless|old");
    }

    @Test
    void withoutAnOrderingTheLastRecordOfAKeyWins() {
        List<Record> records =
                List.of(change(1L, 1L, "first", null), change(1L, 2L, "other", null), change(1L, 1L, "last", null));

        assertThat(table.upsert(records, Upsert.byKey("ID", "lsn").deletedWhen("gone")))
                .isEqualTo(2);
        assertThat(table.upsert(List.of(), LATEST)).isZero();
        assertThat(rows(session, "SELECT lsn, word FROM t ORDER BY lsn")).containsExactly("1|last", "2|other");
    }

    @Test
    void badChangesAreRefusedAndChangeNothing() {
        List<Record> good = List.of(change(1L, 1L, "a", false));

        assertThatThrownBy(() -> table.upsert(good, Upsert.byKey("idd"))).hasMessageContaining("Did you mean");
        assertThatThrownBy(() -> table.upsert(good, Upsert.byKey("note"))).hasMessageContaining("no field note");
        assertThatThrownBy(() -> table.upsert(good, Upsert.byKey("id"))).hasMessageContaining("gone is not a column");
        assertThatThrownBy(() -> table.upsert(words(1), Upsert.byKey("id").deletedWhen("word")))
                .hasMessageContaining("BOOLEAN");
        assertThatThrownBy(() -> table.upsert(List.of(good.get(0), change(2L, null, "b", false)), LATEST))
                .hasMessageContaining("Record 2 has NULL in lsn");
        assertThat(ids()).isEmpty();
    }

    @Test
    void aSourceOfRecordsThatFailsIsReportedAsTheCause() {
        RuntimeException broken = new IllegalStateException("The queue is closed");
        Stream<Record> records = words(1, 2).stream().peek(record -> {
            if (record.get(0).equals(2L)) {
                throw broken;
            }
        });

        assertThatThrownBy(() -> table.append((Iterable<Record>) records::iterator))
                .hasMessageContaining("Reading the records failed")
                .hasCause(broken);
        assertThatThrownBy(() -> table.append(Arrays.asList(words(1).get(0), null)))
                .hasMessageContaining("Record 2 is null");
        assertThat(ids()).isEmpty();
    }

    @Test
    void filtersOfEveryKindTreatNullAsSqlDoes() {
        session.execute(
                "CREATE OR REPLACE ICEBERG TABLE f (id INT, price NUMBER(5,2), ratio FLOAT, day DATE, seen TIMESTAMP_LTZ, word STRING, raw BINARY, doc VARIANT)");
        session.execute("""
        INSERT INTO f SELECT $1, $2, $3, $4, $5, $6, $7::BINARY, PARSE_JSON($8) FROM VALUES
          (1, 1.01, '1.1', '1969-12-31', '2026-03-01 23:00:00', 'a%b', 'FF', '{"a":1}'),
          (2, 2, 'NaN', '2026-03-02', '2026-03-02 01:00:00', 'ab', '00', '2'),
          (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL)""");
        ManagedTable f = session.table("f");
        Map<Expression, String> expected = new LinkedHashMap<>();
        expected.put(Expressions.not(Expressions.or(Expressions.equal("ID", 1), Expressions.alwaysFalse())), "2");
        expected.put(Expressions.notIn("id", 2, 3), "1");
        expected.put(Expressions.lessThan("id", Long.MAX_VALUE), "1 2");
        expected.put(Expressions.equal("price", new BigDecimal("1.005")), "");
        expected.put(Expressions.in("price", new BigDecimal("2"), new BigDecimal("1.014")), "2");
        expected.put(Expressions.equal("ratio", 1.1f), "1");
        expected.put(Expressions.isNaN("ratio"), "2");
        expected.put(Expressions.notNaN("ratio"), "1");
        expected.put(Expressions.lessThanOrEqual("day", "1969-12-31"), "1");
        expected.put(Expressions.greaterThan("seen", "2026-03-02T01:00:00+01:00"), "2");
        expected.put(
                Expressions.equal(
                        Expressions.day("seen"), (int) LocalDate.of(2026, 3, 1).toEpochDay()),
                "1");
        expected.put(Expressions.equal(Expressions.truncate("word", 2), "ab"), "2");
        expected.put(Expressions.notStartsWith("word", "a%"), "2");
        expected.put(Expressions.equal("raw", ByteBuffer.wrap(new byte[] {-1})), "1");
        expected.put(Expressions.isNull("doc"), "NULL");

        expected.forEach((filter, ids) -> assertThat(f.scan(filter, "id").toList().stream()
                        .map(Row::toString)
                        .sorted()
                        .collect(Collectors.joining(" ")))
                .as("%s", filter)
                .isEqualTo(ids));
        assertThatThrownBy(() -> f.delete(Expressions.equal("id", "one")))
                .hasMessageContaining("does not suit column ID");
        assertThatThrownBy(() -> f.delete(Expressions.equal("doc", "2")))
                .hasMessageContaining("does not suit column DOC");
        assertThatThrownBy(() -> f.delete(Expressions.isNull("prize"))).hasMessageContaining("Did you mean");
        session.execute("ALTER SESSION SET TIMEZONE = 'Europe/Oslo'");
        assertThat(f.scan().toList())
                .map(Row::toString)
                .containsExactlyInAnyOrderElementsOf(rows(session, "SELECT * FROM f"));
        assertThat(f.delete(Expressions.notEqual("id", 1))).isOne();
    }

    @Test
    void aBatchOfAnyKindIsAppliedOnce() {
        List<ToLongFunction<ManagedTable>> job = List.of(
                each -> each.batch("a/1").overwrite(words(1, 2)),
                each -> each.batch("a").append(words(3)),
                each -> each.batch("b").delete(Expressions.equal("id", 1)),
                each -> each.batch("c").upsert(words(4), Upsert.byKey("id")),
                each -> each.batch("nothing to do").delete(Expressions.equal("id", 5)));
        assertThat(job).map(write -> write.applyAsLong(table)).containsExactly(2L, 1L, 1L, 1L, 0L);
        table.append(words(1, 5));
        expireSnapshots();

        ManagedTable retried = other.session().table("t");
        assertThat(job).map(write -> write.applyAsLong(retried)).containsOnly(0L);
        assertThat(retried.hasBatch("a")).isTrue();
        assertThatThrownBy(() -> retried.batch("a").overwrite(words())).hasMessageContaining("was written by append");
        assertThatThrownBy(() -> retried.batch(" ").append(words(9))).hasMessageContaining("batch id");
        assertThat(ids()).containsExactly("1", "2", "3", "4", "5");
    }

    private void expireSnapshots() {
        ((StatementRunner) session)
                .run(
                        Effect.WRITE,
                        context -> context.transaction()
                                .tables()
                                .change(
                                        TargetTable.named(new ObjectName(table.name(), Position.NONE), context)
                                                .table(),
                                        iceberg -> {
                                            iceberg.updateProperties()
                                                    .set("gc.enabled", "true")
                                                    .commit();
                                            iceberg.expireSnapshots()
                                                    .expireOlderThan(Long.MAX_VALUE)
                                                    .cleanupLevel(org.apache.iceberg.ExpireSnapshots.CleanupLevel.NONE)
                                                    .commit();
                                        }));
        assertThat(table.iceberg().snapshots()).hasSize(1);
    }

    @Test
    void aBatchThatOvertakesItsTwinIsTheOneThatCounts() {
        Iterable<Record> slow = () -> {
            other.session().table("t").batch("day").append(words(1));
            return words(2).iterator();
        };

        assertThat(table.batch("day").append(slow)).isZero();
        assertThat(ids()).containsExactly("1");
    }

    @Test
    void aBatchThatFailsOrIsRolledBackCanBeTriedAgain() {
        assertThatThrownBy(() -> table.batch("day").append(List.of(change(1L, 1L, "a", false))))
                .isInstanceOf(FirnException.class);
        session.execute("BEGIN");
        assertThat(table.batch("day").append(words(1))).isOne();
        assertThat(table.batch("day").append(words(1))).isZero();
        assertThat(table.scan().toList()).hasSize(1);
        session.execute("ROLLBACK");

        assertThat(table.hasBatch("day")).isFalse();
        assertThat(table.batch("day").append(words(2))).isOne();
        assertThat(ids()).containsExactly("2");
    }

    @Test
    void anOverwriteThatCannotReadItsRecordsAgainEmptiesNothing() {
        table.append(words(1, 2));
        Stream<Record> once = words(3).stream().peek(record -> other.session().execute("DELETE FROM t WHERE id = 1"));

        assertThatThrownBy(() -> table.overwrite((Iterable<Record>) once::iterator))
                .hasMessageContaining("write them again");
        assertThat(ids()).containsExactly("2");
    }
}
