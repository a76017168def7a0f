package dev.firn.volume.spi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.volume.spi.file.FileInterceptor;
import dev.firn.volume.spi.location.VolumeSettings;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConditionalWritesTest {
    @TempDir
    Path folder;

    @Test
    void ofWritersThatRaceForAFileExactlyOneWins() {
        try (OpenVolumes volumes =
                new OpenVolumes(VolumeSettings.of(folder.resolve("cache"), 0), FileInterceptor.NONE)) {
            Volume volume = volumes.open(folder.resolve("v").toString(), Map.of());
            String file = volume.resolve("log/1");
            assertThat(volume.read(file)).isEmpty();

            List<Integer> winners = IntStream.range(0, 16)
                    .parallel()
                    .filter(writer -> volume.create(file, new byte[] {(byte) writer}))
                    .boxed()
                    .toList();

            assertThat(winners).hasSize(1);
            assertThat(volume.read(file).orElseThrow()).containsExactly(winners.get(0));
            assertThat(folder.resolve("v/log").toFile().list()).containsExactly("1");
        }
    }
}
