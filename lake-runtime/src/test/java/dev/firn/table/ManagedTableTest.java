package dev.firn.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.Lakehouse;
import dev.firn.Session;
import dev.firn.dml.ManagedTable;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.variants.ShreddedObject;
import org.apache.iceberg.variants.Variant;
import org.apache.iceberg.variants.VariantMetadata;
import org.apache.iceberg.variants.Variants;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManagedTableTest {
    private Lakehouse lake;
    private Session session;

    @BeforeEach
    void open(@TempDir Path folder) {
        lake = Lakehouse.open(folder.toString());
        session = lake.session();
    }

    @AfterEach
    void close() {
        lake.close();
    }

    @Test
    void icebergsOwnPruningKeepsAFileWithUuidsOnBothSidesOfTheSignBit() {
        List<UUID> keys = List.of(new UUID(-1, 1), new UUID(0, 2));
        session.execute("CREATE TABLE t (k UUID)");
        session.execute("INSERT INTO t VALUES (?), (?)", keys.toArray());

        assertThat(keys)
                .allSatisfy(key -> assertThat(session.table("t")
                                .iceberg()
                                .newScan()
                                .filter(Expressions.equal("k", key))
                                .planFiles())
                        .hasSize(1));
    }

    @Test
    void genericRecordsAreAppendedInOneCommit() {
        session.execute("CREATE ICEBERG TABLE t (id INT, price NUMBER(5,2), day DATE, seen TIMESTAMP_LTZ, raw BINARY,"
                + " tags ARRAY(STRING), doc VARIANT) PARTITION BY (MONTH(day)) ICEBERG_VERSION = 3");
        ManagedTable table = session.table("t");
        Table before = table.iceberg();
        VariantMetadata names = Variants.metadata("a");
        ShreddedObject object = Variants.object(names);
        object.put("a", Variants.of(1.5));
        Record full = GenericRecord.create(table.schema())
                .copy(Map.of(
                        "id", 1,
                        "price", new BigDecimal("2.5"),
                        "day", LocalDate.of(2026, 3, 1),
                        "seen", OffsetDateTime.parse("2026-03-01T12:00+02:00"),
                        "raw", ByteBuffer.wrap(new byte[] {-1}),
                        "tags", List.of("x", "y"),
                        "doc", Variant.of(names, object)));
        Record sparse = GenericRecord.create(table.schema()).copy("id", 2, "doc", "{\"b\": 1, \"a\": null}");

        assertThat(table.append(List.of(full, sparse))).isEqualTo(2);
        assertThat(rows())
                .containsExactly(
                        "1|2.50|2026-03-01|2026-03-01 10:00:00.000 Z|FF|[\"x\",\"y\"]|{\"a\":1.500000000000000e+00}",
                        "2|NULL|NULL|NULL|NULL|NULL|{\"a\":null,\"b\":1}");
        assertThat(table.iceberg().snapshots()).hasSize(1);
        assertThat(before.snapshots()).isEmpty();
        assertThat(table.metadataLocation()).contains("/metadata/00001-");
    }

    @Test
    void aColumnThatTheRecordsLackTakesItsDefault() {
        session.execute("CREATE TABLE t (id INT, note STRING DEFAULT 'none')");
        ManagedTable table = session.table("t");
        table.append(List.of(GenericRecord.create(table.schema().select("id")).copy("id", 1L)));
        assertThat(table.append(List.of())).isZero();
        assertThat(rows()).containsExactly("1|none");
    }

    @Test
    void oneBadRecordAddsNothing() {
        session.execute("CREATE TABLE t (id INT NOT NULL, code VARCHAR(2))");
        ManagedTable table = session.table("t");
        Record good = GenericRecord.create(table.schema()).copy("id", 1L);

        assertThatThrownBy(() -> table.append(List.of(good, good.copy("id", "two"))))
                .hasMessageContaining("column ID of record 2");
        assertThatThrownBy(() -> table.append(List.of(good, good.copy("code", "abc"))))
                .hasMessageContaining("abc");
        assertThatThrownBy(() -> table.append(List.of(good, GenericRecord.create(table.schema()))))
                .hasMessageContaining("non-nullable");
        assertThat(rows()).isEmpty();
    }

    @Test
    void recordsThatCanBeReadOnlyOnceAreNotLostSilentlyWhenTheTableIsReplaced() {
        session.execute("CREATE TABLE t (id INT)");
        ManagedTable table = session.table("t");
        Iterator<Record> once = Stream.of(GenericRecord.create(table.schema()).copy("id", 1L))
                .peek(record -> lake.session().execute("CREATE OR REPLACE TABLE t (id INT)"))
                .iterator();
        assertThatThrownBy(() -> table.append((Iterable<Record>) () -> once)).hasMessageContaining("write them again");
    }

    private List<String> rows() {
        return session.query("SELECT * FROM t ORDER BY id").toList().stream()
                .map(Object::toString)
                .toList();
    }
}
