package dev.firn.dml.internal.upkeep;

import dev.firn.dml.TargetFileSize;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.actions.BinPackRewriteFilePlanner;
import org.apache.iceberg.actions.RewriteFileGroup;
import org.apache.iceberg.util.PropertyUtil;

/** Chooses the files to compact: small ones that can be merged, and those with deleted rows. */
final class SmallFiles {
    private static final int TARGETS_PER_GROUP = 8;
    private static final int MAX_FILES_PER_GROUP = 2000;

    private SmallFiles() {}

    /**
     * Returns groups of files, each to be rewritten as one.
     *
     * @param thorough whether two small files or one deleted row are enough; otherwise it takes five files, or 30% of a file
     */
    static List<List<FileScanTask>> groups(Table table, boolean thorough) {
        if (table.currentSnapshot() == null) {
            return List.of();
        }
        long target = target(table);
        Map<String, String> options = new HashMap<>();
        options.put(BinPackRewriteFilePlanner.TARGET_FILE_SIZE_BYTES, String.valueOf(target));
        // A file of wide rows may come out just as large, so being too large is no reason to rewrite it.
        options.put(BinPackRewriteFilePlanner.MAX_FILE_SIZE_BYTES, String.valueOf(Long.MAX_VALUE));
        options.put(BinPackRewriteFilePlanner.MAX_FILE_GROUP_SIZE_BYTES, String.valueOf(target * TARGETS_PER_GROUP));
        options.put(BinPackRewriteFilePlanner.MAX_FILE_GROUP_INPUT_FILES, String.valueOf(MAX_FILES_PER_GROUP));
        if (thorough) {
            options.put(BinPackRewriteFilePlanner.MIN_INPUT_FILES, "2");
            options.put(BinPackRewriteFilePlanner.DELETE_FILE_THRESHOLD, "1");
        }
        BinPackRewriteFilePlanner planner = new BinPackRewriteFilePlanner(table);
        planner.init(options);
        return Manifests.all(planner.plan().groups()).stream()
                .map(RewriteFileGroup::fileScanTasks)
                .toList();
    }

    static long target(Table table) {
        return PropertyUtil.propertyAsLong(
                table.properties(), TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, TargetFileSize.MB_128.bytes());
    }

    static long bytes(List<FileScanTask> files) {
        return files.stream().mapToLong(task -> task.file().fileSizeInBytes()).sum();
    }
}
