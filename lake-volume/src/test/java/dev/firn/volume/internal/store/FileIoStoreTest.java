package dev.firn.volume.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.volume.internal.cache.FileCache;
import dev.firn.volume.spi.file.StoredFile;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.SupportsPrefixOperations;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileIoStoreTest {
    private static final String ROOT = "gs://b/";

    @TempDir
    Path folder;

    private FileCache cache;
    private FileIoStore store;

    @BeforeEach
    void open() throws IOException {
        cache = new FileCache(folder.resolve("cache"), 0);
        store = new FileIoStore(
                new FolderIo(Files.createDirectory(folder.resolve("bucket")).toString()), cache);
    }

    @AfterEach
    void close() {
        cache.close();
    }

    @Test
    void aFileIsWrittenListedReadAndDeleted() throws IOException {
        for (String name : List.of("one", "other")) {
            store.publish(Files.writeString(store.draft(ROOT), name), ROOT + name);
        }

        assertThat(store.list(ROOT + "on")).extracting(StoredFile::location).containsExactly(ROOT + "one");
        assertThat(store.read(ROOT + "other").orElseThrow()).asString(UTF_8).isEqualTo("other");
        store.delete(ROOT + "one");
        store.delete(ROOT + "one");
        assertThat(store.find(ROOT + "one")).isEmpty();
        assertThat(store.read(ROOT + "one")).isEmpty();
    }

    @Test
    void aConditionalWriteIsRefused() {
        assertThatThrownBy(() -> store.create(ROOT + "log", new byte[1]))
                .isInstanceOf(UnconditionalStoreException.class);
    }

    /** Lists files by their paths alone, as Azure's does, and fails to delete one that is gone. */
    private record FolderIo(String folder) implements SupportsPrefixOperations {
        @Override
        public InputFile newInputFile(String location) {
            return org.apache.iceberg.Files.localInput(file(location));
        }

        @Override
        public OutputFile newOutputFile(String location) {
            return org.apache.iceberg.Files.localOutput(file(location));
        }

        @Override
        public void deleteFile(String location) {
            if (!file(location).delete()) {
                throw new IllegalStateException(location);
            }
        }

        @Override
        public Iterable<FileInfo> listPrefix(String prefix) {
            return Stream.of(file(prefix).listFiles())
                    .map(file -> new FileInfo(file.getName(), file.length(), file.lastModified()))
                    .toList();
        }

        @Override
        public void deletePrefix(String prefix) {
            throw new AssertionError("Firn deletes only files that it names");
        }

        private File file(String location) {
            return new File(folder, location.substring(ROOT.length()));
        }
    }
}
