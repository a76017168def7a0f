package dev.firn.engine.spi.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.api.SqlType;
import dev.firn.catalog.spi.iceberg.FileNames;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.catalog.spi.schema.TableLayout;
import dev.firn.catalog.spi.table.FileChange;
import dev.firn.engine.internal.scan.SnapshotFiles;
import dev.firn.engine.internal.table.FileSlice;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Expr.Operator;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TableSourceTest extends TableFixture {
    @Test
    void aFilterOpensOnlyTheFilesThatMayMatch() {
        create(TableLayout.DEFAULT, TableColumn.of("N", SqlType.INT32));
        insertValues(1L, 2L);
        insertValues(1000L, 1001L);
        insertValues(new Object[] {null});

        assertThat(select(compare(Operator.GREATER, 2L))).containsExactly("1000", "1001");
        assertThat(opened).hasSize(1);
        assertThat(select(n -> new Expr.Not(compare(Operator.GREATER, 2L).apply(n))))
                .containsExactly("1", "2");
        assertThat(opened).hasSize(1);
        assertThat(select(Expr.IsNull::new)).containsExactly("NULL");
        assertThat(opened).hasSize(1);
        assertThat(select(n -> new Expr.In(
                        n, LongStream.range(2, 500).<Expr>mapToObj(Exprs::of).toList())))
                .containsExactly("2");
        assertThat(opened).hasSize(1);
        assertThat(select(compare(Operator.LESS, 1L << 40))).hasSize(4);
        assertThat(select(n -> new Expr.Not(compare(Operator.NOT_DISTINCT, 1L).apply(n))))
                .hasSize(4);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 5000})
    void boundsOfTextDoNotRuleOutAFileOfFormat1WithSeveralRowGroups(int others) {
        create(TableLayout.DEFAULT, TableColumn.of("S", SqlType.VARCHAR));
        List<DataFile> files = new ArrayList<>();
        String old = new UUID(0x4000, 0).toString();
        files.add(fileOfLetterA(old + "-00000.parquet", List.of(4L, 50L)));
        files.add(fileOfLetterA(old + "-00001.parquet", List.of(4L)));
        for (int i = 0; i < others; i++) {
            files.add(fileOfLetterA(FileNames.newBatch() + "-00000.parquet", List.of(4L, 50L)));
        }
        alter(FileChange.append(files));

        assertThat(SnapshotFiles.plan(table(), table().version(), Expressions.greaterThan("s", "b"), false))
                .extracting(FileSlice::location)
                .containsExactly(files.get(0).location());
    }

    private DataFile fileOfLetterA(String name, List<Long> rowGroups) {
        Map<Integer, ByteBuffer> bounds = Map.of(1, ByteBuffer.wrap(new byte[] {'a'}));
        return DataFiles.builder(PartitionSpec.unpartitioned())
                .withPath("file:///t/data/" + name)
                .withFileSizeInBytes(100)
                .withSplitOffsets(rowGroups)
                .withMetrics(new Metrics(2L, null, Map.of(1, 2L), Map.of(1, 0L), null, bounds, bounds))
                .build();
    }

    @Test
    void pruningKeepsNanAndBothZeros() {
        create(TableLayout.DEFAULT, TableColumn.of("X", SqlType.DOUBLE));
        insertValues(Double.NaN);
        insertValues(1.0, Double.NaN);
        insertValues(-0.0);

        assertThat(select(compare(Operator.GREATER, 100.0))).containsExactly("NaN", "NaN");
        assertThat(select(compare(Operator.NOT_EQUAL, 1.0))).hasSize(3);
        assertThat(select(compare(Operator.EQUAL, Double.NaN))).hasSize(2);
        assertThat(select(compare(Operator.EQUAL, 0.0))).hasSize(1);
        assertThat(select(compare(Operator.LESS, 2.0))).hasSize(2);
    }

    @Test
    void pruningDoesNotRoundAConstantToAFloat() {
        create(TableLayout.DEFAULT, TableColumn.of("X", SqlType.FLOAT32));
        insertValues(0.1);
        assertThat(select(compare(Operator.GREATER, 0.1))).hasSize(1);
    }

    @Test
    void pruningFindsUuidsOnBothSidesOfTheSignBit() {
        create(TableLayout.DEFAULT, TableColumn.of("U", SqlType.UUID));
        UUID low = new UUID(1, 1);
        UUID high = new UUID(-1, 1);
        insertValues(low, high);
        assertThat(select(compare(Operator.EQUAL, low))).containsExactly(low.toString());
        assertThat(select(compare(Operator.EQUAL, high))).containsExactly(high.toString());
    }

    @Test
    void columnsAreFoundByFieldIdWhateverTheyWereCalled() {
        create(TableLayout.DEFAULT, TableColumn.of("A", SqlType.INT32), TableColumn.of("B", SqlType.VARCHAR));
        insert(List.of(row(1L, "old")));
        long before = source().version();
        alter(table -> table.updateSchema()
                .deleteColumn("b")
                .updateColumn("a", Types.LongType.get())
                .commit());
        alter(table -> table.updateSchema().renameColumn("a", "b").commit());
        alter(table ->
                table.updateSchema().addColumn("a", Types.StringType.get()).commit());
        insert(List.of(row(1L << 40, "new")));

        assertThat(rows(source())).containsExactly("1099511627776|new", "1|NULL");
        assertThat(rows(where(Plan.Scan.of(source().at(before).orElseThrow()), compare(Operator.EQUAL, 1L))))
                .containsExactly("1|NULL");
    }

    private static Function<Expr, Expr> compare(Operator operator, Object value) {
        return column -> new Expr.Comparison(
                operator, column, new Expr.Constant(value, value instanceof Long ? SqlType.BIGINT : column.type()));
    }

    private List<String> select(Function<Expr, Expr> test) {
        opened.clear();
        return rows(where(Plan.Scan.of(source()), test));
    }
}
