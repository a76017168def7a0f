package dev.firn.engine.spi.warehouse;

import java.nio.file.Path;
import java.util.Optional;

/**
 * What the embedded warehouse may use. Where a limit is absent, DuckDB chooses one from the size of the machine.
 *
 * @param scratchParent the folder in which it makes a private folder for spills and temporary files
 */
public record DuckDbLimits(
        Optional<Long> memoryBytes, Optional<Integer> threads, Path scratchParent, Optional<Long> spillBytes) {}
