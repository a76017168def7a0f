package dev.firn.engine.spi.warehouse;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;

/** Some rows of data files, deleted ones included, and the stored bytes of some of their columns. */
public record ScanSize(long rows, long bytes) {
    public static final ScanSize NONE = new ScanSize(0, 0);

    /**
     * Measures some top-level columns of whole files, from manifests alone. A column for which a manifest gives no size
     * counts as an even share of its file.
     */
    public static ScanSize of(Collection<? extends ContentFile<?>> files, List<NestedField> columns, Schema table) {
        List<Set<Integer>> leaves = columns.stream()
                .map(column -> column.type().isNestedType()
                        ? TypeUtil.getProjectedIds(StructType.of(column))
                        : Set.of(column.fieldId()))
                .toList();
        int width = Math.max(columns.size(), table.columns().size());
        long rows = 0;
        long bytes = 0;
        for (ContentFile<?> file : files) {
            Map<Integer, Long> sizes = Objects.requireNonNullElse(file.columnSizes(), Map.of());
            rows += file.recordCount();
            for (Set<Integer> ids : leaves) {
                long stored = 0;
                for (Integer id : ids) {
                    stored += sizes.getOrDefault(id, 0L);
                }
                bytes += stored > 0 ? stored : file.fileSizeInBytes() / width;
            }
        }
        return new ScanSize(rows, bytes);
    }

    public ScanSize plus(ScanSize other) {
        return new ScanSize(rows + other.rows, bytes + other.bytes);
    }

    public ScanSize minus(ScanSize other) {
        return new ScanSize(rows - other.rows, bytes - other.bytes);
    }

    /** Returns the size of only so many of these rows. */
    public ScanSize only(long some) {
        return some >= rows ? this : new ScanSize(some, Math.round((double) bytes * some / rows));
    }
}
