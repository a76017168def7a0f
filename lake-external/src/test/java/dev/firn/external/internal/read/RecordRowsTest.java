package dev.firn.external.internal.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.api.Field;
import dev.firn.api.Position;
import dev.firn.api.Row;
import dev.firn.api.SqlType;
import dev.firn.engine.spi.warehouse.Cancellation;
import dev.firn.external.FileFormatSpec;
import dev.firn.external.LoadOptions;
import dev.firn.external.internal.format.Compression;
import dev.firn.external.internal.format.FileFormat;
import dev.firn.external.internal.format.FormatOptions;
import dev.firn.external.internal.read.batch.FileTally;
import dev.firn.external.internal.read.batch.RecordColumns;
import dev.firn.external.internal.read.record.ListingColumns;
import dev.firn.external.internal.read.record.LocalCopy;
import dev.firn.external.internal.read.record.RecordLayout;
import dev.firn.external.internal.read.record.Records;
import dev.firn.sql.spi.json.Json;
import dev.firn.sql.spi.syntax.Option;
import dev.firn.sql.spi.syntax.Options;
import dev.firn.volume.spi.file.StoredFile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SortedMap;
import java.util.StringJoiner;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;
import org.apache.orc.storage.common.type.HiveDecimal;
import org.apache.orc.storage.ql.exec.vector.BytesColumnVector;
import org.apache.orc.storage.ql.exec.vector.DecimalColumnVector;
import org.apache.orc.storage.ql.exec.vector.ListColumnVector;
import org.apache.orc.storage.ql.exec.vector.TimestampColumnVector;
import org.apache.orc.storage.ql.exec.vector.VectorizedRowBatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a script cannot write: exact bytes. */
class RecordRowsTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"gz", "bzip2", "zstd", "deflate"})
    void compressionIsDetectedAndATornFileIsRefused(String codec) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new CompressorStreamFactory().createCompressorOutputStream(codec, bytes)) {
            out.write("a\nb\n".getBytes(UTF_8));
        }
        assertThat(read(bytes.toByteArray())).containsExactly("{'c1':'a'}", "{'c1':'b'}");
        assertThatThrownBy(() -> read(Arrays.copyOf(bytes.toByteArray(), bytes.size() - 2)))
                .hasMessageContaining("cannot be decompressed");
    }

    @Test
    void brotliIsReadWhenNamed() throws IOException {
        assertThat(read(HexFormat.of().parseHex("8b0080610a03"), "COMPRESSION=BROTLI"))
                .containsExactly("{'c1':'a'}");
    }

    @Test
    void textThatStartsLikeACompressedFileIsStillText() throws IOException {
        assertThat(read("x^2")).containsExactly("{'c1':'x^2'}");
        assertThat(read("BZh9,1")).containsExactly("{'c1':'BZh9','c2':'1'}");
    }

    @Test
    void aByteOrderMarkAndCarriageReturnsAreNoData() throws IOException {
        assertThat(read("\uFEFFa,b\r\nc,d\r\n")).containsExactly("{'c1':'a','c2':'b'}", "{'c1':'c','c2':'d'}");
        assertThat(read("\uFEFF{}\r\n", "TYPE=JSON")).containsExactly("{}");
        assertThat(read("\uFEFF", "TYPE=XML")).isEmpty();
    }

    @Test
    void otherEncodingsAreDecoded() throws IOException {
        assertThat(read("é".getBytes(UTF_16), "ENCODING=UTF16")).containsExactly("{'c1':'é'}");
        assertThat(read("é".getBytes(ISO_8859_1), "ENCODING=iso-8859-1")).containsExactly("{'c1':'é'}");
        assertThat(read(new byte[] {(byte) 0x80}, "ENCODING=WINDOWS1252")).containsExactly("{'c1':'€'}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"CSV", "JSON", "XML"})
    void aBadByteIsFoundWhereItIs(String type) {
        byte[] bytes = ((type.equals("XML") ? "<a>" : "") + "1\n".repeat(50_000) + "\"é\"").getBytes(ISO_8859_1);
        assertThatThrownBy(() -> read(bytes, "TYPE=" + type))
                .hasMessageStartingWith("File f is malformed at line 50001, column 2: the bytes there are not valid");
    }

    @Test
    void aBadByteIsReplacedWhenAsked() throws IOException {
        assertThat(read("aé".getBytes(ISO_8859_1), "REPLACE_INVALID_CHARACTERS=TRUE"))
                .containsExactly("{'c1':'a\uFFFD'}");
    }

    @Test
    void anyEnclosedTextComesBackAcrossBufferBoundaries() throws IOException {
        Random random = new Random(7);
        List<String> letters = List.of("a", "\"", "|", "||", "\\", "\n", "\r", " ", "é", "😀");
        StringBuilder file = new StringBuilder();
        List<String> expected = new ArrayList<>();
        for (int row = 0; row < 5000; row++) {
            SortedMap<String, Object> record = Json.newObject();
            StringJoiner line = new StringJoiner("||", "", "\r\n");
            for (int column = 1; column <= 3; column++) {
                StringBuilder field = new StringBuilder();
                random.ints(random.nextInt(8), 0, letters.size()).forEach(i -> field.append(letters.get(i)));
                record.put("c" + column, field.toString());
                line.add('"' + field.toString().replace("\"", "\"\"") + '"');
            }
            file.append(line);
            expected.add(Json.text(record).replace('"', '\''));
        }
        assertThat(read(file.toString(), "FIELD_DELIMITER=||", "FIELD_OPTIONALLY_ENCLOSED_BY=0x22"))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"CSV", "JSON", "XML"})
    void aSmallFileThatUnpacksToAnEndlessRecordIsRefused(String type) throws IOException {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        try (OutputStream out = Compression.ZSTD.create(file)) {
            out.write((type.equals("XML") ? "<a>" : "[").getBytes(UTF_8));
            byte[] block =
                    (type.equals("XML") ? "<b/>" : "1111").repeat(1 << 18).getBytes(UTF_8);
            for (int megabytes = 0; megabytes < 300; megabytes++) {
                out.write(block);
            }
        }
        assertThatThrownBy(() -> read(file.toByteArray(), "TYPE=" + type)).hasMessageContaining("longer than 128 MB");
    }

    @Test
    void deepNestingAndExternalEntitiesAreRefused() throws IOException {
        assertThat(read("[".repeat(1000) + "]".repeat(1000), "TYPE=JSON")).hasSize(1);
        assertThatThrownBy(() -> read("[".repeat(1001), "TYPE=JSON")).hasMessageContaining("more than 1000 levels");
        Path other = Files.writeString(folder.resolve("other"), "private");
        assertThatThrownBy(
                        () -> read("<!DOCTYPE a [<!ENTITY e SYSTEM '" + other.toUri() + "'>]><a>&e;</a>", "TYPE=XML"))
                .hasMessageContaining("malformed")
                .hasMessageNotContaining("private");
    }

    @Test
    void avroGivesItsLogicalTypesAndIsRefusedWhenCutShort() throws IOException {
        Schema schema = new Schema.Parser().parse("""
{"type": "record", "name": "r", "fields": [
  {"name": "d", "type": {"type": "int", "logicalType": "date"}},
  {"name": "n", "type": ["null", {"type": "bytes", "logicalType": "decimal", "precision": 4, "scale": 2}]},
  {"name": "m", "type": {"type": "map", "values": "string"}}]}""");
        GenericData.Record record = new GenericData.Record(schema);
        record.put("d", -1);
        record.put("n", ByteBuffer.wrap(new byte[] {-1}));
        record.put("m", Map.of("k", "é"));
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        try (DataFileWriter<Object> writer = new DataFileWriter<>(new GenericDatumWriter<>(schema))) {
            writer.create(schema, file).append(record);
            writer.sync();
            writer.append(record);
        }
        byte[] whole = file.toByteArray();
        assertThat(read(whole, "TYPE=AVRO")).hasSize(2).containsOnly("{'d':'1969-12-31','m':{'k':'é'},'n':-0.01}");
        assertThat(members(schema)).containsExactly("\"1970-01-01\"", null);
        for (int missing = 1; missing < 27; missing++) {
            byte[] torn = Arrays.copyOf(whole, whole.length - missing);
            assertThatThrownBy(() -> read(torn, "TYPE=AVRO")).hasMessageContaining("cut short");
        }
    }

    @Test
    void orcGivesItsTypesAndIsRefusedWhenCutShort() throws IOException {
        TypeDescription schema = TypeDescription.fromString("struct<t:timestamp,n:decimal(22,2),l:array<string>>");
        Configuration settings = new Configuration(false);
        RawLocalFileSystem local = new RawLocalFileSystem();
        local.initialize(URI.create("file:///"), settings);
        Path file = folder.resolve("written");
        try (org.apache.orc.Writer writer = OrcFile.createWriter(
                new org.apache.hadoop.fs.Path(file.toUri()),
                OrcFile.writerOptions(settings)
                        .fileSystem(local)
                        .useUTCTimestamp(true)
                        .setSchema(schema))) {
            VectorizedRowBatch batch = schema.createRowBatch();
            batch.size = 1;
            ((TimestampColumnVector) batch.cols[0])
                    .set(0, java.sql.Timestamp.from(Instant.parse("1969-07-20T20:17:40.123456Z")));
            ((DecimalColumnVector) batch.cols[1]).set(0, HiveDecimal.create("12345678901234567890.12"));
            ListColumnVector list = (ListColumnVector) batch.cols[2];
            list.lengths[0] = 2;
            ((BytesColumnVector) list.child).setVal(0, "é".getBytes(UTF_8));
            list.child.noNulls = false;
            list.child.isNull[1] = true;
            writer.addRowBatch(batch);
        }
        byte[] whole = Files.readAllBytes(file);
        assertThat(read(whole, "TYPE=ORC"))
                .containsExactly("{'l':['é',null],'n':" + Json.MARK
                        + "12345678901234567890.12,'t':'1969-07-20 20:17:40.123456'}");
        assertThatThrownBy(() -> read(Arrays.copyOf(whole, whole.length / 2), "TYPE=ORC"))
                .hasMessageContaining("ORC footer");
    }

    /** Returns the first two fields of an Avro record whose second is null, as a load by name gets them. */
    private List<String> members(Schema schema) throws IOException {
        GenericData.Record record = new GenericData.Record(schema);
        record.put("d", 0);
        record.put("m", Map.of());
        Path path = folder.resolve("null.avro");
        try (DataFileWriter<Object> writer = new DataFileWriter<>(new GenericDatumWriter<>(schema))) {
            writer.create(schema, path.toFile()).append(record);
        }
        RecordLayout layout = new RecordLayout(
                List.of(new Field("d", SqlType.DATE), new Field("n", SqlType.VARIANT)),
                LoadOptions.Match.CASE_SENSITIVE);
        LocalCopy file = new LocalCopy(path, ListingColumns.row(new StoredFile("f", 1, "etag", Instant.EPOCH), ""));
        try (Records records = new RecordSource(
                        FormatOptions.defaults(FileFormatSpec.Type.AVRO), layout, new Cancellation())
                .open(file)) {
            return ((Records.Fields) records.next().orElseThrow()).values();
        }
    }

    private List<String> read(String content, String... options) throws IOException {
        return read(content.getBytes(UTF_8), options);
    }

    private List<String> read(byte[] content, String... options) throws IOException {
        List<Option> written = Arrays.stream(options)
                .map(option -> option.split("=", 2))
                .map(parts -> new Option(parts[0], new Option.Text(parts[1]), Position.NONE))
                .toList();
        FileFormat format = FormatOptions.read(new Options(written, Position.NONE));
        Row listed = ListingColumns.row(new StoredFile("f", content.length, "etag", Instant.EPOCH), "");
        List<FileTally> files =
                List.of(new FileTally(0, new LocalCopy(Files.write(folder.resolve("f"), content), listed), 1));
        List<String> values = new ArrayList<>();
        try (RecordRows rows = new RecordRows(
                new RecordSource(format, RecordLayout.FREE, new Cancellation()),
                files,
                RecordColumns.of(List.of(RecordColumns.WHOLE)),
                false)) {
            rows.forEachRemaining(row -> values.add(row.text(2).replace('"', '\'')));
        }
        return values;
    }
}
