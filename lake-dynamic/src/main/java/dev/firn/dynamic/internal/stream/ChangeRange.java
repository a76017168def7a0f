package dev.firn.dynamic.internal.stream;

import dev.firn.dynamic.StreamMode;
import java.util.Map;

/**
 * The range of history whose changes are read, as the snapshot of each table at its two ends.
 *
 * @param initial whether it stands for all the rows at its end, which is then also its start
 */
record ChangeRange(StreamMode mode, Map<String, Long> from, Map<String, Long> to, boolean initial) {}
