package dev.firn.volume.spi;

import java.nio.file.Path;
import java.util.Map;

/** Makes finished local files into files of a volume. */
interface FilePublisher {
    /** Moves each local file to its location. */
    void publish(Map<Path, String> locations);

    /** Returns once a location that was given to this publisher can be read, or throws why it cannot. */
    default void await(String location) {}
}
