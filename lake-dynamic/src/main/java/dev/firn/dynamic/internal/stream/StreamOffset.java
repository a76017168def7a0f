package dev.firn.dynamic.internal.stream;

import dev.firn.catalog.spi.history.HistoryPoint;
import java.util.Map;

/**
 * A stream's position in the history of its source.
 *
 * @param versions the snapshot of each table beneath it, by object id
 * @param initial whether the rows of those snapshots are still to be shown
 */
record StreamOffset(HistoryPoint point, Map<String, Long> versions, boolean initial) {}
