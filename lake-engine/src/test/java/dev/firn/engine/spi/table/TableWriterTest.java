package dev.firn.engine.spi.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.api.SqlType;
import dev.firn.catalog.spi.schema.PartitionTerm;
import dev.firn.catalog.spi.schema.PartitionTerm.Transform;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.catalog.spi.schema.TableLayout;
import dev.firn.engine.internal.deletes.RecentDeletes;
import dev.firn.engine.internal.read.FileGroup;
import dev.firn.engine.internal.scan.SnapshotFiles;
import dev.firn.engine.internal.table.FileSlice;
import dev.firn.engine.spi.iceberg.HiddenColumn;
import dev.firn.engine.spi.iceberg.IcebergValues;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class TableWriterTest extends TableFixture {
    private static final TableColumn N = TableColumn.of("N", SqlType.BIGINT);

    @Test
    void filesHaveMetricsForEveryColumnButTheHiddenOnes() {
        create(TableLayout.DEFAULT, N, TableColumn.of("X", SqlType.DOUBLE));
        insert(List.of(row(0L, 0.5)));
        hidden = List.of(new HiddenColumn(0, "STATE", SqlType.DOUBLE));
        insert(List.of(row(7L, Double.NaN, 1.5), row(9L, null, 2.5)));

        DataFile file = files().get(1).file();
        assertThat(file.valueCounts()).isEqualTo(Map.of(1, 2L, 2, 2L));
        assertThat(file.nullValueCounts()).isEqualTo(Map.of(1, 0L, 2, 1L));
        assertThat(file.nanValueCounts()).isEqualTo(Map.of(2, 1L));
        assertThat(file.columnSizes()).containsOnlyKeys(1, 2);
        assertThat(file.upperBounds()).isEqualTo(Map.of(1, Conversions.toByteBuffer(Types.LongType.get(), 9L)));
        assertThat(rows(source())).containsExactly("0|0.5|NULL", "7|NaN|1.5", "9|NULL|2.5");
        assertThat(rows(TableSource.of(table()))).containsExactly("0|0.5", "7|NaN", "9|NULL");
    }

    static Stream<Arguments> partitionedColumns() {
        String sized = "IDENTITY BUCKET TRUNCATE";
        String timed = "IDENTITY BUCKET YEAR MONTH DAY";
        return Stream.of(
                Arguments.of(SqlType.BOOLEAN, "IDENTITY", row(true, false)),
                Arguments.of(SqlType.FLOAT32, "IDENTITY", row(1.5, -2.25)),
                Arguments.of(SqlType.DOUBLE, "IDENTITY", row(0.1, Double.NaN)),
                Arguments.of(SqlType.INT32, sized, row(-1L, -3L, 0L, 2147483647L)),
                Arguments.of(SqlType.BIGINT, sized, row(-4L, 1L << 60)),
                Arguments.of(SqlType.decimal(9, 2), sized, row(new BigDecimal("-0.01"), new BigDecimal("10.66"))),
                Arguments.of(SqlType.VARCHAR, sized, row("", "a/../b", "e\u0301😀xyz")),
                Arguments.of(SqlType.BINARY, sized, row(new byte[] {1, -2, 3, 4}, new byte[] {-1})),
                Arguments.of(SqlType.UUID, "BUCKET", row(new UUID(-1, 2), new UUID(3, 4))),
                Arguments.of(SqlType.TIME, "IDENTITY BUCKET", row(LocalTime.of(23, 59, 1, 1000), LocalTime.MIDNIGHT)),
                Arguments.of(SqlType.DATE, timed, row(LocalDate.of(1969, 12, 31), LocalDate.of(2026, 3, 1))),
                Arguments.of(
                        SqlType.TIMESTAMP_NTZ,
                        timed + " HOUR",
                        row(
                                LocalDateTime.parse("1969-12-31T23:59:59.999999"),
                                LocalDateTime.parse("2026-01-01T00:00"))),
                Arguments.of(
                        SqlType.TIMESTAMP_LTZ,
                        timed + " HOUR",
                        row(OffsetDateTime.parse("1965-01-01T00:30+01:00"), OffsetDateTime.parse("2025-12-31T23:30Z"))),
                Arguments.of(
                        SqlType.TIMESTAMP_TZ,
                        timed + " HOUR",
                        row(
                                OffsetDateTime.parse("2026-01-01T00:30+01:00"),
                                OffsetDateTime.parse("2026-05-31T23:30Z"))));
    }

    @ParameterizedTest
    @MethodSource("partitionedColumns")
    void everyTransformGivesThePartitionThatIcebergDoes(SqlType type, String transforms, List<Object> values) {
        List<TableColumn> columns = new ArrayList<>(List.of(N));
        List<PartitionTerm> terms = new ArrayList<>();
        for (String transform : transforms.split(" ", -1)) {
            columns.add(TableColumn.of(transform, type));
            terms.add(new PartitionTerm(Transform.valueOf(transform), transform, 3));
        }
        create(TableLayout.DEFAULT.withPartitionedBy(terms), columns.toArray(TableColumn[]::new));
        List<List<Object>> rows = new ArrayList<>();
        for (int i = 0; i <= values.size(); i++) {
            List<Object> row = new ArrayList<>(List.of((long) i));
            row.addAll(Collections.nCopies(terms.size(), i < values.size() ? values.get(i) : null));
            rows.add(row);
        }
        insert(rows);

        assertThat(files()).hasSameSizeAs(rows);
        List<PartitionField> fields = table().metadata().spec().fields();
        for (FileSlice slice : files()) {
            long n = Conversions.<Long>fromByteBuffer(
                    Types.LongType.get(), slice.file().lowerBounds().get(1));
            Object value = rows.get((int) n).get(1);
            for (int i = 0; i < fields.size(); i++) {
                assertThat(slice.file().partition().get(i, Object.class))
                        .as("%s of %s", fields.get(i), value)
                        .isEqualTo(value == null ? null : partitionOf(fields.get(i), value));
            }
        }
        assertThat(rows(source())).hasSameSizeAs(rows);
    }

    @SuppressWarnings("unchecked") // A transform takes values of the type that it is bound to.
    private Object partitionOf(PartitionField field, Object value) {
        Type type = table().metadata().schema().findType(field.sourceId());
        return ((org.apache.iceberg.transforms.Transform<Object, ?>) field.transform())
                .bind(type)
                .apply(IcebergValues.exact(value, type).orElseThrow());
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void aFileKeepsOneSetOfDeletesAndGoesWithItsLastRow(int version) {
        create(TableLayout.DEFAULT.withFormatVersion(version), N);
        insertValues(1L, 2L, 3L);
        insertValues(1L, 4L);
        delete(n -> Exprs.equal(n, Exprs.of(1)));
        delete(n -> Exprs.equal(n, Exprs.of(2)));

        assertThat(rows(source())).containsExactly("3", "4");
        assertThat(files().get(0).without()).singleElement().satisfies(deletes -> {
            assertThat(deletes.format()).isEqualTo(version == 2 ? FileFormat.PARQUET : FileFormat.PUFFIN);
            assertThat(deletes.recordCount()).isEqualTo(2);
        });
        delete(n -> Exprs.equal(n, Exprs.of(3)));
        assertThat(rows(source())).containsExactly("4");
        assertThat(table().snapshot().orElseThrow().summary())
                .containsEntry("total-data-files", "1")
                .containsEntry("total-delete-files", "1");
    }

    @Test
    void anAddressMeansTheSameRowInEveryScanOfASource() {
        create(TableLayout.DEFAULT, N);
        insertValues(1L, 2L);
        insertValues(3L, 4L);
        insertValues(5L, 6L);
        write((writer, scan) -> {
            List<Column> address = scan.output().subList(1, 3);
            Plan middle = workspace
                    .materialize(Plans.select(where(scan, n -> Exprs.equal(n, Exprs.of(3))), address))
                    .scan();
            Plan all = Plans.select(
                    where(scan, n -> new Expr.In(n, List.of(Exprs.of(2), Exprs.of(3), Exprs.of(6)))), address);
            assertThat(writer.delete(Plans.unionAll(
                            List.of(middle, all),
                            address.stream().map(Column::copy).toList())))
                    .isEqualTo(3);
        });
        assertThat(rows(source())).containsExactly("1", "4", "5");
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void deletesAddUpWhereverTheyFallInTheirWords(int format) {
        create(new TableLayout(Optional.empty(), Optional.empty(), format, List.of(), List.of(), Map.of()), N);
        write((writer, scan) -> writer.insert(new Plan.Range(Column.of("N", SqlType.BIGINT), 5_000)));
        List<Long> kept = new ArrayList<>(LongStream.range(0, 5_000).boxed().toList());
        List<Long> scattered = new Random(7).longs(1_500, 0, 5_000).boxed().toList();
        for (List<Long> positions : List.of(List.of(63L), List.of(0L, 64L, 127L, 4_999L), scattered)) {
            delete(n -> new Expr.In(n, positions.stream().<Expr>map(Exprs::of).toList()));
            kept.removeAll(positions);
            assertThat(rows(source()))
                    .containsExactlyInAnyOrderElementsOf(
                            kept.stream().map(String::valueOf).toList());
            assertThat(files().get(0).without()).singleElement().returns(5_000L - kept.size(), DeleteFile::recordCount);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {100, 10_000})
    void addressesThatRepeatCountOnceWhetherTheyAreFewOrMany(int count) {
        create(TableLayout.DEFAULT, N);
        write((writer, scan) -> writer.insert(new Plan.Range(Column.of("N", SqlType.BIGINT), 100_000)));
        delete(n -> Exprs.equal(n, Exprs.of(99_999)));

        write((writer, scan) -> {
            Plan first = where(scan, n -> new Expr.Comparison(Expr.Operator.LESS, n, Exprs.of(count)));
            Plan addresses = Plans.select(first, scan.output().subList(1, 3));
            assertThat(writer.delete(Plans.unionAll(List.of(addresses, addresses))))
                    .isEqualTo(count);
        });

        assertThat(rows(source())).hasSize(99_999 - count).contains("" + count).doesNotContain("" + (count - 1));
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void deletesAddUpWhetherTheEarlierOnesAreRememberedOrRead(int format) {
        create(new TableLayout(Optional.empty(), Optional.empty(), format, List.of(), List.of(), Map.of()), N);
        for (int file = 0; file < 3; file++) {
            write((writer, scan) -> writer.insert(new Plan.Range(Column.of("N", SqlType.BIGINT), 1_000)));
        }
        delete(n -> new Expr.In(n, List.of(Exprs.of(1), Exprs.of(700))));
        assertThat(RecentDeletes.take(files().get(1))).isPresent();

        delete(n -> new Expr.In(n, List.of(Exprs.of(2), Exprs.of(300))));

        assertThat(files())
                .hasSize(3)
                .allSatisfy(file -> assertThat(file.without()).singleElement().returns(4L, DeleteFile::recordCount));
        assertThat(rows(source())).hasSize(3 * 996).doesNotContain("1", "2", "300", "700");
    }

    @Test
    void filesThatHappenToHaveNoNullAreReadTogetherWithThoseThatDo() {
        create(TableLayout.DEFAULT, N);
        write((writer, scan) -> writer.insert(
                workspace.materialize(plan(List.of(row(1L), row(2L)))).scan()));
        insertValues(null, 3L);
        assertThat(FileGroup.of(
                        table(),
                        workspace,
                        files().stream().map(FileSlice::file).toList()))
                .hasSize(1);

        assertThat(rows(where(Plan.Scan.of(source()), n -> Exprs.or(new Expr.IsNull(n), Exprs.equal(n, Exprs.of(1))))))
                .containsExactly("1", "NULL");
        write((writer, scan) -> writer.insert(Plans.select(scan, scan.output().subList(0, 1))));
        assertThat(rows(source())).containsExactly("1", "1", "2", "2", "3", "3", "NULL", "NULL");
    }

    @Test
    void columnsMayHaveTheNamesThatTheWarehouseGivesToAddresses() {
        create(
                TableLayout.DEFAULT,
                TableColumn.of("FILE_ROW_NUMBER", SqlType.BIGINT),
                TableColumn.of("FILE_INDEX", SqlType.BIGINT));
        insert(List.of(row(1L, 5L), row(0L, 6L)));
        delete(n -> Exprs.equal(n, Exprs.of(1)));
        assertThat(rows(source())).containsExactly("0|6");
    }

    @Test
    void aNullInARequiredColumnWritesNothing() {
        create(TableLayout.DEFAULT, new TableColumn("N", SqlType.BIGINT, false, Optional.empty(), ""));
        assertThatThrownBy(() -> insertValues(1L, null)).hasMessageContaining("non-nullable column N of MAIN.PUBLIC.T");
        assertThat(table().volume().list(table().metadata().location() + "/data/"))
                .isEmpty();
        insertValues(1L);
        assertThat(rows(source())).containsExactly("1");
    }

    @Test
    void aSortOrderSortsEachFile() {
        create(TableLayout.DEFAULT.withSortedBy(List.of("N")), N);
        insertValues(3L, null, 1L, 2L);
        assertThat(rows(source().withAddresses())).containsExactly("1|0|1", "2|0|2", "3|0|3", "NULL|0|0");
        assertThat(files().get(0).file().sortOrderId()).isEqualTo(1);
    }

    @Test
    void aLargeWriteRollsOverAtTheTargetSize() {
        Map<String, String> small = Map.of("write.target-file-size-bytes", "100000");
        create(new TableLayout(Optional.empty(), Optional.empty(), 2, List.of(), List.of(), small), N);
        write((writer, scan) -> assertThat(writer.insert(new Plan.Range(Column.of("N", SqlType.BIGINT), 600_000)))
                .isEqualTo(600_000));
        assertThat(files()).hasSizeGreaterThan(1);
    }

    @Test
    void aWriteOfNoRowsMakesNoSnapshot() {
        create(TableLayout.DEFAULT, N);
        insert(List.of());
        delete(Expr.IsNull::new);
        assertThat(table().snapshot()).isEmpty();
    }

    private List<FileSlice> files() {
        return SnapshotFiles.plan(table(), source().version(), Expressions.alwaysTrue(), true);
    }
}
