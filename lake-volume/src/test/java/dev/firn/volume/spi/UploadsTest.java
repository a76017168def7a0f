package dev.firn.volume.spi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.volume.spi.location.StorageLocation;
import dev.firn.volume.spi.location.VolumeSettings;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UploadsTest {
    private final CountDownLatch arrivals = new CountDownLatch(2);
    private volatile String refused = "";

    @TempDir
    Path folder;

    private OpenVolumes volumes;
    private Volume volume;

    /** No write goes through before a second has begun. */
    @BeforeEach
    void open() {
        volumes = new OpenVolumes(VolumeSettings.of(folder.resolve("cache"), 1000), operation -> {
            arrivals.countDown();
            try {
                arrivals.await();
            } catch (InterruptedException e) {
                throw new IOException(e);
            }
            if (operation.location().equals(refused)) {
                throw new IOException("refused");
            }
        });
        volume = volumes.open(StorageLocation.local(folder.resolve("volume")));
    }

    @AfterEach
    void close() {
        volumes.close();
    }

    @Test
    void filesTravelSideBySideAndReadingOneWaitsForIt() throws IOException {
        try (Uploads uploads = volume.uploads()) {
            startTwo(uploads);
            try (InputStream in =
                    uploads.io().newInputFile(volume.resolve("list")).newStream()) {
                assertThat(in).hasContent("names");
            }
            uploads.finish();
            assertThat(folder.resolve("volume/data/rows")).hasContent("rows");
            assertThat(volume.drafts(volume.resolve("data/"))).isEmpty();
        }
    }

    @Test
    void oneFailureFailsTheWholeHoweverOftenItIsAsked() throws IOException {
        refused = volume.resolve("data/rows");
        try (Uploads uploads = volume.uploads()) {
            startTwo(uploads);
            assertThatThrownBy(uploads::finish).hasMessageContaining("data/rows: refused");
            assertThatThrownBy(uploads::finish).hasMessageContaining("data/rows: refused");
        }
        assertThat(folder.resolve("volume/data")).isEmptyDirectory();
    }

    private void startTwo(Uploads uploads) throws IOException {
        Path rows = Files.writeString(uploads.drafts(volume.resolve("data")).resolve("draft"), "rows");
        uploads.publish(Map.of(rows, volume.resolve("data/rows")));
        try (OutputStream out =
                uploads.io().newOutputFile(volume.resolve("list")).createOrOverwrite()) {
            out.write("names".getBytes(StandardCharsets.UTF_8));
        }
    }
}
