package dev.firn.engine.internal.read;

import dev.firn.catalog.spi.iceberg.FileNames;
import dev.firn.catalog.spi.table.IcebergTable;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.iceberg.parquet.ParquetUtil;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.schema.MessageType;

/**
 * Compares the bounds in a Parquet footer with those in a manifest entry, to tell whether both can describe the same
 * file.
 */
final class FooterBounds {
    /** The types whose bounds all writers take from a footer in the same way. */
    private static final Set<TypeID> PORTABLE = Set.of(TypeID.INTEGER, TypeID.LONG, TypeID.DATE, TypeID.STRING);

    private static final MetricsConfig FULL =
            MetricsConfig.from(Map.of(TableProperties.DEFAULT_WRITE_METRICS_MODE, "full"), new Schema(), null);

    private record Range(Object lower, Object upper) {}

    private FooterBounds() {}

    static boolean areRecorded(ContentFile<?> file) {
        return file.lowerBounds() != null
                && file.upperBounds() != null
                && !file.lowerBounds().isEmpty();
    }

    /**
     * An entry that Firn wrote took its bounds from the footer, so they must enclose the footer's. Another writer's
     * need only overlap them.
     */
    static boolean agree(IcebergTable table, ContentFile<?> file, ParquetMetadata footer) {
        MessageType stored = footer.getFileMetaData().getSchema();
        NameMapping mapping = ParquetSchemaUtil.hasIds(stored) ? null : FileGroup.nameMapping(table, file);
        boolean own = FileNames.isOwn("data/" + FileNames.name(file.location()))
                && String.valueOf(footer.getFileMetaData().getCreatedBy()).startsWith("DuckDB");
        try {
            Metrics found = ParquetUtil.footerMetrics(footer, Stream.empty(), FULL, mapping);
            Schema schema = ParquetSchemaUtil.convertAndPrune(
                    mapping == null ? stored : ParquetSchemaUtil.applyNameMapping(stored, mapping));
            return schema.columns().stream()
                    .filter(column -> isComparable(column, table, own))
                    .filter(column -> Stream.of(
                                    file.lowerBounds(), file.upperBounds(), found.lowerBounds(), found.upperBounds())
                            .allMatch(bounds -> bounds.containsKey(column.fieldId())))
                    .allMatch(column -> agree(
                            range(column, file.lowerBounds(), file.upperBounds()),
                            range(column, found.lowerBounds(), found.upperBounds()),
                            Comparators.forType(column.type().asPrimitiveType()),
                            own));
        } catch (RuntimeException e) {
            // Bounds that Iceberg cannot parse are no evidence that the file is the wrong one.
            return true;
        }
    }

    private static boolean isComparable(NestedField column, IcebergTable table, boolean own) {
        Type type = column.type();
        return column.fieldId() == MetadataColumns.DELETE_FILE_PATH.fieldId()
                || (type.equals(table.metadata().schema().findType(column.fieldId()))
                        && (own ? type.isPrimitiveType() : PORTABLE.contains(type.typeId())));
    }

    private static Range range(NestedField column, Map<Integer, ByteBuffer> lower, Map<Integer, ByteBuffer> upper) {
        return new Range(
                Conversions.fromByteBuffer(column.type(), lower.get(column.fieldId())),
                Conversions.fromByteBuffer(column.type(), upper.get(column.fieldId())));
    }

    private static boolean agree(Range recorded, Range found, Comparator<Object> order, boolean covering) {
        return order.compare(recorded.lower(), covering ? found.lower() : found.upper()) <= 0
                && order.compare(recorded.upper(), covering ? found.upper() : found.lower()) >= 0;
    }
}
