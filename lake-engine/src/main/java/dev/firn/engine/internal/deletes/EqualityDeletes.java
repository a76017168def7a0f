package dev.firn.engine.internal.deletes;

import dev.firn.api.Field;
import dev.firn.api.Row;
import dev.firn.api.SqlType;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.engine.internal.read.FileGroup;
import dev.firn.engine.spi.warehouse.ParquetFiles;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.builtin.Functions;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows that equality deletes remove, by joining the key columns of the data files with the delete files. A
 * delete applies to the older rows of its partition, and that is the join's condition. Pairing each data file with each
 * of its delete files would repeat every key for every file.
 */
public final class EqualityDeletes {
    private static final List<Field> REACH = List.of(
            ParquetFiles.FILE_INDEX, new Field("PARTITION", SqlType.BIGINT), new Field("SEQUENCE", SqlType.BIGINT));

    private final IcebergTable table;
    private final Workspace workspace;
    private final Map<List<@Nullable Object>, Long> partitions = new HashMap<>();

    /**
     * What the delete files of one join have in common. Global deletes, which have no partition, apply to every
     * partition.
     */
    private record Kind(Set<Integer> keyIds, boolean global) {}

    public EqualityDeletes(IcebergTable table, Workspace workspace) {
        this.table = table;
        this.workspace = workspace;
    }

    public static boolean is(DeleteFile file) {
        return file.content() == FileContent.EQUALITY_DELETES;
    }

    /**
     * Returns plans for the deleted rows of a group of data files: each row's file, as its index in the group, and its
     * position.
     *
     * @param deletes every delete file of one snapshot that applies to a file of the group. Repeats and position
     *     deletes are ignored
     */
    public List<Plan> addresses(FileGroup data, Stream<DeleteFile> deletes) {
        Map<String, DeleteFile> distinct = new LinkedHashMap<>();
        deletes.filter(EqualityDeletes::is).forEach(file -> distinct.putIfAbsent(file.location(), file));
        Map<Kind, List<DeleteFile>> kinds = new LinkedHashMap<>();
        for (DeleteFile file : distinct.values()) {
            Kind kind = new Kind(Set.copyOf(file.equalityFieldIds()), isGlobal(table, file));
            kinds.computeIfAbsent(kind, unused -> new ArrayList<>()).add(file);
        }
        List<Plan> plans = new ArrayList<>();
        kinds.forEach((kind, files) -> plans.add(addresses(data, kind, files)));
        return plans;
    }

    private Plan addresses(FileGroup data, Kind kind, List<DeleteFile> files) {
        List<FileGroup.Wanted> keys = keys(kind, files.get(0));
        int width = keys.size();
        Plan rows = keyed(data, keys, kind);
        List<Plan> parts = FileGroup.of(table, workspace, files).stream()
                .map(group -> keyed(group, keys, kind))
                .toList();
        Plan all =
                Plans.unionAll(parts, rows.output().stream().map(Column::copy).toList());
        // A key that is updated many times has as many deletes, and the latest one covers all that the others do.
        Assignment last = Assignment.of(
                "LAST", Functions.call("MAX", all.output().get(width + 1).reference()));
        Plan deletes = new Plan.Aggregate(all, all.output().subList(0, width + 1), List.of(last));

        List<Expr> terms = new ArrayList<>();
        for (int i = 0; i <= width; i++) {
            terms.add(Exprs.notDistinct(
                    rows.output().get(i).reference(), all.output().get(i).reference()));
        }
        terms.add(new Expr.Comparison(
                Expr.Operator.LESS,
                rows.output().get(width + 1).reference(),
                last.column().reference()));
        return Plans.select(
                new Plan.Join(Plan.JoinKind.SEMI, rows, deletes, Exprs.and(terms)),
                rows.output().subList(width + 2, width + 4));
    }

    /** Returns the key columns. One may have been dropped from the table since, or be a member of a struct. */
    private List<FileGroup.Wanted> keys(Kind kind, DeleteFile example) {
        List<NestedField> fields = FileGroup.latest(table, kind.keyIds());
        if (fields.isEmpty()) {
            throw FileGroup.unsupported(table, example, "deletes by a column that no schema of the table has");
        } else if (TypeUtil.find(Types.StructType.of(fields), type -> type.typeId() == TypeID.TIMESTAMP_NANO) != null) {
            throw FileGroup.unsupported(table, example, "deletes by a timestamp in nanoseconds");
        }
        return fields.stream().map(FileGroup.Wanted::of).toList();
    }

    /** Returns each row's keys, partition, sequence number, index and position. */
    private Plan keyed(FileGroup group, List<FileGroup.Wanted> keys, Kind kind) {
        FileGroup.Contents contents = group.read(keys);
        List<Row> reach = new ArrayList<>();
        for (FileGroup.Member member : group.members()) {
            long partition = kind.global()
                    ? 0
                    : partitions.computeIfAbsent(partition(table, member.file()), unused -> (long) partitions.size());
            reach.add(new Row(
                    REACH, List.of((long) reach.size(), partition, member.file().dataSequenceNumber())));
        }
        Plan rows = contents.with(workspace.load(REACH, reach.iterator()));
        int end = rows.output().size();
        List<Expr> values = new ArrayList<>(contents.values());
        Stream.of(rows.output().get(end - 2), rows.output().get(end - 1), contents.index(), contents.position())
                .forEach(column -> values.add(column.reference()));
        return new Plan.Project(
                rows, values.stream().map(value -> Assignment.of("PART", value)).toList());
    }

    public static boolean isGlobal(IcebergTable table, DeleteFile file) {
        return table.metadata().spec(file.specId()).isUnpartitioned();
    }

    /** Returns a value that is equal for two files exactly if they are in the same partition of the same spec. */
    public static List<@Nullable Object> partition(IcebergTable table, ContentFile<?> file) {
        List<@Nullable Object> identity = new ArrayList<>(List.of(file.specId()));
        for (int i = 0; i < table.metadata().spec(file.specId()).fields().size(); i++) {
            identity.add(file.partition().get(i, Object.class));
        }
        return identity;
    }
}
