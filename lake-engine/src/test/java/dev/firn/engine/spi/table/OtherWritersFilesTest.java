package dev.firn.engine.spi.table;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.api.SqlType;
import dev.firn.catalog.spi.schema.PartitionTerm;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.catalog.spi.schema.TableLayout;
import dev.firn.catalog.spi.schema.TablePartitioning;
import dev.firn.sql.spi.json.Json;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.variants.ShreddedObject;
import org.apache.iceberg.variants.Variant;
import org.apache.iceberg.variants.VariantMetadata;
import org.apache.iceberg.variants.Variants;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class OtherWritersFilesTest extends OtherWriterFixture {
    @Retention(RetentionPolicy.RUNTIME)
    @ParameterizedTest
    @EnumSource(
            value = FileFormat.class,
            names = {"PARQUET", "AVRO", "ORC"})
    @interface InEachFormat {}

    /** A type, a value as Iceberg's records hold it, and the value as a row and as a document show it. */
    private record Sample(String type, Object value, String shown, String json) {
        Sample(String type, Object value, String shown) {
            this(type, value, shown, '"' + shown + '"');
        }
    }

    private static final LocalDateTime EARLY = LocalDateTime.parse("1960-03-04T05:06:07.123456");
    private static final LocalDateTime LATE = LocalDateTime.parse("2024-03-04T05:06:07.123456");
    private static final List<Sample> SAMPLES = List.of(
            new Sample("boolean", true, "true", "true"),
            new Sample("long", Long.MIN_VALUE, "-9223372036854775808", "-9223372036854775808"),
            new Sample("float", 1.5f, "1.5", "1.500000000000000e+00"),
            new Sample("double", Double.NaN, "NaN", "NaN"),
            new Sample("decimal(9,2)", new BigDecimal("-1.25"), "-1.25", "-1.25"),
            new Sample(
                    "decimal(38,2)",
                    new BigDecimal("9".repeat(36) + ".25"),
                    "9".repeat(36) + ".25",
                    "9".repeat(36) + ".25"),
            new Sample("string", "žluť", "žluť"),
            new Sample("binary", ByteBuffer.wrap(new byte[] {0, -1}), "00FF"),
            new Sample("fixed[2]", new byte[] {1, -2}, "01FE"),
            new Sample("uuid", new UUID(-1, 1), "ffffffff-ffff-ffff-0000-000000000001"),
            new Sample("date", LocalDate.of(1500, 2, 3), "1500-02-03"),
            new Sample("time", LocalTime.parse("23:59:59.999999"), "23:59:59.999999"),
            new Sample("timestamp", EARLY, "1960-03-04 05:06:07.123456"),
            new Sample("timestamptz", EARLY.atOffset(ZoneOffset.UTC), "1960-03-04 05:06:07.123456 Z"),
            new Sample("timestamp_ns", EARLY.plusNanos(789), "1960-03-04 05:06:07.123456"),
            new Sample("timestamp_ns", LATE.plusNanos(789), "2024-03-04 05:06:07.123456"),
            new Sample("timestamptz_ns", EARLY.plusNanos(789).atOffset(ZoneOffset.UTC), "1960-03-04 05:06:07.123456 Z"),
            new Sample("timestamptz_ns", LATE.plusNanos(789).atOffset(ZoneOffset.UTC), "2024-03-04 05:06:07.123456 Z"));

    @InEachFormat
    void everyTypeIsReadAloneAndInAList(FileFormat format) {
        create(3, schema -> {
            for (int i = 0; i < SAMPLES.size(); i++) {
                Type type = Types.fromPrimitiveString(SAMPLES.get(i).type());
                schema.addColumn("one " + i, type).addColumn("many" + i, Types.ListType.ofOptional(1, type));
            }
            return schema.addColumn("nothing", Types.UnknownType.get());
        });
        List<Object> values = new ArrayList<>(List.of(1));
        List<String> shown = new ArrayList<>(List.of("1"));
        for (Sample sample : SAMPLES) {
            values.addAll(List.of(sample.value(), Arrays.asList(sample.value(), null)));
            shown.addAll(List.of(sample.shown(), "[" + sample.json() + ",null]"));
        }
        shown.add("NULL");
        append(format, record(values.toArray()), record(2));

        List<String> rows = rows(source());
        assertThat(Json.display(rows.get(0)).split("\\|")).containsExactlyElementsOf(shown);
        assertThat(rows.get(1)).isEqualTo("2" + "|NULL".repeat(shown.size() - 1));
        assertThatThrownBy(() -> insert(List.of(Arrays.asList(new Object[shown.size()]))))
                .hasMessageContainingAll("Iceberg type", "not supported");
    }

    @InEachFormat
    void nestedMembersFollowTheirIds(FileFormat format) {
        Types.StructType point = Types.StructType.of(
                optional(11, "x", Types.IntegerType.get()),
                optional(12, "y", Types.FloatType.get()),
                optional(13, "z z", Types.StringType.get()));
        create(
                2,
                schema -> schema.addColumn("one", point)
                        .addColumn("list", Types.ListType.ofOptional(1, point))
                        .addColumn("map", Types.MapType.ofOptional(1, 2, Types.DateType.get(), point)));
        Record value = struct(point, 1, 0.5f, "old");
        append(format, record(1, value, List.of(value), Map.of(LocalDate.EPOCH, value)));
        for (String parent : List.of("one", "list.element", "map.value")) {
            evolve(schema -> schema.updateColumn(parent + ".x", Types.LongType.get())
                    .updateColumn(parent + ".y", Types.DoubleType.get())
                    .renameColumn(parent + ".x", "y")
                    .renameColumn(parent + ".y", "x")
                    .deleteColumn(parent + ".z z"));
            evolve(schema -> schema.addColumn(parent, "z z", Types.StringType.get()));
        }

        String now = "{\"x\":5.000000000000000e-01,\"y\":1,\"z z\":null}";
        assertThat(rows(source()))
                .map(Json::display)
                .containsExactly("1|" + now + "|[" + now + "]|{\"1970-01-01\":" + now + "}");
    }

    @InEachFormat
    void fieldsAddedLaterHaveTheirInitialDefaults(FileFormat format) {
        Types.StructType box = Types.StructType.of(optional(1, "a", Types.IntegerType.get()));
        create(3, schema -> schema.addColumn("box", box));
        append(format, record(1, struct(box, 5)), record(2));
        evolve(schema -> schema.addRequiredColumn("day", Types.DateType.get(), Literal.of("2020-01-02"))
                .addColumn("key", Types.UUIDType.get(), Literal.of(new UUID(0, 1))));
        evolve(schema -> schema.updateColumnDefault("day", Literal.of("2030-01-01")));
        String defaults = "|2020-01-02|" + new UUID(0, 1);
        assertThat(rows(source())).containsExactly("1|{\"a\":5}" + defaults, "2|NULL" + defaults);

        evolve(schema -> schema.addColumn("box", "b", Types.StringType.get(), Literal.of("new")));
        if (format == FileFormat.ORC) {
            assertThatThrownBy(() -> column(1)).hasMessageContainingAll(".orc", "default value", "not supported");
        } else {
            assertThat(column(1)).containsExactly("NULL", "{\"a\":5,\"b\":\"new\"}");
        }
    }

    /** Iceberg writes none to ORC. */
    @ParameterizedTest
    @EnumSource(
            value = FileFormat.class,
            names = {"PARQUET", "AVRO"})
    void variantsAreRead(FileFormat format) {
        create(3, schema -> schema.addColumn("v", Types.VariantType.get()));
        append(format, variants().toArray(Record[]::new));

        assertThat(rows(source())).containsExactly("1|{\"A\":\"x\",\"a\":7}", "2|null", "3|NULL");
    }

    @Test
    void shreddedVariantsAreRead() throws IOException {
        create(3, schema -> schema.addColumn("v", Types.VariantType.get()));
        var writer = Parquet.writeData(newFile(FileFormat.PARQUET).encryptingOutputFile())
                .forTable(table().iceberg())
                .createWriterFunc(GenericParquetWriter::create)
                .variantShreddingFunc(
                        (id, name) -> MessageTypeParser.parseMessageType("""
                        message m { optional group typed_value {
                          required group a { optional binary value; optional int32 typed_value; } } }""").getType(0))
                .<Record>build();
        DataFile file = written(writer, variants()).dataFiles().get(0);
        alter(table -> table.newAppend().appendFile(file).commit());

        assertThat(rows(source())).containsExactly("1|{\"A\":\"x\",\"a\":7}", "2|null", "3|NULL");
    }

    private List<Record> variants() {
        VariantMetadata keys = Variants.metadata("A", "a");
        ShreddedObject object = Variants.object(keys);
        object.put("a", Variants.of(7));
        object.put("A", Variants.of("x"));
        return List.of(record(1, Variant.of(keys, object)), record(2, Variant.of(keys, Variants.ofNull())), record(3));
    }

    @Test
    void namesThatTheWarehouseWouldConfuseAreToldApart() {
        Types.StructType pair = Types.StructType.of(
                optional(1, "a", Types.IntegerType.get()), optional(2, "A", Types.IntegerType.get()));
        create(
                2,
                schema -> schema.addColumn("ID", Types.IntegerType.get())
                        .addColumn("file_row_number", Types.LongType.get())
                        .addColumn("pair", pair));
        DataFile file = append(FileFormat.PARQUET, record(1, 2, 1L, struct(pair, 3, 4)), record(5, 6, 0L));
        addDeletes(positionFile(FileFormat.PARQUET, file, List.of(1L)));

        assertThat(rows(source())).containsExactly("1|2|1|{\"A\":4,\"a\":3}");
    }

    @InEachFormat
    void rowsKeepTheirIdsWhenFirnRewritesTheirFile(FileFormat format) {
        create(3, schema -> schema);
        append(format, record(10), record(11));
        append(format, record(12));
        List<String> before = rows(source().withLineage());
        alter(new FileRewriter(table(), workspace).rewriteAll(file -> true));

        assertThat(rows(source().withLineage())).isEqualTo(before).containsExactly("10|0|1", "11|1|1", "12|2|2");
    }

    @InEachFormat
    void aFileThatWasCutShortIsNamed(FileFormat format) throws IOException {
        create(2, schema -> schema);
        DataFile file = append(format, record(1), record(2));
        Path path = Path.of(file.location().replaceFirst("^file:/+", "/"));
        byte[] bytes = Files.readAllBytes(path);
        Files.write(path, Arrays.copyOf(bytes, bytes.length - 20));

        assertThatThrownBy(() -> rows(source())).hasMessageContainingAll(file.location(), "damaged");
    }

    @Test
    void whatCannotBeReadIsRefusedByName() {
        create(3, schema -> schema);
        DataFile file = dataFile(FileFormat.PARQUET, List.of(record(1)));
        alter(table -> table.newAppend()
                .appendFile(DataFiles.builder(table.spec())
                        .copy(file)
                        .withEncryptionKeyMetadata(ByteBuffer.allocate(1))
                        .build())
                .commit());
        assertThatThrownBy(() -> rows(source())).hasMessageContainingAll(file.location(), "encrypted");

        evolve(schema -> schema.addColumn("shape", Types.GeometryType.crs84()));
        assertThatThrownBy(() -> rows(source())).hasMessageContainingAll("shape", "geometry", "not supported");
    }

    @Test
    void aTableThatIsPartitionedByAUuidAlreadyIsReadAndWritten() {
        create(TableLayout.DEFAULT, TableColumn.of("CODE", SqlType.UUID), TableColumn.of("N", SqlType.BIGINT));
        alter(table -> table.updateSpec().addField("code").commit());
        UUID high = UUID.fromString("ffffffff-0000-0000-0000-000000000001");
        alter(new TablePartitioning(table().metadata())
                .partitionedBy(List.of(PartitionTerm.identity("CODE"), PartitionTerm.identity("N"))));

        insert(List.of(row(high, 1L), row(new UUID(0, 2), 2L)));

        assertThat(rows(where(
                        Plan.Scan.of(source()), code -> Exprs.equal(code, new Expr.Constant(high, SqlType.UUID)))))
                .containsExactly(high + "|1");
    }
}
