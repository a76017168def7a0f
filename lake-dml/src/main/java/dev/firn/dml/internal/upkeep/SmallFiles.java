package dev.firn.dml.internal.upkeep;

import dev.firn.catalog.spi.table.IcebergTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.actions.BinPackRewriteFilePlanner;
import org.apache.iceberg.actions.RewriteFileGroup;

/** Chooses the files to compact: small ones that can be merged, and those with deleted rows. */
final class SmallFiles {
    private static final long DEFAULT_TARGET_BYTES = 128L << 20;
    private static final int TARGETS_PER_GROUP = 8;
    private static final int MAX_FILES_PER_GROUP = 2000;

    private SmallFiles() {}

    /**
     * Returns groups of files, each to be rewritten as one.
     *
     * @param thorough to take two small files or one deleted row, and not wait for five, or for 30% of a file
     */
    static List<List<FileScanTask>> groups(IcebergTable table, boolean thorough) {
        if (table.snapshot().isEmpty()) {
            return List.of();
        }
        long target = target(table);
        Map<String, String> options = new HashMap<>();
        options.put(BinPackRewriteFilePlanner.TARGET_FILE_SIZE_BYTES, String.valueOf(target));
        // A file of wide rows may be as large again when rewritten, so size alone is no reason.
        options.put(BinPackRewriteFilePlanner.MAX_FILE_SIZE_BYTES, String.valueOf(Long.MAX_VALUE));
        options.put(BinPackRewriteFilePlanner.MAX_FILE_GROUP_SIZE_BYTES, String.valueOf(target * TARGETS_PER_GROUP));
        options.put(BinPackRewriteFilePlanner.MAX_FILE_GROUP_INPUT_FILES, String.valueOf(MAX_FILES_PER_GROUP));
        if (thorough) {
            options.put(BinPackRewriteFilePlanner.MIN_INPUT_FILES, "2");
            options.put(BinPackRewriteFilePlanner.DELETE_FILE_THRESHOLD, "1");
        }
        BinPackRewriteFilePlanner planner = new BinPackRewriteFilePlanner(table.iceberg());
        planner.init(options);
        return Manifests.all(planner.plan().groups()).stream()
                .map(RewriteFileGroup::fileScanTasks)
                .toList();
    }

    static long target(IcebergTable table) {
        return table.metadata().propertyAsLong(TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, DEFAULT_TARGET_BYTES);
    }

    static long bytes(List<FileScanTask> files) {
        return files.stream().mapToLong(task -> task.file().fileSizeInBytes()).sum();
    }
}
