package dev.firn.dml.internal.upkeep;

import dev.firn.catalog.spi.iceberg.ManifestWorkers;
import dev.firn.catalog.spi.iceberg.TableChange;
import dev.firn.catalog.spi.table.IcebergTable;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;

/** Merges a table's small manifests of data files, so that planning a scan opens few. The counts are estimates. */
record ManifestMerge(int specId, long removed, long bytes) implements TableChange {
    private static final long TARGET_BYTES = TableProperties.MANIFEST_TARGET_SIZE_BYTES_DEFAULT;
    private static final int ROUTINE_MINIMUM = 10;

    /** Returns the merge, if there are enough manifests for one. Manifests of an earlier partition spec stay. */
    static Optional<ManifestMerge> of(IcebergTable table, boolean thorough) {
        int specId = table.metadata().defaultSpecId();
        List<ManifestFile> small = table.snapshot().stream()
                .flatMap(snapshot -> snapshot.dataManifests(table.io()).stream())
                .filter(manifest -> isSmall(manifest, specId))
                .toList();
        return small.size() < (thorough ? 2 : ROUTINE_MINIMUM)
                ? Optional.empty()
                : Optional.of(new ManifestMerge(
                        specId,
                        small.size(),
                        small.stream().mapToLong(ManifestFile::length).sum()));
    }

    private static boolean isSmall(ManifestFile manifest, int specId) {
        return manifest.partitionSpecId() == specId && manifest.length() < TARGET_BYTES / 2;
    }

    long added() {
        return 1 + bytes / TARGET_BYTES;
    }

    @Override
    public void applyTo(Table table) {
        ManifestWorkers.commit(table.rewriteManifests()
                .rewriteIf(manifest -> isSmall(manifest, specId))
                .clusterBy(file -> specId));
    }

    /** The manifests to merge are chosen again when the change is applied, so other commits do not conflict with it. */
    @Override
    public boolean survives(TableMetadata read, TableOperations now) {
        return now.current().currentSnapshot() != null;
    }
}
