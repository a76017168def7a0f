package dev.firn.engine.internal.changes;

import dev.firn.api.Field;
import dev.firn.catalog.spi.iceberg.SnapshotHistory;
import dev.firn.engine.internal.scan.Pruning;
import dev.firn.engine.internal.scan.SliceReader;
import dev.firn.engine.internal.scan.SnapshotFiles;
import dev.firn.engine.internal.table.FileSlice;
import dev.firn.engine.internal.table.RowAddresses;
import dev.firn.engine.internal.table.RowOrigin;
import dev.firn.engine.internal.table.TableShape;
import dev.firn.engine.spi.scan.ScanSource;
import dev.firn.engine.spi.scan.VersionedSource;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/**
 * The rows that were inserted between two snapshots, with the values that they had then, even if they have since been
 * updated or deleted. In a table that keeps no {@link RowOrigin}, the rows of a rewritten file count as inserted,
 * unless compaction rewrote it.
 */
public final class InsertedRows implements ScanSource {
    private final TableShape shape;
    private final long version;
    private final List<FileSlice> files;

    private InsertedRows(TableShape shape, long version, List<FileSlice> files) {
        this.shape = shape;
        this.version = version;
        this.files = files;
    }

    /**
     * Returns the rows inserted between two snapshots, which must exist, or nothing if a snapshot that is needed has
     * expired.
     */
    public static Optional<VersionedSource.Changes> between(TableShape shape, long from, long to) {
        TableMetadata metadata = shape.table().metadata();
        long seen = from == VersionedSource.EMPTY ? 0 : metadata.snapshot(from).sequenceNumber();
        List<FileSlice> files = new ArrayList<>();
        for (long at = to; at != from && at != VersionedSource.EMPTY; ) {
            Snapshot snapshot = metadata.snapshot(at);
            if ((snapshot == null || SnapshotHistory.isHidden(metadata)) && !RowOrigin.isKeptBy(shape.table())) {
                return Optional.empty();
            } else if (snapshot == null || (seen > 0 && snapshot.sequenceNumber() <= seen)) {
                // The table was rolled back to before the first snapshot. Firn's expiry keeps the snapshots that came
                // after it.
                break;
            } else if (!DataOperations.REPLACE.equals(snapshot.operation())) {
                files.addAll(FileSlice.addedBy(snapshot, shape.table()));
            }
            at = Objects.requireNonNullElse(snapshot.parentId(), VersionedSource.EMPTY);
        }
        files.sort(SnapshotFiles.WRITE_ORDER);
        return Optional.of(
                files.isEmpty()
                        ? VersionedSource.Changes.NONE
                        : new VersionedSource.Changes(
                                Optional.of(new InsertedRows(shape, to, files)), Optional.empty()));
    }

    @Override
    public String name() {
        return "rows inserted into " + shape.table().name();
    }

    @Override
    public List<Field> fields() {
        return shape.fields();
    }

    @Override
    public int visibleFields() {
        return shape.visible();
    }

    @Override
    public Plan read(Plan.Scan scan, Workspace workspace) {
        Predicate<DataFile> wanted = Pruning.mightMatch(shape.table().metadataAt(version), Pruning.filter(shape, scan));
        return new SliceReader(shape, new RowAddresses(), workspace)
                .readUnmoved(
                        files.stream()
                                .filter(slice -> wanted.test(slice.file()))
                                .toList(),
                        scan);
    }
}
