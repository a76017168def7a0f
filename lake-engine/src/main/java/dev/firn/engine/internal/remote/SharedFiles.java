package dev.firn.engine.internal.remote;

import dev.firn.api.Field;
import dev.firn.api.spi.Lists;
import dev.firn.catalog.spi.iceberg.FileNames;
import dev.firn.catalog.spi.schema.Backfill;
import dev.firn.engine.internal.deletes.EqualityDeletes;
import dev.firn.engine.internal.table.FileMetrics;
import dev.firn.engine.internal.table.FileSlice;
import dev.firn.engine.internal.table.RowAddresses;
import dev.firn.engine.internal.table.TableShape;
import dev.firn.engine.internal.table.UnreliableBounds;
import dev.firn.engine.spi.iceberg.HiddenColumn;
import dev.firn.engine.spi.warehouse.ParquetFiles;
import dev.firn.engine.spi.warehouse.ScanSize;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import dev.firn.sql.spi.plan.Relation;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.ContentFileUtil;
import org.apache.iceberg.util.DeleteFileSet;
import org.jspecify.annotations.Nullable;

/**
 * Data files of a table, without their deleted rows, as a relation that a cluster reads directly from the volume. Its
 * fields are the table's columns, the hidden columns and the row's address.
 *
 * <p>In its scratch table, each file is a partition of its own. So a row gets its file's number without a join, and a
 * file gets exactly the deletes that Firn found for it, whichever snapshots they come from.
 */
public final class SharedFiles implements Relation {
    /** Just below the ids of the hidden columns. */
    private static final NestedField FILE = NestedField.optional(999_999_999, "_file_number", Types.LongType.get());

    private static final int FIRST_PARTITION_ID = 1000;
    private static final Pattern PLAIN = Pattern.compile("[a-z][a-z0-9_]*");
    private static final Set<Type.TypeID> EMBEDDED_ONLY =
            Set.of(Type.TypeID.VARIANT, Type.TypeID.TIMESTAMP_NANO, Type.TypeID.FIXED, Type.TypeID.UNKNOWN);

    private final TableShape shape;
    private final List<Member> members;

    private record Member(long number, DataFile file, List<DeleteFile> deletes) {}

    private SharedFiles(TableShape shape, List<Member> members) {
        this.shape = shape;
        this.members = members;
    }

    /** Returns the columns whose metrics help a cluster to order joins and to skip files. */
    public static List<String> measured(TableShape shape, Plan.Scan scan) {
        return scan.ordinals().stream()
                .filter(ordinal -> ordinal < shape.visible())
                .map(ordinal -> shape.stored().get(ordinal).name())
                .toList();
    }

    /**
     * Plans a scan of file slices. Returns nothing if a cluster would not read the same values from them as Firn does.
     */
    public static Optional<Plan> plan(
            TableShape shape, RowAddresses addresses, List<FileSlice> slices, Plan.Scan scan) {
        if (!isPortable(shape, slices, scan)) {
            return Optional.empty();
        }
        Map<Boolean, List<FileSlice>> whole = slices.stream()
                .collect(Collectors.partitioningBy(slice -> slice.within().isEmpty()));
        List<Plan> parts = new ArrayList<>();
        whole.forEach((all, part) -> {
            if (!part.isEmpty()) {
                Plan rows = Plan.Scan.of(of(shape, addresses, part, FileSlice::without));
                Plan kept = all ? rows : less(rows, Plan.Scan.of(of(shape, addresses, part, FileSlice::within)));
                parts.add(Plans.select(
                        kept, scan.ordinals().stream().map(rows.output()::get).toList()));
            }
        });
        return Optional.of(Plans.unionAll(parts, scan.output()));
    }

    private static SharedFiles of(
            TableShape shape,
            RowAddresses addresses,
            List<FileSlice> slices,
            Function<FileSlice, List<DeleteFile>> deletes) {
        return new SharedFiles(
                shape,
                slices.stream()
                        .map(slice -> new Member(addresses.number(slice), slice.file(), deletes.apply(slice)))
                        .toList());
    }

    private static Plan less(Plan rows, Plan others) {
        int width = rows.output().size();
        Expr sameAddress = Exprs.and(Stream.of(width - 2, width - 1)
                .map(i -> Exprs.equal(
                        rows.output().get(i).reference(), others.output().get(i).reference()))
                .toList());
        return new Plan.Join(Plan.JoinKind.ANTI, rows, others, sameAddress);
    }

    private static boolean isPortable(TableShape shape, List<FileSlice> slices, Plan.Scan scan) {
        Set<Integer> keys = equalityKeys(
                slices.stream().flatMap(slice -> Stream.concat(slice.without().stream(), slice.within().stream())));
        return !shape.hasLineage()
                && shape.origin().isEmpty()
                && slices.stream().allMatch(slice -> slice.file().keyMetadata() == null)
                && Stream.concat(scan.ordinals().stream(), keys.stream().map(shape::ordinal))
                        .filter(ordinal -> ordinal < shape.stored().size())
                        .allMatch(ordinal -> ordinal >= 0 && isPortable(shape, ordinal, slices));
    }

    /**
     * Tells whether a cluster reads a column as Firn does. It does not if the column holds JSON text that another
     * engine wrote, which is not canonical, or if only Firn knows the value to use in a file that lacks the column.
     */
    private static boolean isPortable(TableShape shape, int ordinal, List<FileSlice> slices) {
        NestedField field = shape.stored().get(ordinal);
        Map<String, String> properties = shape.table().metadata().properties();
        boolean backfilled = (field.initialDefault() == null
                        && Backfill.initial(field, properties).isPresent())
                || !Backfill.formerIds(field, properties).isEmpty();
        boolean json = shape.fields().get(ordinal).type().isJson();
        return isPortable(field.type())
                && slices.stream()
                        .map(FileSlice::file)
                        .noneMatch(UnreliableBounds.mayHoldImportedTimes(
                                field, shape.table().metadata()))
                && slices.stream()
                        .map(FileSlice::file)
                        .allMatch(file -> (!json || FileNames.isOwnData(file.location()))
                                && (!backfilled
                                        || (file.valueCounts() != null
                                                && file.valueCounts().containsKey(field.fieldId()))));
    }

    /** Tells whether a cluster reads and writes this type as the values that a plan works with. */
    public static boolean isPortable(Type type) {
        return !type.isNestedType() && !EMBEDDED_ONLY.contains(type.typeId());
    }

    private static Set<Integer> equalityKeys(Stream<DeleteFile> deletes) {
        return deletes.filter(EqualityDeletes::is)
                .flatMap(delete -> delete.equalityFieldIds().stream())
                .collect(Collectors.toSet());
    }

    /** Returns a field as a scratch table has it: optional, and under a name that needs no quoting. */
    public static NestedField plain(NestedField field) {
        boolean kept = HiddenColumn.isHidden(field.fieldId())
                || (PLAIN.matcher(field.name()).matches() && !ParquetFiles.RESERVED.contains(field.name()));
        return NestedField.from(field)
                .withName(kept ? field.name() : "_c" + field.fieldId())
                .asOptional()
                .build();
    }

    @Override
    public String name() {
        return members.size() + " files of " + shape.table().name();
    }

    @Override
    public List<Field> fields() {
        return Lists.concat(shape.fields(), List.of(RowAddresses.FILE, RowAddresses.POSITION));
    }

    /** Returns the scratch table's name for the field at an ordinal. */
    public String column(int ordinal) {
        return field(ordinal).name();
    }

    /** An Iceberg reader gives a row's position for the field that has that id. */
    private NestedField field(int ordinal) {
        int past = ordinal - shape.stored().size();
        return past < 0 ? plain(shape.stored().get(ordinal)) : past == 0 ? FILE : MetadataColumns.ROW_POSITION;
    }

    /** Returns what a scan of the fields at these ordinals reads. */
    public ScanSize size(List<Integer> ordinals) {
        return ScanSize.of(
                members.stream().map(Member::file).toList(),
                ordinals.stream()
                        .filter(ordinal -> ordinal < shape.stored().size())
                        .map(shape.stored()::get)
                        .toList(),
                shape.table().metadata().schema());
    }

    /** Returns a value that is equal for two of these relations if they have the same rows and addresses. */
    public Object identity() {
        return List.of(
                shape.stored(),
                members.stream()
                        .map(member ->
                                List.of(member.number(), member.file().location(), DeleteFileSet.of(member.deletes())))
                        .toList());
    }

    /** Returns a table with at least the fields at these ordinals. */
    public ScratchTable table(Collection<Integer> ordinals) {
        Set<Integer> wanted = new TreeSet<>(ordinals);
        wanted.add(shape.stored().size());
        equalityKeys(members.stream().flatMap(member -> member.deletes().stream()))
                .forEach(id -> wanted.add(shape.ordinal(id)));
        Schema schema = new Schema(wanted.stream().map(this::field).toList());
        Map<List<Integer>, PartitionSpec> specs = new LinkedHashMap<>();
        List<DataFile> data = new ArrayList<>();
        List<DeleteFile> deletes = new ArrayList<>();
        for (Member member : members) {
            Map<Integer, @Nullable Object> constants = constants(member, schema);
            PartitionSpec spec =
                    specs.computeIfAbsent(List.copyOf(constants.keySet()), ids -> spec(schema, specs.size(), ids));
            PartitionData partition = new PartitionData(spec.partitionType());
            List<@Nullable Object> values = new ArrayList<>(constants.values());
            IntStream.range(0, values.size()).forEach(i -> partition.set(i, values.get(i)));
            data.add(moved(member.file(), spec, partition, id -> schema.findType(id) != null)
                    .build());
            member.deletes().forEach(delete -> deletes.add(moved(delete, spec, partition)));
        }
        TableMetadata source = shape.table().metadata();
        Map<String, String> mapping = new HashMap<>(source.properties());
        mapping.keySet().retainAll(Set.of(TableProperties.DEFAULT_NAME_MAPPING));
        return new ScratchTable(
                Math.max(2, source.formatVersion()),
                schema,
                List.copyOf(specs.values()),
                SortOrder.unsorted(),
                mapping,
                data,
                deletes);
    }

    /**
     * Returns, by field id, the values that all rows of a file share. A file from a Hive table lacks its partition
     * columns.
     */
    private Map<Integer, @Nullable Object> constants(Member member, Schema schema) {
        Map<Integer, @Nullable Object> constants = new LinkedHashMap<>();
        constants.put(FILE.fieldId(), member.number());
        DataFile file = member.file();
        List<PartitionField> parts = FileNames.isOwnData(file.location())
                ? List.of()
                : shape.table().metadata().spec(file.specId()).fields();
        for (int i = 0; i < parts.size(); i++) {
            if (parts.get(i).transform().isIdentity()
                    && schema.findField(parts.get(i).sourceId()) != null) {
                constants.put(parts.get(i).sourceId(), file.partition().get(i, Object.class));
            }
        }
        return constants;
    }

    private PartitionSpec spec(Schema schema, int id, List<Integer> sources) {
        return ScratchTable.spec(
                schema,
                id,
                sources.stream()
                        .map(source -> new ScratchTable.Part(
                                source, FIRST_PARTITION_ID + 1 + shape.ordinal(source), "identity"))
                        .toList());
    }

    /**
     * Describes a data file for another table, with the metrics of some fields. It leaves out the bounds of UUIDs,
     * which engines order differently, and {@linkplain UnreliableBounds those that are unreliable}.
     */
    public static DataFiles.Builder moved(
            DataFile file, PartitionSpec spec, StructLike partition, IntPredicate measured) {
        IntPredicate bounded = id -> measured.test(id)
                && !Types.UUIDType.get().equals(spec.schema().findType(id))
                && (!UnreliableBounds.isFloating(spec.schema().findType(id)) || UnreliableBounds.countsNoNaN(file, id))
                && !(UnreliableBounds.isText(spec.schema().findType(id)) && UnreliableBounds.mayMissText(file));
        DataFiles.Builder moved = DataFiles.builder(spec)
                .withPath(file.location())
                .withFormat(file.format())
                .withFileSizeInBytes(file.fileSizeInBytes())
                .withSplitOffsets(file.splitOffsets())
                .withMetrics(FileMetrics.restricted(
                        new Metrics(
                                file.recordCount(),
                                file.columnSizes(),
                                file.valueCounts(),
                                file.nullValueCounts(),
                                file.nanValueCounts(),
                                file.lowerBounds(),
                                file.upperBounds()),
                        measured,
                        bounded));
        return spec.fields().isEmpty() ? moved : moved.withPartition(partition);
    }

    private static DeleteFile moved(DeleteFile delete, PartitionSpec spec, StructLike partition) {
        FileMetadata.Builder moved = FileMetadata.deleteFileBuilder(spec)
                .withPath(delete.location())
                .withFormat(delete.format())
                .withPartition(partition)
                .withFileSizeInBytes(delete.fileSizeInBytes())
                .withRecordCount(delete.recordCount());
        if (EqualityDeletes.is(delete)) {
            return moved.ofEqualityDeletes(delete.equalityFieldIds().stream()
                            .mapToInt(Integer::intValue)
                            .toArray())
                    .build();
        } else if (ContentFileUtil.isDV(delete)) {
            moved.withReferencedDataFile(delete.referencedDataFile())
                    .withContentOffset(delete.contentOffset())
                    .withContentSizeInBytes(delete.contentSizeInBytes());
        }
        return moved.ofPositionDeletes().build();
    }
}
