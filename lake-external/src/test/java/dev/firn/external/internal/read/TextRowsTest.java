package dev.firn.external.internal.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.api.Position;
import dev.firn.api.Row;
import dev.firn.engine.internal.warehouse.Cancellation;
import dev.firn.external.internal.format.FileFormat;
import dev.firn.external.internal.format.FormatOptions;
import dev.firn.sql.internal.json.Json;
import dev.firn.sql.internal.syntax.Option;
import dev.firn.sql.internal.syntax.Options;
import dev.firn.volume.internal.StoredFile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.SortedMap;
import java.util.StringJoiner;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a script cannot write: exact bytes. */
class TextRowsTest {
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

    private List<String> read(String content, String... options) throws IOException {
        return read(content.getBytes(UTF_8), options);
    }

    private List<String> read(byte[] content, String... options) throws IOException {
        List<Option> written = Arrays.stream(options)
                .map(option -> option.split("=", 2))
                .map(parts -> new Option(parts[0], new Option.Text(parts[1]), Position.NONE))
                .toList();
        FileFormat.Textual format = (FileFormat.Textual) FormatOptions.read(new Options(written, Position.NONE));
        Row listed = FileColumns.row(new StoredFile("f", content.length, "etag", Instant.EPOCH), "");
        List<FileTally> files =
                List.of(new FileTally(0, new LocalCopy(Files.write(folder.resolve("f"), content), listed), 1));
        List<String> values = new ArrayList<>();
        try (RecordRows rows = new RecordRows(
                new RecordSource(format, Layout.FREE, new Cancellation()),
                files,
                RecordColumns.of(List.of(RecordColumns.WHOLE)),
                false)) {
            rows.forEachRemaining(row -> values.add(row.text(2).replace('"', '\'')));
        }
        return values;
    }
}
