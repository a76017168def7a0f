package dev.firn.catalog.spi.iceberg;

import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;

/** Detects catalogs that hide a table's earlier snapshots. */
public final class SnapshotHistory {
    private SnapshotHistory() {}

    /** Tells whether a table's only snapshot names no parent and yet is not its first, as in Nessie. */
    public static boolean isHidden(TableMetadata table) {
        if (table.snapshots().size() != 1 || table.snapshots().get(0).parentId() != null) {
            return false;
        }
        Snapshot only = table.snapshots().get(0);
        // Format 1 has no sequence numbers.
        Map<String, String> summary = Objects.requireNonNullElse(only.summary(), Map.of());
        String added = summary.getOrDefault(SnapshotSummary.ADDED_FILES_PROP, "0");
        return only.sequenceNumber() > 1
                || !summary.getOrDefault(SnapshotSummary.TOTAL_DATA_FILES_PROP, added)
                        .equals(added);
    }
}
