package dev.firn.arrow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.api.Row;
import dev.firn.api.Rows;
import dev.firn.dml.Upsert;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.DateMilliVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.IntervalYearVector;
import org.apache.arrow.vector.TimeMilliVector;
import org.apache.arrow.vector.TimeStampNanoVector;
import org.apache.arrow.vector.UInt1Vector;
import org.apache.arrow.vector.UInt8Vector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryEncoder;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArrowRowsTest {
    private final BufferAllocator allocator = new RootAllocator();
    private Lakehouse lake;
    private Session session;

    @BeforeEach
    void open(@TempDir Path folder) {
        lake = Lakehouse.open(folder.toString());
        session = lake.session();
    }

    /** The allocator fails to close if a buffer has leaked. */
    @AfterEach
    void close() {
        lake.close();
        allocator.close();
    }

    private List<String> rows(String query) {
        return session.query(query).map(Row::toString).toList();
    }

    private ArrowReader overTheWire(String query, int batchRows) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ArrowReader batches = ArrowRows.toArrow(session.query(query), allocator, batchRows);
                ArrowStreamWriter writer = new ArrowStreamWriter(batches.getVectorSchemaRoot(), null, bytes)) {
            while (batches.loadNextBatch()) {
                writer.writeBatch();
            }
        }
        return new ArrowStreamReader(new ByteArrayInputStream(bytes.toByteArray()), allocator);
    }

    @Test
    void everyTypeHasTheValuesThatRowsGiveAfterATripThroughArrowsStreamFormat() throws IOException {
        session.executeScript("""
                CREATE TABLE t (id INT, ok BOOLEAN, n NUMBER(38,4), f FLOAT, s STRING, b BINARY, u UUID, d DATE, tm TIME,
                  wall TIMESTAMP_NTZ, at_ TIMESTAMP_LTZ, v VARIANT, o OBJECT, l ARRAY(ARRAY(NUMBER(5,2))),
                  m MAP(INT, STRING), r OBJECT(day DATE, tags ARRAY(STRING), f FLOAT));
                INSERT INTO t SELECT i, i % 2 = 0, i * -1e20::NUMBER(30) + 0.5, IFF(i = 1, 'NaN'::FLOAT, i / 7), 'é😀' || i,
                  'FF00'::BINARY, 'ffffffff-0000-4000-8000-000000000001'::UUID, '1900-01-01'::DATE + i, '23:59:59.000001',
                  '1969-12-31 23:59:59.999999', '2026-03-01 12:00:00.5 +0200', PARSE_JSON('"x"'), {'a': [0.1234567890123456789]},
                  [[1.5, i % 100], [], NULL], PARSE_JSON('{"1": "a", "20": null}'),
                  PARSE_JSON('{"day": "2026-01-02", "tags": ["a", null], "f": 0.5}')
                FROM (SELECT SEQ4() AS i FROM TABLE(GENERATOR(ROWCOUNT => 6000))) WHERE i % 3 <> 0;
                INSERT INTO t (id) SELECT 3 * SEQ4() FROM TABLE(GENERATOR(ROWCOUNT => 2000));
                CREATE TABLE u LIKE t""");
        String query = "SELECT * FROM t ORDER BY id";

        assertThat(ArrowRows.fromArrow(overTheWire(query, 5000))
                        .map(Row::toString)
                        .toList())
                .isEqualTo(rows(query));
        try (ArrowReader batches = overTheWire(query, 1000)) {
            assertThat(session.table("u").as(Row.class).append(ArrowRows.fromArrow(batches)))
                    .isEqualTo(6000);
        }
        assertThat(rows("SELECT * FROM u ORDER BY id")).isEqualTo(rows(query));
    }

    @Test
    void batchesHoldArrowsOwnTypesAndStreamUntilTheyAreClosed() throws IOException {
        Rows rows = session.query("""
                SELECT SEQ8() AS n, DATE '1970-01-03' AS d, '1970-01-01 01:00:01 +0100'::TIMESTAMP_TZ AS t, NULL AS none
                FROM TABLE(GENERATOR(ROWCOUNT => 1000000000))""");
        try (ArrowReader batches = ArrowRows.toArrow(rows, allocator, 2)) {
            batches.loadNextBatch();
            batches.loadNextBatch();

            assertThat(batches.getVectorSchemaRoot().contentToTSVString())
                    .isEqualTo("N\tD\tT\tNONE\n2\t2\t1000000\tnull\n3\t2\t1000000\tnull\n");
        }
        assertThatThrownBy(rows::toList).hasMessageContaining("closed");
    }

    @Test
    void anEmptyResultKeepsItsColumns() throws IOException {
        try (Rows rows = ArrowRows.fromArrow(overTheWire("SELECT 'a' AS s WHERE FALSE", 10))) {
            assertThat(rows.fields()).extracting("name").containsExactly("S");
            assertThat(rows).isEmpty();
        }
    }

    @Test
    void aBatchOfOtherWritersTypesIsUpsertedAndEvolvesItsTable() {
        session.execute("CREATE TABLE t (id INT) ENABLE_SCHEMA_EVOLUTION = TRUE");
        IntVector id = new IntVector("id", allocator);
        UInt1Vector tiny = new UInt1Vector("tiny", allocator);
        UInt8Vector huge = new UInt8Vector("huge", allocator);
        Float4Vector single = new Float4Vector("single", allocator);
        DateMilliVector day = new DateMilliVector("day", allocator);
        TimeMilliVector time = new TimeMilliVector("time", allocator);
        TimeStampNanoVector seen = new TimeStampNanoVector("seenAt", allocator);
        id.setSafe(0, 7);
        tiny.setSafe(0, -1);
        huge.setSafe(0, -1);
        single.setSafe(0, 0.5f);
        day.setSafe(0, -86_400_000);
        time.setSafe(0, 1500);
        seen.setSafe(0, -1);

        try (VectorSchemaRoot batch = VectorSchemaRoot.of(id, tiny, huge, single, day, time, seen)) {
            batch.setRowCount(1);
            Iterable<Row> rows = ArrowRows.fromArrow(batch);
            session.table("t").as(Row.class).append(rows);
            session.table("t").as(Row.class).upsert(rows, Upsert.byKey("id"));
        }

        assertThat(rows("SELECT id, tiny, huge, single, day, time, seen_at FROM t"))
                .containsExactly("7|255|18446744073709551615|0.5|1969-12-31|00:00:01.500|1969-12-31 23:59:59.999999");
    }

    @Test
    void aDictionaryIsDecoded() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (VarCharVector words = new VarCharVector("word", allocator)) {
            words.setSafe(0, "a".getBytes(StandardCharsets.UTF_8));
            words.setSafe(1, "b".getBytes(StandardCharsets.UTF_8));
            words.setValueCount(2);
            Dictionary dictionary = new Dictionary(words, new DictionaryEncoding(1, false, null));
            try (VectorSchemaRoot batch =
                            VectorSchemaRoot.of((FieldVector) DictionaryEncoder.encode(words, dictionary));
                    ArrowStreamWriter writer = new ArrowStreamWriter(
                            batch, new DictionaryProvider.MapDictionaryProvider(dictionary), bytes)) {
                writer.writeBatch();
                assertThatThrownBy(() -> ArrowRows.fromArrow(batch)).hasMessageContaining("word has no dictionary");
            }
        }

        assertThat(ArrowRows.fromArrow(new ArrowStreamReader(new ByteArrayInputStream(bytes.toByteArray()), allocator))
                        .as(String.class)
                        .toList())
                .containsExactly("a", "b");
    }

    @Test
    void batchesThatHaveBeenWrittenAreNotTakenForNoRows() throws IOException {
        session.execute("CREATE TABLE t (id INT)");
        Rows batches = ArrowRows.fromArrow(overTheWire("SELECT 1 AS id", 10));
        session.table("t").as(Row.class).overwrite(batches);

        assertThatThrownBy(() -> session.table("t").as(Row.class).overwrite(batches))
                .hasMessageContaining("a second time");
        assertThat(rows("SELECT id FROM t")).containsExactly("1");
    }

    @Test
    void aTypeThatSqlLacksIsRefusedByName() {
        try (VectorSchemaRoot batch = VectorSchemaRoot.of(new IntervalYearVector("age", allocator))) {
            assertThatThrownBy(() -> ArrowRows.fromArrow(batch))
                    .hasMessageContainingAll("Interval", "age", "not supported");
        }
    }
}
