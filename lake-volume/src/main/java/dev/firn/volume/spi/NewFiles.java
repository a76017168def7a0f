package dev.firn.volume.spi;

import dev.firn.volume.spi.file.Folders;
import java.nio.file.Path;
import java.util.Map;

/** An empty local folder to write files in, and the way to make them files of a volume. */
public final class NewFiles implements AutoCloseable {
    private final Volume volume;
    private final Path directory;

    NewFiles(Volume volume, Path directory) {
        this.volume = volume;
        this.directory = directory;
    }

    /** Returns the folder. On a local volume it lies in the volume, so that publishing copies nothing. */
    public Path directory() {
        return directory;
    }

    /**
     * Moves finished files out of the folder, each to its location, durably and in parallel. If this fails, some may
     * have arrived.
     */
    public void publish(Map<Path, String> locations) {
        volume.publish(locations);
    }

    /** Removes the folder with whatever was not published. */
    @Override
    public void close() {
        Folders.discard(directory);
    }
}
