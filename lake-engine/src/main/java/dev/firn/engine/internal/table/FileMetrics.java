package dev.firn.engine.internal.table;

import java.util.HashMap;
import java.util.Map;
import java.util.function.IntPredicate;
import org.apache.iceberg.Metrics;
import org.jspecify.annotations.Nullable;

/** Narrows the metrics that a manifest records for a data file. */
public final class FileMetrics {
    private FileMetrics() {}

    /** Returns metrics with the sizes and counts of only some field ids, and the bounds of only some. */
    public static Metrics restricted(Metrics all, IntPredicate counted, IntPredicate bounded) {
        return new Metrics(
                all.recordCount(),
                only(all.columnSizes(), counted),
                only(all.valueCounts(), counted),
                only(all.nullValueCounts(), counted),
                only(all.nanValueCounts(), counted),
                only(all.lowerBounds(), bounded),
                only(all.upperBounds(), bounded));
    }

    private static <T> Map<Integer, T> only(@Nullable Map<Integer, T> byFieldId, IntPredicate wanted) {
        Map<Integer, T> kept = byFieldId == null ? new HashMap<>() : new HashMap<>(byFieldId);
        kept.keySet().removeIf(id -> !wanted.test(id));
        return kept;
    }
}
