package dev.firn.dml.internal.upkeep;

import dev.firn.catalog.spi.iceberg.FileNames;
import dev.firn.engine.spi.iceberg.SortOrders;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the files to recluster: in each partition, those whose ranges of the first sort column overlap. Files that
 * were sorted together count as one sorted run. Otherwise their truncated bounds would overlap, and be reclustered for ever.
 */
final class OverlappingFiles {
    /** Routine upkeep sorts a group only when a quarter of its bytes are outside its largest sorted run. */
    private static final int STRAY_SHARE = 4;

    private final SortOrder order;
    private final int field;
    private final Type type;
    private final Comparator<Object> values;

    private record Range(FileScanTask task, Object lower, Object upper) {}

    private OverlappingFiles(Table table) {
        this.order = table.sortOrder();
        this.field = order.fields().get(0).sourceId();
        this.type = table.schema().findType(field);
        this.values = Comparators.forType(type.asPrimitiveType());
    }

    /** Returns groups of files, each to be sorted as one. */
    static List<List<FileScanTask>> groups(Table table, boolean thorough) {
        if (table.currentSnapshot() == null || table.sortOrder().isUnsorted()) {
            return List.of();
        }
        Map<String, List<FileScanTask>> partitions =
                Manifests.all(table.newScan().includeColumnStats().planFiles()).stream()
                        .collect(Collectors.groupingBy(task -> task.spec().specId() + "/"
                                + task.spec().partitionToPath(task.file().partition())));
        OverlappingFiles overlaps = new OverlappingFiles(table);
        return partitions.values().stream()
                .flatMap(files -> overlaps.connected(files).stream())
                .filter(group -> overlaps.isWorthSorting(group, thorough))
                .toList();
    }

    /** Files without bounds, such as those of NULLs alone, make a group of their own. */
    private List<List<FileScanTask>> connected(List<FileScanTask> files) {
        List<FileScanTask> unbounded = new ArrayList<>();
        List<Range> ranges = new ArrayList<>();
        files.forEach(task -> range(task).ifPresentOrElse(ranges::add, () -> unbounded.add(task)));
        ranges.sort(Comparator.comparing(Range::lower, values).thenComparing(Range::upper, values));

        List<List<FileScanTask>> groups = new ArrayList<>(List.of(unbounded));
        Object reach = null;
        for (Range range : ranges) {
            if (reach == null || isPast(range.lower(), reach)) {
                groups.add(new ArrayList<>());
                reach = range.upper();
            } else if (values.compare(range.upper(), reach) > 0) {
                reach = range.upper();
            }
            groups.get(groups.size() - 1).add(range.task());
        }
        return groups;
    }

    /** Files that only touch are in order, unless a second sort column could tell their rows apart. */
    private boolean isPast(Object lower, Object reach) {
        return values.compare(lower, reach) >= (order.fields().size() == 1 ? 0 : 1);
    }

    private Optional<Range> range(FileScanTask task) {
        return bound(task.file().lowerBounds())
                .flatMap(lower -> bound(task.file().upperBounds()).map(upper -> new Range(task, lower, upper)));
    }

    private Optional<Object> bound(@Nullable Map<Integer, ByteBuffer> bounds) {
        return Optional.ofNullable(bounds)
                .map(all -> all.get(field))
                .map(bytes -> Conversions.fromByteBuffer(type, bytes));
    }

    private boolean isWorthSorting(List<FileScanTask> group, boolean thorough) {
        Map<String, Long> runs = new HashMap<>();
        for (FileScanTask task : group) {
            DataFile file = task.file();
            if (Objects.equals(file.sortOrderId(), order.orderId()) || !SortOrders.isExact(order)) {
                runs.merge(FileNames.batch(file.location()), file.fileSizeInBytes(), Long::sum);
            }
        }
        long total = SmallFiles.bytes(group);
        long stray =
                total - runs.values().stream().max(Comparator.naturalOrder()).orElse(0L);
        return stray > 0 && (thorough || stray * STRAY_SHARE >= total);
    }
}
