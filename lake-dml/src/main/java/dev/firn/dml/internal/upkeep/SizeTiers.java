package dev.firn.dml.internal.upkeep;

import dev.firn.catalog.spi.iceberg.ManifestWorkers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.StructLikeMap;

/**
 * Chooses files to merge by size, as a log-structured store does: the smallest of a partition, for as long as the next is
 * not much larger than those before it together. So a row is rewritten a few times in all, and not at every compaction.
 */
final class SizeTiers {
    /** Files up to this size cost more to open than to copy. */
    private static final long TINY_BYTES = 1L << 20;

    private static final int LEAST_FILES = 4;
    private static final int GROWTH = 2;

    private SizeTiers() {}

    static List<List<FileScanTask>> groups(Table table) {
        Map<Integer, StructLikeMap<List<FileScanTask>>> partitions = new TreeMap<>();
        for (FileScanTask task :
                Manifests.all(table.newScan().planWith(ManifestWorkers.POOL).planFiles())) {
            partitions
                    .computeIfAbsent(
                            task.spec().specId(),
                            id -> StructLikeMap.create(task.spec().partitionType()))
                    .computeIfAbsent(task.partition(), partition -> new ArrayList<>())
                    .add(task);
        }
        return partitions.values().stream()
                .flatMap(spec -> spec.values().stream())
                .map(files -> smallest(files, SmallFiles.target(table)))
                .filter(group -> group.size() >= LEAST_FILES)
                .toList();
    }

    private static List<FileScanTask> smallest(List<FileScanTask> files, long target) {
        files.sort(Comparator.comparingLong(FileScanTask::length));
        long bytes = 0;
        int count = 0;
        while (count < files.size()
                && files.get(count).length() <= Math.max(TINY_BYTES, Math.min(GROWTH * bytes, target / 2))) {
            bytes += files.get(count++).length();
        }
        return files.subList(0, count);
    }
}
