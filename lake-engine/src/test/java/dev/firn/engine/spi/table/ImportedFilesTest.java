package dev.firn.engine.spi.table;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.sql.spi.plan.Exprs;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Types;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;
import org.apache.orc.storage.ql.exec.vector.LongColumnVector;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;

/** Files that were written without Iceberg and then added to a table, as when a Hive table is migrated. */
class ImportedFilesTest extends OtherWriterFixture {
    private void mapNames() {
        property(TableProperties.DEFAULT_NAME_MAPPING, NameMappingParser.toJson(MappingUtil.create(schema())));
    }

    private Path newPath(FileFormat format) throws IOException {
        Path path = Path.of(newFile(format).encryptingOutputFile().location().replaceFirst("^file:/+", "/"));
        Files.createDirectories(path.getParent());
        return path;
    }

    private void add(Path path, String partition) throws IOException {
        DataFile file = DataFiles.builder(table().metadata().spec())
                .withPath(path.toString())
                .withPartitionPath(partition)
                .withFileSizeInBytes(Files.size(path))
                .withRecordCount(1)
                .build();
        alter(table -> table.newAppend().appendFile(file).commit());
    }

    private void addParquet(String partition, String columns, Consumer<Group> fill) throws IOException {
        MessageType type = MessageTypeParser.parseMessageType("message hive {" + columns + "}");
        Path path = newPath(FileFormat.PARQUET);
        try (var writer = ExampleParquetWriter.builder(new org.apache.hadoop.fs.Path(path.toUri()))
                .withType(type)
                .build()) {
            Group row = new SimpleGroup(type);
            fill.accept(row);
            writer.write(row);
        }
        add(path, partition);
    }

    @Test
    void columnsAreFoundByTheNameMappingAndPartitionValuesByTheManifest() throws IOException {
        create(2, schema -> schema.addColumn("land", Types.StringType.get()).addColumn("day", Types.DateType.get()));
        alter(table -> table.updateSpec().addField("land").addField("day").commit());
        addParquet(
                "land=cz/day=2024-01-01",
                "optional int32 extra; optional int32 id;",
                row -> row.append("extra", 9).append("id", 1));
        addParquet(
                "land=de/day=__HIVE_DEFAULT_PARTITION__",
                "optional int32 extra; optional int32 id;",
                row -> row.append("id", 2));
        addAvro("land=fr/day=2024-01-03", 3);
        addOrc("land=it/day=2024-01-04", 4);
        assertThatThrownBy(() -> rows(source())).hasMessageContainingAll("no field ids", "schema.name-mapping.default");

        mapNames();
        evolve(schema -> schema.renameColumn("id", "n"));
        assertThat(rows(source()))
                .containsExactly("1|cz|2024-01-01", "2|de|NULL", "3|fr|2024-01-03", "4|it|2024-01-04");
        delete(id -> Exprs.equal(id, Exprs.of(3L)));
        assertThat(column(1)).containsExactly("cz", "de", "it");
    }

    private void addAvro(String partition, int id) throws IOException {
        var type = SchemaBuilder.record("hive")
                .fields()
                .requiredInt("extra")
                .optionalInt("id")
                .endRecord();
        Path path = newPath(FileFormat.AVRO);
        try (DataFileWriter<Object> writer = new DataFileWriter<>(new GenericDatumWriter<>(type))) {
            writer.create(type, path.toFile())
                    .append(new GenericRecordBuilder(type)
                            .set("extra", 9)
                            .set("id", id)
                            .build());
        }
        add(path, partition);
    }

    private void addOrc(String partition, int id) throws IOException {
        TypeDescription type = TypeDescription.fromString("struct<extra:int,id:int>");
        Path path = newPath(FileFormat.ORC);
        Configuration settings = new Configuration(false);
        try (RawLocalFileSystem local = new RawLocalFileSystem()) {
            local.initialize(URI.create("file:///"), settings);
            try (var writer = OrcFile.createWriter(
                    new org.apache.hadoop.fs.Path(path.toUri()),
                    OrcFile.writerOptions(settings).fileSystem(local).setSchema(type))) {
                var batch = type.createRowBatch();
                ((LongColumnVector) batch.cols[1]).vector[batch.size++] = id;
                writer.addRowBatch(batch);
            }
        }
        add(path, partition);
    }

    @Test
    void oldEncodingsOfTimesTextAndListsAreRead() throws IOException {
        create(
                2,
                schema -> schema.addColumn("at", Types.TimestampType.withZone())
                        .addColumn("millis", Types.TimestampType.withoutZone())
                        .addColumn("text", Types.StringType.get())
                        .addColumn("bytes", Types.BinaryType.get())
                        .addColumn("list", Types.ListType.ofOptional(1, Types.IntegerType.get()))
                        .addColumn(
                                "box",
                                Types.StructType.of(
                                        optional(1, "at", Types.TimestampType.withZone()),
                                        optional(2, "text", Types.StringType.get()))));
        mapNames();
        Binary noon = new NanoTime(2_440_587, 12 * 3_600_000_000_000L + 1_999).toBinary();
        addParquet("", """
                optional int32 id (INTEGER(8, true)); optional int96 at; optional int64 millis (TIMESTAMP(MILLIS, true));
                optional binary text; optional binary bytes (STRING); optional group list (LIST) { repeated int32 array; }
                optional group box { optional int96 at; optional binary text; optional int32 extra; }""", row -> {
            row.append("id", 1)
                    .append("at", noon)
                    .append("millis", 1500L)
                    .append("text", "é")
                    .append("bytes", "é");
            row.addGroup("list").append("array", 1).append("array", 2);
            row.addGroup("box").append("at", noon).append("text", "é").append("extra", 9);
        });

        String at = "1969-12-31 12:00:00.000001 Z";
        assertThat(rows(source()))
                .containsExactly(
                        "1|" + at + "|1970-01-01 00:00:01.500|é|C3A9|[1,2]|{\"at\":\"" + at + "\",\"text\":\"é\"}");
    }

    @Test
    void aColumnOfAnotherTypeIsRefusedAndNotRounded() throws IOException {
        create(2, schema -> schema.addColumn("name", Types.StringType.get()));
        mapNames();
        addParquet(
                "",
                "optional double id; optional binary name (STRING);",
                row -> row.append("id", 1.5).append("name", "a"));

        assertThatThrownBy(() -> column(0)).hasMessageContaining("holds id, of type int, as DOUBLE");
        assertThat(column(1)).containsExactly("a");
    }
}
