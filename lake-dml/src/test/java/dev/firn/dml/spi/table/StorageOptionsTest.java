package dev.firn.dml.spi.table;

import static dev.firn.dml.ColumnTransform.bucket;
import static dev.firn.dml.ColumnTransform.day;
import static dev.firn.dml.ColumnTransform.hour;
import static dev.firn.dml.ColumnTransform.identity;
import static dev.firn.dml.ColumnTransform.month;
import static dev.firn.dml.ColumnTransform.truncate;
import static dev.firn.dml.ColumnTransform.year;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.dml.TableSpec;
import dev.firn.dml.TargetFileSize;
import dev.firn.sql.spi.parse.Parser;
import dev.firn.sql.spi.syntax.Bindings;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.sql.spi.syntax.SqlText;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.ddl.DdlWriter;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RowLevelOperationMode;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The storage options of a spec, as SQL and as Iceberg's table properties. */
class StorageOptionsTest {
    private static final TableSpec EMPTY = TableSpec.named("t");
    private static final TableSpec TUNED = EMPTY.targetFileSize(TargetFileSize.MB_32)
            .writeMode(RowLevelOperationMode.COPY_ON_WRITE)
            .hierarchicalPaths(true)
            .schemaEvolution(true)
            .compaction(false)
            .property("it's", "a \\ b");

    private static TableSpec read(String sql) {
        Statement.Create create =
                (Statement.Create) Parser.statement(SqlText.of(sql), new Bindings(List.of(), Map.of()));
        Options options = new Options(create.options(), create.position());
        TableSpec spec = StorageSql.read(EMPTY, options);
        options.finish();
        return spec;
    }

    private static TableMetadata table(Map<String, String> properties) {
        Schema schema = new Schema(Types.NestedField.optional(1, "a", Types.LongType.get()));
        return TableMetadata.newTableMetadata(schema, PartitionSpec.unpartitioned(), "/t", Map.of())
                .replaceProperties(properties);
    }

    @Test
    void everyOptionReadsBackAsItWasWritten() {
        TableSpec spec = TUNED.volume("\"it's\"")
                .catalog("corp")
                .baseLocation("a'b")
                .icebergVersion(3)
                .partitionBy(identity("\"select\""), bucket(4, "\"a.b\""), truncate(2, "c"), year("d"), hour("e"))
                .clusterBy(identity("\"x\"\"y\""), day("a"), month("b"), year("c"), hour("d"), truncate(3, "e"));
        DdlWriter ddl = new DdlWriter();
        StorageSql.write(spec, ddl);

        assertThat(read(ddl.text("TABLE", spec.name(), false))).isEqualTo(spec);
    }

    @Test
    void expressionsThatOrderRowsAlikeAreOneClusteringKey() {
        assertThat(read("CREATE TABLE t CLUSTER BY (a::DATE, DATE(a), DATE_TRUNC(day, a), SUBSTR(b, 1, 2))")
                        .clusterBy())
                .containsExactly(day("a"), day("a"), day("a"), truncate(2, "b"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"BUCKET(0, a)", "BUCKET(a, 2)", "DAY(a, b)", "DAY(DISTINCT a)", "t.a", "a + 1", "WEEK(a)"})
    void otherTermsDoNotPartition(String term) {
        assertThatThrownBy(() -> read("CREATE TABLE t PARTITION BY (" + term + ")"))
                .hasMessageContaining("cannot be partitioned by " + term);
    }

    @Test
    void aTransformChecksItsNumber() {
        assertThatThrownBy(() -> bucket(0, "a")).hasMessageContaining("positive");
    }

    @Test
    void propertiesDescribeTheSpecThatTheyWereMadeFrom() {
        TableMetadata tuned = table(StorageProperties.of(TUNED));

        assertThat(StorageProperties.describe(EMPTY, tuned)).isEqualTo(TUNED);
        assertThat(StorageProperties.conformed(tuned, TUNED, false)).isEqualTo(tuned.properties());
        assertThat(StorageProperties.describe(EMPTY, table(StorageProperties.conformed(tuned, EMPTY, false))))
                .isEqualTo(EMPTY);
    }

    @Test
    void namingADefaultChangesNoProperty() {
        TableSpec defaults = EMPTY.targetFileSize(TargetFileSize.MB_128)
                .writeMode(RowLevelOperationMode.MERGE_ON_READ)
                .hierarchicalPaths(false)
                .schemaEvolution(false);

        assertThat(StorageProperties.conformed(table(Map.of()), defaults, false))
                .isEmpty();
    }

    @Test
    void thePropertiesOfOtherEnginesStayOnASharedTable() {
        TableMetadata table = table(Map.of("owner", "spark", "write.parquet.compression-codec", "zstd"));

        assertThat(StorageProperties.conformed(table, EMPTY, true)).isEqualTo(table.properties());
        assertThat(StorageProperties.conformed(table, EMPTY, false))
                .isEqualTo(Map.of("write.parquet.compression-codec", "snappy"));
    }
}
