package dev.firn.engine.spi.table;

import static org.apache.iceberg.FileFormat.AVRO;
import static org.apache.iceberg.FileFormat.ORC;
import static org.apache.iceberg.FileFormat.PARQUET;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.catalog.spi.table.FileChange;
import dev.firn.engine.internal.table.FileSlice;
import dev.firn.sql.spi.plan.Exprs;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OtherWritersDeletesTest extends OtherWriterFixture {
    private static final List<FileFormat> FORMATS = List.of(PARQUET, AVRO, ORC);
    private static final int STEPS = Integer.getInteger("steps", 10);

    private void createWithName(int version) {
        create(version, schema -> schema.addColumn("name", Types.StringType.get()));
    }

    @Test
    void fiftyThousandRowsLessAlmostAllByKeyLeaveFive() {
        createWithName(2);
        List<Record> rows = new ArrayList<>();
        Record model = record();
        for (int id = 0; id < 50_000; id++) {
            rows.add(struct(model.struct(), id == 7 ? null : id, "n" + id));
        }
        append(PARQUET, rows.toArray(Record[]::new));
        addDeletes(equalityFile(PARQUET, List.of("id"), rows.subList(5, 20_000)));
        addDeletes(equalityFile(AVRO, List.of("id"), rows.subList(20_000, 35_000)));
        addDeletes(equalityFile(ORC, List.of("id"), rows.subList(35_000, 50_000)));

        assertThat(column(1)).containsExactly("n0", "n1", "n2", "n3", "n4");
    }

    @Test
    void aKeyMayBeRenamedWidenedAddedLaterOrDropped() {
        createWithName(2);
        append(PARQUET, record(1, "a"), record(2, "b"), record(3, "c"));
        addDeletes(equalityFile(PARQUET, List.of("id"), List.of(record(1))));
        addDeletes(equalityFile(AVRO, List.of("name"), List.of(record(0, "b"))));
        evolve(schema -> schema.updateColumn("id", Types.LongType.get())
                .renameColumn("id", "n")
                .deleteColumn("name"));
        assertThat(rows(source())).containsExactly("3");

        evolve(schema -> schema.addColumn("name", Types.StringType.get()));
        append(ORC, record(4L, "b"));
        addDeletes(equalityFile(PARQUET, List.of("name"), List.of(record())));
        assertThat(rows(source())).containsExactly("4|b");
    }

    @Test
    void aKeyMayBeAMemberOfAStruct() {
        Types.StructType place = Types.StructType.of(
                Types.NestedField.optional(1, "zip", Types.IntegerType.get()),
                Types.NestedField.optional(2, "town", Types.StringType.get()));
        create(2, schema -> schema.addColumn("place", place));
        for (FileFormat format : FORMATS) {
            append(format, record(1, struct(place, 10, "x")), record(2, struct(place, 20, "y")));
        }
        addDeletes(equalityFile(PARQUET, List.of("place.zip"), List.of(record(0, struct(place, 10)))));

        assertThat(column(0)).containsExactly("2", "2", "2");
    }

    @Test
    void uuidKeysOnBothSidesOfTheSignBitAreDeleted() {
        create(2, schema -> schema.addColumn("key", Types.UUIDType.get()));
        append(PARQUET, record(1, new UUID(0x10L << 56, 0)), record(2, new UUID(0x90L << 56, 0)));
        append(PARQUET, record(3, new UUID(0x20L << 56, 0)));
        addDeletes(equalityFile(PARQUET, List.of("key"), List.of(record(0, new UUID(0x10L << 56, 0)))));
        addDeletes(equalityFile(
                PARQUET,
                List.of("key"),
                List.of(record(0, new UUID(0x20L << 56, 0)), record(0, new UUID(0xA0L << 56, 0)))));

        assertThat(column(0)).containsExactly("2");
    }

    @Test
    void rowsComeBackWhenTheirDeletesAreTakenAway() {
        createWithName(2);
        append(PARQUET, record(1, "a"), record(2, "b"));
        DeleteFile deletes = equalityFile(PARQUET, List.of("id"), List.of(record(1)));
        addDeletes(deletes);
        long before = source().version();
        alter(table -> table.newRowDelta().removeDeletes(deletes).commit());

        var changes = source().changesSince(before, workspace).orElseThrow();
        assertThat(rows(changes.added().orElseThrow())).containsExactly("1|a");
        assertThat(changes.removed()).isEmpty();
    }

    /** Iceberg's generic reader says what each snapshot holds. Firn's own deletes and compactions take part. */
    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void everySnapshotAndChangeOfARandomHistoryIsWhatIcebergReads(int version) throws IOException {
        createWithName(version);
        Random random = new Random(Integer.getInteger("seed", 0) + version);
        Map<Long, List<String>> history = new LinkedHashMap<>();
        for (int step = 0; step < STEPS; step++) {
            if (step == STEPS / 3) {
                alter(table -> table.updateSpec().addField("name").commit());
            }
            change(random, step < 2 ? 0 : step == STEPS - 3 ? 6 : random.nextInt(6));
            List<String> expected = new ArrayList<>();
            try (CloseableIterable<Record> records =
                    IcebergGenerics.read(table().iceberg()).build()) {
                records.forEach(row -> expected.add((row.get(0) + "|" + row.get(1)).replace("null", "NULL")));
            }
            assertThat(rows(source())).containsExactlyInAnyOrderElementsOf(expected);
            history.put(source().version(), expected);
            List<Long> versions = List.copyOf(history.keySet());
            long from = versions.get(Math.max(0, versions.size() - 2 - random.nextInt(3)));
            assertChange(from, source().version(), history);
        }
        List<Long> versions = List.copyOf(history.keySet());
        assertChange(source().version(), versions.get(2), history);
    }

    private void assertChange(long from, long to, Map<Long, List<String>> history) {
        var changes = source().atSnapshot(to)
                .orElseThrow()
                .changesSince(from, workspace)
                .orElseThrow();
        List<String> rows = new ArrayList<>(history.get(from));
        changes.removed()
                .ifPresent(gone ->
                        rows(gone).forEach(row -> assertThat(rows.remove(row)).isTrue()));
        changes.added().ifPresent(come -> rows.addAll(rows(come)));
        assertThat(rows).containsExactlyInAnyOrderElementsOf(history.get(to));
    }

    private void change(Random random, int kind) {
        FileFormat format = FORMATS.get(random.nextInt(FORMATS.size()));
        String name = Arrays.asList("a", "b", null).get(random.nextInt(3));
        List<Record> rows = random.ints(6, 0, 10)
                .mapToObj(id -> record(id == 0 ? null : id, name))
                .toList();
        List<String> keys = random.nextBoolean() ? List.of("id") : List.of("id", "name");
        switch (kind) {
            case 0 -> append(format, rows.toArray(Record[]::new));
            case 1, 2 -> {
                DataFile data = dataFile(format, rows);
                DeleteFile deletes = equalityFile(format, keys, rows.subList(0, 3));
                alter(table ->
                        table.newRowDelta().addRows(data).addDeletes(deletes).commit());
            }
            case 3 ->
                addDeletes(equalityFile(
                        format, keys, rows.subList(0, 2), table().metadata().spec(0)));
            case 4 -> {
                List<FileSlice> files = source().files(Expressions.alwaysTrue());
                DataFile data = files.get(random.nextInt(files.size())).file();
                if (table().metadata().formatVersion() == 2) {
                    addDeletes(positionFile(format, data, List.of(random.nextLong(data.recordCount()))));
                }
            }
            case 5 -> delete(id -> Exprs.equal(id, Exprs.of(1L + random.nextInt(9))));
            default -> compact();
        }
    }

    private void compact() {
        FileChange change = new FileRewriter(table(), workspace).rewriteAll(file -> true);
        long read = source().version();
        alter(table -> {
            RewriteFiles rewrite = table.newRewrite().validateFromSnapshot(read);
            change.removedData().forEach(rewrite::deleteFile);
            change.addedData().forEach(rewrite::addFile);
            rewrite.commit();
        });
    }
}
