package dev.firn.external.internal.unload;

import java.nio.file.Path;
import java.util.Optional;

/**
 * A file that has been written and not yet published.
 *
 * @param folder its value of PARTITION BY
 * @param plainBytes its size before it was wrapped in a compression
 */
record UnloadedFile(Path path, Optional<String> folder, long rows, long plainBytes, long bytes) {}
