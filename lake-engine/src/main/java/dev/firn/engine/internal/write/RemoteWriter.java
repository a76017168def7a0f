package dev.firn.engine.internal.write;

import dev.firn.api.ErrorCode;
import dev.firn.catalog.spi.iceberg.FileNames;
import dev.firn.engine.internal.remote.RemoteWorkspace;
import dev.firn.engine.internal.remote.ScratchTable;
import dev.firn.engine.internal.remote.SharedFiles;
import dev.firn.engine.internal.table.TableShape;
import dev.firn.engine.spi.iceberg.HiddenColumn;
import dev.firn.engine.spi.parquet.ParquetLayout.Order;
import dev.firn.sql.spi.plan.Plan;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.NullOrder;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortField;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Has a cluster write a table's data files. The cluster fills a scratch table that has the table's field ids, hidden
 * columns, partitions and sort order, and that writes to a new folder under the table's data folder. The table then
 * adopts those files.
 */
public final class RemoteWriter {
    private final TableShape shape;
    private final TableMetadata metadata;
    private final RemoteWorkspace workspace;

    public RemoteWriter(TableShape shape, RemoteWorkspace workspace) {
        this.shape = shape;
        this.metadata = shape.table().metadata();
        this.workspace = workspace;
    }

    /**
     * Writes the rows. If the cluster could not write this table's types or partitions faithfully, it only computes the
     * rows, and the embedded writer writes them.
     */
    public List<DataFile> write(Plan rows, List<Order> fallbackOrder, DataFileWriter embedded) {
        if (!shape.stored().stream().allMatch(field -> SharedFiles.isPortable(field.type()))
                || metadata.spec().fields().stream().anyMatch(field -> shape.ordinal(field.sourceId()) < 0)) {
            return embedded.write(workspace.materialize(rows).scan(), fallbackOrder);
        }
        Schema schema = new Schema(shape.stored().stream()
                .map(SharedFiles::plain)
                .map(field -> NestedField.optional(field.fieldId(), field.name(), field.type()))
                .toList());
        PartitionSpec spec = ScratchTable.spec(
                schema,
                0,
                metadata.spec().fields().stream()
                        .map(field -> new ScratchTable.Part(
                                field.sourceId(),
                                field.fieldId(),
                                field.transform().toString()))
                        .toList());
        String folder = metadata.location() + "/" + FileNames.adoptedFolder();
        SortOrder order = order(schema, fallbackOrder);
        ScratchTable sink = new ScratchTable(2, schema, List.of(spec), order, properties(folder), List.of(), List.of());
        boolean ownOrder = metadata.sortOrder().isSorted() && order.satisfies(metadata.sortOrder());
        return workspace.fill(sink, embedded.withChecks(rows)).stream()
                .map(file -> adopted(file, folder, ownOrder))
                .toList();
    }

    /** A cluster sorts only by plain columns, so it gets the sort order up to the first key that is a transform. */
    private SortOrder order(Schema schema, List<Order> fallback) {
        SortOrder.Builder order = SortOrder.builderFor(schema);
        if (metadata.sortOrder().isUnsorted()) {
            fallback.stream()
                    .distinct()
                    .forEach(key -> order.asc(schema.columns().get(key.column()).name(), NullOrder.NULLS_FIRST));
        }
        for (SortField key : metadata.sortOrder().fields()) {
            if (shape.ordinal(key.sourceId()) >= 0 && key.transform().preservesOrder()) {
                order.sortBy(schema.findColumnName(key.sourceId()), key.direction(), key.nullOrder());
            }
            if (shape.ordinal(key.sourceId()) < 0 || !key.transform().isIdentity()) {
                break;
            }
        }
        return order.build();
    }

    private Map<String, String> properties(String folder) {
        Map<String, String> properties = new HashMap<>(metadata.properties());
        properties.keySet().removeIf(key -> !key.startsWith("write.metadata.metrics."));
        properties.put(TableProperties.WRITE_DATA_LOCATION, folder);
        properties.put(TableProperties.DEFAULT_FILE_FORMAT, FileFormat.PARQUET.name());
        properties.put(
                TableProperties.WRITE_TARGET_FILE_SIZE_BYTES,
                metadata.property(
                        TableProperties.WRITE_TARGET_FILE_SIZE_BYTES,
                        Long.toString(DataFileWriter.DEFAULT_TARGET_BYTES)));
        return properties;
    }

    private DataFile adopted(DataFile file, String folder, boolean ownOrder) {
        if (!file.location().startsWith(folder + "/") || file.format() != FileFormat.PARQUET) {
            throw ErrorCode.WAREHOUSE_FAILURE
                    .error("The warehouse wrote " + file.location() + ", which is not a Parquet file in " + folder)
                    .on(shape.table().name());
        }
        DataFiles.Builder adopted =
                SharedFiles.moved(file, metadata.spec(), file.partition(), id -> !HiddenColumn.isHidden(id));
        if (ownOrder
                && file.sortOrderId() != null
                && file.sortOrderId() != SortOrder.unsorted().orderId()) {
            adopted.withSortOrder(metadata.sortOrder());
        }
        return adopted.build();
    }
}
