package dev.firn.engine.internal.scan;

import dev.firn.api.ErrorCode;
import dev.firn.catalog.spi.iceberg.ManifestWorkers;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.engine.internal.table.FileSlice;
import dev.firn.engine.internal.table.UnreliableBounds;
import dev.firn.engine.spi.scan.VersionedSource;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.expressions.Binder;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.io.CloseableIterable;

/** Asks Iceberg for the data files of a snapshot, each with its deletes. */
public final class SnapshotFiles {
    /** Oldest first, so that a scan gives rows in much the order that they were inserted. */
    public static final Comparator<FileSlice> WRITE_ORDER = Comparator.comparing(
                    FileSlice::file,
                    Comparator.comparing(
                            ContentFile<?>::dataSequenceNumber, Comparator.nullsFirst(Comparator.naturalOrder())))
            .thenComparing(FileSlice::location);

    private SnapshotFiles() {}

    /**
     * Returns the files that a filter might match, in the order of writing. The filter names columns as the current
     * schema does.
     */
    public static List<FileSlice> plan(IcebergTable table, long version, Expression filter, boolean withMetrics) {
        return plan(table, version, filter, scan -> withMetrics ? scan.includeColumnStats() : scan);
    }

    /** Returns the same files, with the metrics of at least the named columns. */
    public static List<FileSlice> plan(IcebergTable table, long version, Expression filter, List<String> measured) {
        return plan(table, version, filter, scan -> measured.isEmpty() ? scan : scan.includeColumnStats(measured));
    }

    private static List<FileSlice> plan(
            IcebergTable table, long version, Expression filter, UnaryOperator<TableScan> metrics) {
        if (version == VersionedSource.EMPTY) {
            return List.of();
        }
        try {
            return ParsedManifests.plan(table, version, filter)
                    .orElseGet(
                            () -> UuidDeletes.restore(table, version, planByIceberg(table, version, filter, metrics)))
                    .stream()
                    .sorted(WRITE_ORDER)
                    .toList();
        } catch (UncheckedIOException e) {
            throw unreadable(table, e);
        }
    }

    /**
     * Iceberg cannot tell which files have unreliable bounds of text. So it gets the filter without its conditions on
     * text, and Firn applies those to each file.
     */
    private static List<FileSlice> planByIceberg(
            IcebergTable table, long version, Expression filter, UnaryOperator<TableScan> metrics) {
        TableMetadata metadata = table.metadataAt(version);
        Expression widened = UnreliableBounds.allowedFor(filter, metadata);
        Expression withoutText = UnreliableBounds.withoutText(widened, metadata);
        TableScan scan = table.icebergAt(version).newScan().filter(withoutText).ignoreResiduals();
        boolean readsText = Binder.boundReferences(metadata.schema().asStruct(), List.of(filter), true).stream()
                .anyMatch(id -> UnreliableBounds.isText(metadata.schema().findType(id)));
        return readsText
                ? plan(scan.includeColumnStats(), Pruning.mightMatch(metadata, filter))
                : plan(metrics.apply(scan), file -> true);
    }

    private static List<FileSlice> plan(TableScan scan, Predicate<DataFile> wanted) {
        List<FileSlice> files = new ArrayList<>();
        try (CloseableIterable<FileScanTask> tasks =
                scan.planWith(ManifestWorkers.POOL).planFiles()) {
            tasks.forEach(task -> {
                if (wanted.test(task.file())) {
                    files.add(new FileSlice(task.file(), task.deletes(), List.of()));
                }
            });
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return files;
    }

    public static RuntimeException unreadable(IcebergTable table, Exception cause) {
        return ErrorCode.STORAGE_FAILURE
                .error("The manifests of " + table.name() + " cannot be read")
                .on(table.name())
                .causedBy(cause);
    }
}
