package dev.firn.engine.internal.scan;

import dev.firn.engine.internal.table.FileSlice;
import dev.firn.engine.internal.table.TableShape;
import dev.firn.engine.spi.scan.ScanStatistics;
import dev.firn.engine.spi.warehouse.ScanSize;
import dev.firn.sql.spi.plan.Plan;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** The statistics of a scan, from the manifests' entries for the files that it would read. */
public final class SliceStatistics implements ScanStatistics {
    /** Above this many files, listing them takes longer than a small refresh. */
    private static final int MOST_LISTED = 1000;

    private static final Set<Type.TypeID> COUNTABLE = EnumSet.of(
            Type.TypeID.INTEGER, Type.TypeID.LONG, Type.TypeID.DECIMAL, Type.TypeID.DATE, Type.TypeID.TIMESTAMP);

    private final TableShape shape;
    private final List<NestedField> columns;
    private final long rows;
    private final ScanSize size;

    private final Supplier<List<FileSlice>> listing;
    private @Nullable List<FileSlice> slices;

    private SliceStatistics(
            TableShape shape, Plan.Scan scan, long rows, ScanSize size, Supplier<List<FileSlice>> listing) {
        this.shape = shape;
        this.columns = columns(shape, scan);
        this.rows = rows;
        this.size = size;
        this.listing = listing;
    }

    /** Describes a scan of some slices, which are already pruned. */
    public static ScanStatistics of(TableShape shape, List<FileSlice> slices, Plan.Scan scan) {
        long rows = slices.stream().mapToLong(FileSlice::estimatedRows).sum();
        return new SliceStatistics(shape, scan, rows, size(shape, slices, columns(shape, scan)), () -> slices);
    }

    /** Describes a scan of a snapshot. The size of one with many files comes from its summary, without pruning. */
    public static ScanStatistics of(TableShape shape, long version, Plan.Scan scan) {
        Expression filter = Pruning.filter(shape, scan);
        Map<String, String> summary = Optional.ofNullable(
                        shape.table().metadata().snapshot(version))
                .map(Snapshot::summary)
                .orElse(Map.of());
        ToLongFunction<String> total = name -> Long.parseLong(summary.getOrDefault(name, "0"));
        if (total.applyAsLong(SnapshotSummary.TOTAL_DATA_FILES_PROP) <= MOST_LISTED) {
            return of(shape, SnapshotFiles.plan(shape.table(), version, filter, true), scan);
        }
        long rows = total.applyAsLong(SnapshotSummary.TOTAL_RECORDS_PROP);
        long bytes = total.applyAsLong(SnapshotSummary.TOTAL_FILE_SIZE_PROP)
                / shape.stored().size()
                * scan.ordinals().size();
        return new SliceStatistics(
                shape,
                scan,
                rows,
                new ScanSize(rows, bytes),
                () -> SnapshotFiles.plan(
                        shape.table(),
                        version,
                        filter,
                        columns(shape, scan).stream().map(NestedField::name).toList()));
    }

    private static List<NestedField> columns(TableShape shape, Plan.Scan scan) {
        return scan.ordinals().stream().map(shape.stored()::get).toList();
    }

    private static ScanSize size(TableShape shape, List<FileSlice> slices, List<NestedField> columns) {
        return ScanSize.of(
                slices.stream().map(FileSlice::file).toList(),
                columns,
                shape.table().metadata().schema());
    }

    @Override
    public long rows() {
        return rows;
    }

    @Override
    public ScanSize files() {
        return size;
    }

    /**
     * Manifests count no distinct values. A range bounds them. Without one, their stored size does: a column that takes
     * n bits a row has about 2^n values, unless equal ones lie together.
     */
    @Override
    public Values values(int column) {
        NestedField field = columns.get(column);
        if (slices == null) {
            slices = listing.get();
        }
        Optional<Range> range = range(slices, field);
        ScanSize stored = size(shape, slices, List.of(field));
        double distinct = range.map(Range::size)
                .orElseGet(() -> isSortedBy(field) ? rows : Math.pow(2, 8.0 * stored.bytes() / (stored.rows() + 1)));
        return new Values(Math.max(1, Math.min((double) rows, distinct)), range);
    }

    private boolean isSortedBy(NestedField field) {
        TableMetadata metadata = shape.table().metadata();
        return metadata.sortOrder().fields().stream().anyMatch(key -> key.sourceId() == field.fieldId())
                || !metadata.spec().getFieldsBySourceId(field.fieldId()).isEmpty();
    }

    private static Optional<Range> range(List<FileSlice> slices, NestedField field) {
        List<Range> ranges = new ArrayList<>();
        for (FileSlice slice : slices) {
            Optional<Double> least = bound(slice.file().lowerBounds(), field);
            Optional<Double> greatest = bound(slice.file().upperBounds(), field);
            if (least.isEmpty() || greatest.isEmpty()) {
                return Optional.empty();
            }
            ranges.add(new Range(least.get(), Math.max(least.get(), greatest.get())));
        }
        return ranges.stream().reduce(Range::union);
    }

    /** The bounds of a timestamp that was promoted from a date are too short for its type, and are left out. */
    private static Optional<Double> bound(@Nullable Map<Integer, ByteBuffer> bounds, NestedField field) {
        Type.TypeID type = field.type().typeId();
        return Optional.ofNullable(bounds == null || !COUNTABLE.contains(type) ? null : bounds.get(field.fieldId()))
                .filter(bytes -> bytes.remaining() >= (type == Type.TypeID.TIMESTAMP ? Long.BYTES : 1))
                .map(bytes -> Conversions.<Number>fromByteBuffer(field.type(), bytes))
                .map(value -> (value instanceof BigDecimal decimal ? decimal.unscaledValue() : value).doubleValue());
    }
}
