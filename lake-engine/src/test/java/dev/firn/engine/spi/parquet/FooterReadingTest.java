package dev.firn.engine.spi.parquet;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.volume.spi.file.DamagedFileException;
import dev.firn.volume.spi.file.ParquetTrailer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FooterReadingTest {
    @TempDir
    Path dir;

    private Path file(byte[]... parts) throws IOException {
        Path file = Files.createTempFile(dir, "", ".parquet");
        for (byte[] part : parts) {
            Files.write(file, part, StandardOpenOption.APPEND);
        }
        return file;
    }

    private static FileMetaData footer() {
        List<RowGroup> groups = List.of(new RowGroup(List.of(), 0, 3), new RowGroup(List.of(), 0, 4));
        return new FileMetaData(1, List.of(new SchemaElement("table")), 0, groups).setCreated_by("a long-named writer");
    }

    @Test
    void rowsAreCountedByRowGroupsWhenTheFootersOwnCountIsZero() throws IOException {
        Path file = file(ParquetTrailer.magic(), ParquetFooters.tail(footer()));

        assertThat(ParquetFooters.rowCount(ParquetFooters.read(file))).isEqualTo(7);
    }

    @Test
    void aFooterThatShrinksLeavesNothingOfTheOldOne() throws IOException {
        Path file = file(ParquetTrailer.magic(), ParquetFooters.tail(footer()));

        FileMetaData changed = ParquetFooters.rewrite(file, footer -> footer.setCreated_by("short"));

        assertThat(ParquetFooters.read(file)).isEqualTo(changed).isEqualTo(footer().setCreated_by("short"));
        assertThat(file).hasSameBinaryContentAs(file(ParquetTrailer.magic(), ParquetFooters.tail(changed)));
    }

    @Test
    void aFileWithoutAFooterIsDamagedAndIsLeftAsItWas() throws IOException {
        byte[] text = "id,name\n1,one\n2,two\n".getBytes(US_ASCII);
        for (Path file : List.of(
                file(),
                file(ParquetTrailer.magic()),
                file(text),
                file(text, ParquetTrailer.after(0)),
                file(text, ParquetTrailer.after(-1)),
                file(text, ParquetTrailer.after(text.length)),
                file(text, ParquetTrailer.after(text.length + 1)),
                file(text, ParquetTrailer.after(Integer.MAX_VALUE)))) {
            byte[] before = Files.readAllBytes(file);

            assertThatThrownBy(() -> ParquetFooters.read(file)).isInstanceOf(DamagedFileException.class);
            assertThatThrownBy(() -> ParquetFooters.schema(file)).isInstanceOf(DamagedFileException.class);
            assertThatThrownBy(() -> ParquetFooters.rewrite(file, FileMetaData::clear))
                    .isInstanceOf(DamagedFileException.class);
            assertThat(file).hasBinaryContent(before);
        }
    }
}
