package dev.firn.engine.spi.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.junit.jupiter.api.Test;

/** Files of other writers, which do not say their own names, in the place of others of the same length and row count. */
class SwappedFilesTest extends OtherWriterFixture {
    private void assertSwapIsNoticed(ContentFile<?> file, ContentFile<?> other) throws IOException {
        Files.copy(path(other), path(file), StandardCopyOption.REPLACE_EXISTING);

        assertThatThrownBy(() -> rows(source())).hasMessageContainingAll(file.location(), "is damaged");
    }

    private static Path path(ContentFile<?> file) {
        return Path.of(file.location().substring("file://".length()));
    }

    @Test
    void aDataFileIsKnownByItsBounds() throws IOException {
        create(2, schema -> schema);
        DataFile one = append(FileFormat.PARQUET, record(1));
        DataFile two = append(FileFormat.PARQUET, record(2));
        assertThat(rows(source())).containsExactly("1", "2");
        assertThat(one.fileSizeInBytes()).isEqualTo(two.fileSizeInBytes());

        assertSwapIsNoticed(one, two);
    }

    @Test
    void aPositionDeleteFileIsKnownByThePathsInIt() throws IOException {
        create(2, schema -> schema);
        DeleteFile one =
                positionFile(FileFormat.PARQUET, append(FileFormat.PARQUET, record(1), record(2)), List.of(0L));
        DeleteFile two =
                positionFile(FileFormat.PARQUET, append(FileFormat.PARQUET, record(3), record(4)), List.of(1L));
        addDeletes(one);
        addDeletes(two);
        assertThat(rows(source())).containsExactly("2", "3");

        assertSwapIsNoticed(one, two);
    }
}
