package dev.firn.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.it.peer.Minio;
import dev.firn.volume.spi.LocalFiles;
import dev.firn.volume.spi.NewFiles;
import dev.firn.volume.spi.OpenVolumes;
import dev.firn.volume.spi.Volume;
import dev.firn.volume.spi.file.FileInterceptor;
import dev.firn.volume.spi.file.StoredFile;
import dev.firn.volume.spi.location.Credentials;
import dev.firn.volume.spi.location.StorageLocation;
import dev.firn.volume.spi.location.VolumeSettings;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.io.SeekableInputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class S3VolumeIT {
    private static final int CACHE_BYTES = 100;

    private OpenVolumes volumes;
    private StorageLocation location;
    private Volume volume;

    @BeforeEach
    void open(@TempDir Path cache) {
        volumes = new OpenVolumes(VolumeSettings.of(cache, CACHE_BYTES), FileInterceptor.NONE);
        location = StorageLocation.of("s3compat://" + Minio.newBucket() + "/lake")
                .withEndpoint(Minio.endpoint().toString())
                .withCredentials(Credentials.of("env:AWS_ACCESS_KEY_ID", "env:AWS_SECRET_ACCESS_KEY"));
        volume = volumes.open(location);
    }

    @AfterEach
    void close() {
        volumes.close();
    }

    @Test
    void theDefaultChainAndTheStandardVariablesAreEnough() {
        Volume plain = volumes.open(StorageLocation.of(volume.root()));
        plain.probe();
        assertThat(plain.list(plain.root())).isEmpty();
    }

    @Test
    void aKeyMayHoldAnyCharacter() throws IOException {
        String file = write("a b+%20=*'é#?[1].json", "0123456789");
        assertThat(volume.list(volume.root())).extracting(StoredFile::location).containsExactly(file);
        try (SeekableInputStream in = volume.io().newInputFile(file).newStream()) {
            in.seek(7);
            assertThat(in).hasContent("789");
        }
    }

    @Test
    void aScanOfManyPagesAndFarMoreThanTheCacheSucceeds() throws IOException {
        try (NewFiles files = volume.newFiles(volume.root())) {
            Map<Path, String> locations = new HashMap<>();
            for (int i = 0; i < 1005; i++) {
                String name = "f" + i;
                locations.put(
                        Files.writeString(files.directory().resolve(name), volume.resolve(name)), volume.resolve(name));
            }
            files.publish(locations);
        }
        List<StoredFile> listed = volume.list(volume.root());
        assertThat(listed).hasSize(1005);
        try (LocalFiles local = volume.fetchListed(listed.subList(0, 50))) {
            for (int i = 0; i < 50; i++) {
                assertThat(local.paths().get(i)).hasContent(listed.get(i).location());
            }
        }
    }

    @Test
    void aFileThatChangedOrWentSinceItsListingIsRefused() throws IOException {
        String file = write("f", "one");
        List<StoredFile> listed = volume.list(volume.root());
        assertThat(volume.find(file).orElseThrow().etag())
                .isEqualTo(listed.get(0).etag());
        write("f", "two");
        assertThatThrownBy(() -> volume.fetchListed(listed)).hasMessageContaining("has changed");
        volume.delete(file);
        assertThatThrownBy(() -> volume.fetchListed(listed)).hasMessageContaining("no longer exists");
    }

    @Test
    void eachMistakeInALocationIsNamedWithoutItsKeys() {
        assertThatThrownBy(volumes.open(location.withCredentials(Credentials.of("someone", "hunter2")))::probe)
                .hasMessageContainingAll(volume.root(), "access is denied", "Check the credentials")
                .hasMessageNotContainingAny("someone", "hunter2");
        StorageLocation absent = StorageLocation.of("s3://no-such-bucket/").withEndpoint(location.endpoint());
        assertThatThrownBy(volumes.open(absent)::probe).hasMessageContaining("the bucket does not exist");
    }

    @Test
    void closingLeavesNoThread() throws Exception {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        volume.probe();
        volume.fetch(List.of(write("a", "1"), write("b", "2"))).close();
        volumes.close();
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            if (!before.contains(thread)) {
                thread.join(10_000);
                assertThat(thread.isAlive()).as(thread.getName()).isFalse();
            }
        }
    }

    private String write(String path, String text) throws IOException {
        try (OutputStream out = volume.io().newOutputFile(volume.resolve(path)).createOrOverwrite()) {
            out.write(text.getBytes(UTF_8));
        }
        return volume.resolve(path);
    }
}
