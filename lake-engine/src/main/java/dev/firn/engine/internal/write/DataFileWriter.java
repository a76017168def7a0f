package dev.firn.engine.internal.write;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.catalog.spi.iceberg.FileNames;
import dev.firn.engine.internal.parquet.FooterCache;
import dev.firn.engine.internal.table.FileMetrics;
import dev.firn.engine.internal.table.Sorting;
import dev.firn.engine.internal.table.TableShape;
import dev.firn.engine.spi.iceberg.HiddenColumn;
import dev.firn.engine.spi.iceberg.PathLayout;
import dev.firn.engine.spi.iceberg.SortOrders;
import dev.firn.engine.spi.parquet.ParquetLayout;
import dev.firn.engine.spi.parquet.ParquetLayout.Order;
import dev.firn.engine.spi.parquet.ParquetLayout.Written;
import dev.firn.engine.spi.warehouse.ParquetFiles;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.builtin.Functions;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.volume.spi.Uploads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.parquet.ParquetUtil;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.schema.MessageType;

/** Has the warehouse write a plan's rows as a table's data files, and describes them to Iceberg. */
public final class DataFileWriter {
    static final long DEFAULT_TARGET_BYTES = 128L << 20;

    private final TableShape shape;
    private final TableMetadata metadata;
    private final Workspace workspace;
    private final Uploads uploads;
    private final Types.StructType physical;

    public DataFileWriter(TableShape shape, Workspace workspace, Uploads uploads) {
        this.uploads = uploads;
        this.shape = shape;
        this.metadata = shape.table().metadata();
        this.workspace = workspace;
        this.physical = physical(shape.stored());
    }

    /**
     * Returns the fields under names that DuckDB can tell apart. Readers go by field id, so a file may name its columns
     * freely.
     */
    private static Types.StructType physical(List<NestedField> fields) {
        Set<String> taken = new HashSet<>(ParquetFiles.RESERVED);
        List<NestedField> renamed = new ArrayList<>();
        for (NestedField field : fields) {
            String name = field.name();
            while (!taken.add(name.toLowerCase(Locale.ROOT))) {
                name += "_";
            }
            renamed.add(NestedField.from(field).withName(name).build());
        }
        return Types.StructType.of(renamed);
    }

    public List<DataFile> write(Plan rows, List<Order> fallbackOrder) {
        if (rows.output().size() != shape.fields().size()) {
            throw new IllegalArgumentException(rows.output() + " are not the columns " + shape.fields());
        }
        requireWritable();
        workspace.cancellation().check();
        Sorting sorting = Sorting.of(shape, withChecks(rows));
        Partitioning partitioning = Partitioning.of(shape, sorting.rows(), workspace);
        ParquetLayout layout = new ParquetLayout(
                physical,
                partitioning.isSplit(),
                sorting.order().isEmpty() ? fallbackOrder : sorting.order(),
                metadata.propertyAsLong(TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, DEFAULT_TARGET_BYTES));

        String folder = metadata.location() + "/data/";
        String batch = FileNames.newBatch();

        List<DataFile> files = new ArrayList<>();
        Map<Path, String> locations = new HashMap<>();
        for (Written written : workspace.write(partitioning.rows(), layout, uploads.drafts(folder))) {
            Optional<StructLike> partition = partitioning.tuple(written.partition());
            String location = folder
                    + PathLayout.of(metadata).folders(metadata.spec(), partition)
                    + String.format(Locale.ROOT, "%s-%05d.parquet", batch, files.size());
            DataFiles.Builder file = describe(written, location);
            partition.ifPresent(file::withPartition);
            if (!sorting.order().isEmpty() && SortOrders.isExact(metadata.sortOrder())) {
                file.withSortOrder(metadata.sortOrder());
            }
            files.add(file.build());
            locations.put(written.path(), location);
        }
        uploads.publish(locations);
        return files;
    }

    /** Refuses a schema that Firn can read but could not write faithfully. Only other engines create such schemas. */
    private void requireWritable() {
        Set<TypeID> readOnly = Set.of(TypeID.TIMESTAMP_NANO, TypeID.FIXED, TypeID.UNKNOWN);
        for (NestedField field : TypeUtil.indexById(physical).values()) {
            if (field.fieldId() < 0 || field.name().isEmpty()) {
                // A negative id would stop DuckDB for every session.
                throw ErrorCode.UNSUPPORTED
                        .error("Writing " + shape.table().name()
                                + ", which has a field with a negative id or no name, is not supported")
                        .on(shape.table().name());
            } else if (readOnly.contains(field.type().typeId())) {
                throw ErrorCode.UNSUPPORTED
                        .error("Writing " + field.name() + " of "
                                + shape.table().name() + ", which has the Iceberg type " + field.type()
                                + ", is not supported")
                        .on(shape.table().name());
            }
        }
    }

    Plan withChecks(Plan rows) {
        if (shape.stored().stream().allMatch(NestedField::isOptional)) {
            return rows;
        }
        List<Assignment> checked = new ArrayList<>();
        for (int i = 0; i < shape.stored().size(); i++) {
            Column column = rows.output().get(i);
            Expr value = column.reference();
            NestedField field = shape.stored().get(i);
            String name = "column " + Name.quote(shape.fields().get(i).name()) + " of "
                    + shape.table().name();
            if (field.isRequired()) {
                Expr problem = Exprs.of("NULL result in the non-nullable " + name);
                value = Exprs.when(
                        Exprs.isNotNull(column.reference()),
                        value,
                        Functions.fail(ErrorCode.NULL_NOT_ALLOWED, problem, column.type()));
            }
            checked.add(new Assignment(column.copy(), value));
        }
        return new Plan.Project(rows, checked);
    }

    private DataFiles.Builder describe(Written written, String location) {
        ParquetMetadata footer;
        long bytes;
        try {
            footer = FooterCache.writeName(location, written.path());
            bytes = Files.size(written.path());
        } catch (IOException e) {
            throw ErrorCode.STORAGE_FAILURE
                    .error("Cannot write " + location)
                    .on(location)
                    .causedBy(e);
        }
        Set<Integer> unbounded = partlyUnbounded(footer);
        IntPredicate visible = id -> !HiddenColumn.isHidden(id);
        IntPredicate bounded = visible.and(id -> !unbounded.contains(id));
        MetricsConfig config = MetricsConfig.from(metadata.properties(), metadata.schema(), metadata.sortOrder());
        Metrics all = ParquetUtil.footerMetrics(footer, Stream.empty(), config);
        Map<Integer, Long> nanCounts = new HashMap<>();
        written.nanCounts()
                .forEach((name, count) -> nanCounts.put(physical.field(name).fieldId(), count));
        // Metrics for a hidden column, which is in no schema, would break other engines' metadata tables.
        Metrics metrics = FileMetrics.restricted(
                new Metrics(
                        all.recordCount(),
                        all.columnSizes(),
                        all.valueCounts(),
                        all.nullValueCounts(),
                        nanCounts,
                        all.lowerBounds(),
                        all.upperBounds()),
                visible,
                bounded);
        return DataFiles.builder(metadata.spec())
                .withPath(location)
                .withFormat(FileFormat.PARQUET)
                .withFileSizeInBytes(bytes)
                .withMetrics(metrics)
                .withSplitOffsets(ParquetUtil.getSplitOffsets(footer));
    }

    /**
     * Returns the ids of the fields for which some row group has values but no bounds. DuckDB leaves the bounds out of a
     * row group that holds NaN, or a long text that it cannot truncate. Iceberg would take the other row groups' bounds
     * for the file's, and they would not cover its values.
     */
    private static Set<Integer> partlyUnbounded(ParquetMetadata footer) {
        MessageType schema = footer.getFileMetaData().getSchema();
        return footer.getBlocks().stream()
                .flatMap(group -> group.getColumns().stream())
                .filter(chunk -> !chunk.getStatistics().hasNonNullValue()
                        && chunk.getStatistics().getNumNulls() != chunk.getValueCount())
                .flatMap(chunk -> Stream.ofNullable(
                        schema.getType(chunk.getPath().toArray()).getId()))
                .map(id -> id.intValue())
                .collect(Collectors.toSet());
    }
}
