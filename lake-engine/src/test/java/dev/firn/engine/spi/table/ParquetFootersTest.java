package dev.firn.engine.spi.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.engine.spi.parquet.ParquetFooters;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Expr.Operator;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.parquet.ParquetUtil;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;

/** What the footers of old and odd writers say of a column X, and how far that is believed. */
class ParquetFootersTest extends OtherWriterFixture {
    private static final int JULIAN_DAY_OF_EPOCH = 2_440_588;

    /** The day number of 15 June 1500 in the hybrid calendar. */
    private static final int HYBRID_DAY = (int) LocalDate.of(1500, 6, 25).toEpochDay();

    private void create(Type type) {
        create(2, schema -> schema.addColumn("x", type));
        property(TableProperties.DEFAULT_NAME_MAPPING, NameMappingParser.toJson(MappingUtil.create(schema())));
    }

    /** Imports a file with a row for each value, and with the metrics that Spark's add_files would give it. */
    private void add(String column, Consumer<FileMetaData> footer, Object... values) throws IOException {
        MessageType type = MessageTypeParser.parseMessageType("message other {" + column + "}");
        Path path = Path.of(
                newFile(FileFormat.PARQUET).encryptingOutputFile().location().replaceFirst("^file:/+", "/"));
        Files.createDirectories(path.getParent());
        try (var writer = ExampleParquetWriter.builder(new org.apache.hadoop.fs.Path(path.toUri()))
                .withType(type)
                .build()) {
            for (Object value : values) {
                Group row = new SimpleGroup(type);
                append(type.getType(0).isPrimitive() ? row : row.addGroup(0), value);
                writer.write(row);
            }
        }
        var metrics = ParquetUtil.fileMetrics(
                org.apache.iceberg.Files.localInput(path.toFile()),
                MetricsConfig.forTable(table().iceberg()),
                MappingUtil.create(schema()));
        ParquetFooters.rewrite(path, footer);
        DataFile file = DataFiles.builder(table().metadata().spec())
                .withPath(path.toString())
                .withFileSizeInBytes(Files.size(path))
                .withMetrics(metrics)
                .build();
        alter(table -> table.newAppend().appendFile(file).commit());
    }

    private static void append(Group row, Object value) {
        if (value instanceof Integer number) {
            row.add(0, number);
        } else if (value instanceof Long number) {
            row.add(0, number);
        } else {
            row.add(0, (Binary) value);
        }
    }

    private static ColumnMetaData chunk(FileMetaData footer) {
        return footer.getRow_groups().get(0).getColumns().get(0).getMeta_data();
    }

    private static Consumer<FileMetaData> deprecatedBounds(Binary min, Binary max) {
        return footer -> {
            footer.unsetColumn_orders();
            chunk(footer)
                    .setStatistics(new Statistics()
                            .setMin(min.getBytes())
                            .setMax(max.getBytes())
                            .setNull_count(0));
        };
    }

    private static Consumer<FileMetaData> spark(Map<String, String> metadata) {
        return footer -> metadata.forEach((key, value) ->
                footer.addToKey_value_metadata(new KeyValue("org.apache.spark." + key).setValue(value)));
    }

    private static Binary bytes(int... values) {
        ByteBuffer bytes = ByteBuffer.allocate(values.length);
        IntStream.of(values).forEach(value -> bytes.put((byte) value));
        return Binary.fromConstantByteArray(bytes.array());
    }

    private static Binary int96(int epochDay, int hour) {
        return new NanoTime(JULIAN_DAY_OF_EPOCH + epochDay, hour * 3_600_000_000_000L).toBinary();
    }

    private List<String> where(Operator operator, Object value) {
        Plan.Scan scan = Plan.Scan.of(source());
        Expr x = scan.output().get(1).reference();
        Expr condition = new Expr.Comparison(operator, x, new Expr.Constant(value, x.type()));
        return rows(Plans.select(
                Plans.filter(scan, condition), List.of(scan.output().get(1))));
    }

    @Test
    void boundsInTheOrderOfSignedBytesAreIgnoredForText() throws IOException {
        create(Types.StringType.get());
        Binary plain = Binary.fromString("a");
        Binary accented = Binary.fromString("é");
        add("optional binary x (STRING);", deprecatedBounds(accented, plain), plain, accented, Binary.fromString("Z"));

        assertThat(where(Operator.EQUAL, "Z")).containsExactly("Z");
        assertThat(where(Operator.GREATER, "a")).containsExactly("é");
    }

    @Test
    void boundsThatAWriterOverwroteWithItsLastValueAreIgnored() throws IOException {
        create(Types.StringType.get());
        Binary last = Binary.fromString("b");
        add("optional binary x (STRING);", deprecatedBounds(last, last), Binary.fromString("a"), last);

        assertThat(column(1)).containsExactly("a", "b");
        assertThat(where(Operator.EQUAL, "a")).containsExactly("a");
    }

    @Test
    void boundsInTheOrderOfSignedBytesAreIgnoredForDecimals() throws IOException {
        create(Types.DecimalType.of(4, 2));
        add(
                "optional fixed_len_byte_array(2) x (DECIMAL(4, 2));",
                deprecatedBounds(bytes(0, 200), bytes(1, 44)),
                bytes(0, 100),
                bytes(0, 200),
                bytes(1, 44));

        assertThat(where(Operator.EQUAL, new BigDecimal("1.00"))).containsExactly("1.00");
    }

    @Test
    void boundsInSignedOrderAreIgnoredForUnsignedIntegers() throws IOException {
        create(Types.LongType.get());
        property(TableProperties.DEFAULT_WRITE_METRICS_MODE, "counts");
        add(
                "optional int32 x (INTEGER(32, false));",
                deprecatedBounds(bytes(255, 255, 255, 255), bytes(7, 0, 0, 0)),
                -1,
                1,
                7);

        assertThat(where(Operator.EQUAL, 1L)).containsExactly("1");
        assertThat(where(Operator.GREATER, 7L)).containsExactly("4294967295");
    }

    @Test
    void boundsOfInt96AreIgnoredEvenWithAColumnOrder() throws IOException {
        create(Types.TimestampType.withoutZone());
        Statistics byTimeOfDay = new Statistics()
                .setMin_value(int96(5, 1).getBytes())
                .setMax_value(int96(6, 23).getBytes());
        add(
                "optional int96 x;",
                footer -> chunk(footer).setStatistics(byTimeOfDay),
                int96(5, 1),
                int96(0, 12),
                int96(6, 23));

        assertThat(where(Operator.LESS, LocalDateTime.of(1970, 1, 2, 0, 0))).containsExactly("1970-01-01 12:00:00.000");
    }

    @Test
    void anImportedFileInMillisecondsIsNotPrunedAndOthersStillAre() throws IOException {
        create(Types.TimestampType.withoutZone());
        add("optional int64 x (TIMESTAMP(MILLIS, false));", footer -> {}, 1_767_225_600_000L);
        add("optional int64 x (TIMESTAMP(MICROS, false));", footer -> {}, 1_000_000_000_000_000L);
        opened.clear();

        assertThat(where(Operator.GREATER, LocalDateTime.of(2020, 1, 1, 0, 0)))
                .containsExactly("2026-01-01 00:00:00.000");
        assertThat(opened).hasSize(1);
    }

    @Test
    void nanosecondsAreCutDownwardsUpToTheGreatest() throws IOException {
        create(Types.StructType.of(Types.NestedField.optional(1, "at", Types.TimestampType.withZone())));
        add("optional group x { optional int64 at (TIMESTAMP(NANOS, true)); }", footer -> {}, -1L, Long.MAX_VALUE);

        assertThat(column(1))
                .containsExactly(
                        "{\"at\":\"1969-12-31 23:59:59.999999 Z\"}", "{\"at\":\"2262-04-11 23:47:16.854775 Z\"}");
    }

    @Test
    void theOutermostNanosecondsAreNotNull() throws IOException {
        create(Types.TimestampType.withZone());
        add(
                "optional int64 x (TIMESTAMP(NANOS, true));",
                footer -> {},
                -Long.MAX_VALUE,
                Long.MIN_VALUE,
                1999L,
                Long.MAX_VALUE);

        assertThat(column(1))
                .containsExactly(
                        "1677-09-21 00:12:43.145224 Z",
                        "1677-09-21 00:12:43.145224 Z",
                        "1970-01-01 00:00:00.000001 Z",
                        "2262-04-11 23:47:16.854775 Z");
    }

    @Test
    void anInfiniteTimestampIsRefusedByName() throws IOException {
        create(Types.TimestampType.withoutZone());
        add("optional int64 x (TIMESTAMP(MICROS, false));", footer -> {}, 0L, Long.MAX_VALUE);

        assertThatThrownBy(() -> column(1)).hasMessageContainingAll("Column \"x\" of file", ".parquet", "infinite");
        assertThat(column(0)).hasSize(2);
    }

    @Test
    void anInt96ThatWrappedRoundIsRefusedByName() throws IOException {
        create(Types.TimestampType.withoutZone());
        add("optional int96 x;", footer -> {}, new NanoTime(-108_302_820, 0).toBinary());

        assertThatThrownBy(() -> column(1)).hasMessageContainingAll("Column \"x\" of file", "out of range");
    }

    @Test
    void eachFileIsReadInTheCalendarThatSparkMarkedItWith() throws IOException {
        create(Types.DateType.get());
        for (Map<String, String> hybrid : List.of(
                Map.of("sql.parquet.row.metadata", "{}"),
                Map.of("version", "2.4.8"),
                Map.of("version", "3.5.1", "legacyDateTime", "", "timeZone", "Asia/Tokyo"))) {
            add("optional int32 x (DATE);", spark(hybrid), HYBRID_DAY);
        }
        add("optional int32 x (DATE);", spark(Map.of("version", "3.0.0", "legacyINT96", "")), HYBRID_DAY);
        add("optional int32 x (DATE);", spark(Map.of("version", "10.0.0")), HYBRID_DAY);

        assertThat(where(Operator.EQUAL, LocalDate.of(1500, 6, 15))).hasSize(3);
        assertThat(where(Operator.EQUAL, LocalDate.of(1500, 6, 25))).hasSize(2);
    }

    @Test
    void int96StayedHybridForOneMoreRelease() throws IOException {
        create(Types.TimestampType.withoutZone());
        add("optional int96 x;", spark(Map.of("version", "3.0.3")), int96(HYBRID_DAY, 1));
        add("optional int96 x;", spark(Map.of("version", "3.1.1", "legacyDateTime", "")), int96(HYBRID_DAY, 2));

        assertThat(column(1)).containsExactly("1500-06-15 01:00:00.000", "1500-06-25 02:00:00.000");
    }

    @Test
    void aFieldIdThatDuckDbCannotWriteIsRefused() {
        create(Types.LongType.get());
        alter(table -> {
            TableOperations operations = ((HasTableOperations) table).operations();
            Schema odd = new Schema(Types.NestedField.optional(-1, "y", Types.LongType.get()));
            operations.commit(operations.current(), operations.current().updateSchema(odd));
        });

        assertThatThrownBy(() -> insertValues(1L)).hasMessageContaining("negative id");
    }

    @Test
    void aDecimalWithoutAScaleIsWhole() throws IOException {
        create(Types.DecimalType.of(4, 0));
        add(
                "optional fixed_len_byte_array(2) x (DECIMAL(4, 0));",
                footer -> footer.getSchema().get(1).unsetScale(),
                bytes(1, 0));

        assertThat(column(1)).containsExactly("256");
    }

    @Test
    void anEncodingThatCannotBeReadIsRefusedByName() throws IOException {
        create(Types.BinaryType.get());
        add(
                "optional fixed_len_byte_array(2) x;",
                footer -> chunk(footer).addToEncodings(Encoding.BYTE_STREAM_SPLIT),
                bytes(1, 0));

        assertThatThrownBy(() -> column(1)).hasMessageContainingAll("Column \"x\" of file", "BYTE_STREAM_SPLIT");
    }
}
