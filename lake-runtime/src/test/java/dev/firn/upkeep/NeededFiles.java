package dev.firn.upkeep;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.ReachableFileUtil;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.CloseableIterable;

/** Works out, by Iceberg's scans and without upkeep's code, which files some local tables consist of. */
final class NeededFiles {
    private NeededFiles() {}

    static Set<Path> of(Table... tables) throws IOException {
        Set<String> locations = new HashSet<>();
        for (Table table : tables) {
            locations.addAll(ReachableFileUtil.metadataFileLocations(table, false));
            for (Snapshot snapshot : table.snapshots()) {
                locations.add(snapshot.manifestListLocation());
                snapshot.allManifests(table.io()).forEach(manifest -> locations.add(manifest.path()));
                try (CloseableIterable<FileScanTask> tasks =
                        table.newScan().useSnapshot(snapshot.snapshotId()).planFiles()) {
                    for (FileScanTask task : tasks) {
                        locations.add(task.file().location());
                        task.deletes().forEach(deletes -> locations.add(deletes.location()));
                    }
                }
            }
        }
        return locations.stream().map(NeededFiles::path).collect(Collectors.toSet());
    }

    static Path path(String location) {
        return Path.of(location.substring("file://".length()));
    }
}
