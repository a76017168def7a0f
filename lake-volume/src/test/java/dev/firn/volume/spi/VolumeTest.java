package dev.firn.volume.spi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.volume.spi.file.FileOperation;
import dev.firn.volume.spi.file.FileOperation.Kind;
import dev.firn.volume.spi.file.StoredFile;
import dev.firn.volume.spi.location.StorageLocation;
import dev.firn.volume.spi.location.VolumeSettings;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.iceberg.io.SeekableInputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VolumeTest {
    private final List<FileOperation> seen = new CopyOnWriteArrayList<>();
    private final List<Thread> threads = new CopyOnWriteArrayList<>();
    private volatile IOException fault;

    @TempDir
    Path folder;

    private OpenVolumes volumes;
    private Volume volume;

    @BeforeEach
    void open() {
        volumes = new OpenVolumes(VolumeSettings.of(folder.resolve("cache"), 1000), operation -> {
            seen.add(operation);
            threads.add(Thread.currentThread());
            if (fault != null) {
                throw fault;
            }
        });
        volume = volumes.open(StorageLocation.local(folder.resolve("a b%20")));
    }

    @AfterEach
    void close() {
        volumes.close();
    }

    @Test
    void aFileAppearsOnlyWhenItsStreamIsClosed() throws IOException {
        String file = volume.resolve("t/metadata/m.json");
        try (OutputStream out = volume.io().newOutputFile(file).create()) {
            out.write(new byte[20_000]);
            out.write(7);
            assertThat(volume.list(volume.root())).isEmpty();
        }
        assertThat(volume.io().newInputFile(file).getLength()).isEqualTo(20_001);
        try (SeekableInputStream in = volume.io().newInputFile(file).newStream()) {
            assertThat(in.read()).isZero();
            assertThat(in.getPos()).isEqualTo(1);
            in.seek(20_000);
            assertThat(in.readAllBytes()).containsExactly(7);
        }
        assertThatThrownBy(() -> volume.io().newOutputFile(file).create()).hasMessageContaining("exists");
    }

    @Test
    void aListingTakesAPrefixOfAName() throws IOException {
        for (String name : List.of("log_old/a", "log/b", "other")) {
            write(name, "x");
        }
        assertThat(volume.list(volume.resolve("log")))
                .extracting(StoredFile::location)
                .containsExactly(volume.resolve("log/b"), volume.resolve("log_old/a"));
        assertThat(volume.list(volume.resolve("log/"))).hasSize(1);
        assertThat(volume.list(volume.resolve("none/"))).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"..", "../x", "a/../../x", "/x"})
    void aPathCannotClimbOut(String path) {
        assertThatThrownBy(() -> volume.resolve(path)).hasMessageContaining("not a plain relative path");
    }

    @Test
    void publishingMovesTheVeryFileAndDropsTheRest() throws IOException {
        Object identity;
        try (NewFiles files = volume.newFiles(volume.resolve("data"))) {
            Path kept = Files.writeString(files.directory().resolve("kept"), "rows");
            Files.writeString(files.directory().resolve("left"), "rows");
            identity = Files.readAttributes(kept, BasicFileAttributes.class).fileKey();
            files.publish(Map.of(kept, volume.resolve("data/k=1/f")));
        }
        try (LocalFiles local = volume.fetch(List.of(volume.resolve("data/k=1/f")))) {
            assertThat(Files.readAttributes(local.paths().get(0), BasicFileAttributes.class)
                            .fileKey())
                    .isEqualTo(identity);
        }
        assertThat(folder.resolve("a b%20/data").toFile().list()).containsExactly("k=1");
    }

    @Test
    void aFileThatChangedOrWentSinceItsListingIsRefused() throws IOException {
        write("f", "one");
        List<StoredFile> listed = volume.list(volume.root());
        write("f", "three");
        assertThatThrownBy(() -> volume.fetchListed(listed)).hasMessageContaining("has changed");
        volume.delete(volume.resolve("f"));
        assertThatThrownBy(() -> volume.fetchListed(listed)).hasMessageContaining("no longer exists");
    }

    @Test
    void theProbeTriesEachPermissionAndLeavesNothing() {
        volume.probe();
        assertThat(seen).extracting(FileOperation::kind).containsExactly(Kind.WRITE, Kind.READ, Kind.LIST, Kind.DELETE);
        assertThat(volume.list(volume.root())).isEmpty();
    }

    @Test
    void aFailedWriteNamesItsFileAndLeavesNothing() {
        fault = new IOException("No space left on device");
        assertThatThrownBy(() -> write("f", "x"))
                .hasMessageContaining(volume.resolve("f"))
                .isInstanceOfSatisfying(
                        FirnException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.OUT_OF_RESOURCES));
        assertThat(folder.resolve("a b%20")).isEmptyDirectory();
    }

    @Test
    void closingEndsTheTransferThreads() throws Exception {
        try (NewFiles files = volume.newFiles(volume.root())) {
            files.publish(Map.of(
                    Files.createFile(files.directory().resolve("1")), volume.resolve("1"),
                    Files.createFile(files.directory().resolve("2")), volume.resolve("2")));
        }
        volumes.close();
        assertThat(threads).hasSize(2).doesNotContain(Thread.currentThread());
        for (Thread thread : threads) {
            thread.join(60_000);
            assertThat(thread.isAlive()).isFalse();
        }
    }

    private void write(String path, String text) throws IOException {
        try (OutputStream out = volume.io().newOutputFile(volume.resolve(path)).createOrOverwrite()) {
            out.write(text.getBytes(StandardCharsets.UTF_8));
        }
    }
}
