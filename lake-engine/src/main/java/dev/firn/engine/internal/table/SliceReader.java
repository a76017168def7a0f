package dev.firn.engine.internal.table;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.FirnException;
import dev.firn.api.Position;
import dev.firn.api.Row;
import dev.firn.api.SqlType;
import dev.firn.catalog.internal.table.Backfill;
import dev.firn.catalog.internal.table.FileNames;
import dev.firn.engine.internal.warehouse.ParquetFiles;
import dev.firn.engine.internal.warehouse.Workspace;
import dev.firn.sql.internal.function.Functions;
import dev.firn.sql.internal.plan.Assignment;
import dev.firn.sql.internal.plan.Column;
import dev.firn.sql.internal.plan.Expr;
import dev.firn.sql.internal.plan.Exprs;
import dev.firn.sql.internal.plan.Operation;
import dev.firn.sql.internal.plan.Plan;
import dev.firn.sql.internal.plan.Plan.JoinKind;
import dev.firn.sql.internal.plan.Plans;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;

/**
 * Plans the reading of slices of data files. A warehouse finds columns by name, so files are read in groups of one
 * physical schema, where each field id has one name.
 */
final class SliceReader {
    private static final Operation PLUS = Operation.embedded("FILE_NUMBER", "(#1 + #2)");

    private final TableShape shape;
    private final AddressBook addresses;
    private final Workspace workspace;

    /** Files without deletes are kept apart, as they need no join. */
    private record GroupKey(MessageType schema, boolean without, boolean within, boolean foreign) {}

    private record Group(List<FileSlice> slices, List<Path> paths) {}

    SliceReader(TableShape shape, AddressBook addresses, Workspace workspace) {
        this.shape = shape;
        this.addresses = addresses;
        this.workspace = workspace;
    }

    Plan read(List<FileSlice> slices, Plan.Scan scan) {
        for (FileSlice slice : slices) {
            if (slice.file().format() != FileFormat.PARQUET) {
                throw unsupported(slice, "is in " + slice.file().format() + " format");
            }
        }
        List<String> locations = slices.stream().map(FileSlice::location).toList();
        List<Path> paths = slices.isEmpty()
                ? List.of()
                : workspace.hold(shape.table().volume().fetch(locations)).paths();
        Map<GroupKey, Group> groups = new LinkedHashMap<>();
        for (int i = 0; i < slices.size(); i++) {
            workspace.cancellation().check();
            FileSlice slice = slices.get(i);
            GroupKey key = new GroupKey(
                    Footers.schema(slice.location(), paths.get(i)),
                    !slice.without().isEmpty(),
                    !slice.within().isEmpty(),
                    !FileNames.isOwnData(slice.location()));
            Group group = groups.computeIfAbsent(key, unused -> new Group(new ArrayList<>(), new ArrayList<>()));
            group.slices().add(slice);
            group.paths().add(paths.get(i));
        }
        List<Plan> plans = new ArrayList<>();
        groups.forEach((key, group) -> plans.add(readGroup(key, group, scan)));
        return Plans.unionAll(plans, scan.output());
    }

    private Plan readGroup(GroupKey key, Group group, Plan.Scan scan) {
        List<Field> columns = new ArrayList<>();
        Set<String> nested = new HashSet<>();
        Map<String, BigDecimal> magnitudes = new HashMap<>();
        Map<Integer, Integer> found = new HashMap<>();
        Map<Integer, OldMembers> reshaped = new HashMap<>();
        for (int ordinal : scan.ordinals()) {
            if (ordinal < shape.stored().size() && !found.containsKey(ordinal)) {
                physical(key.schema(), ordinal, group.slices().get(0)).ifPresent(stored -> {
                    found.put(ordinal, columns.size());
                    OldMembers.in(stored, shape.stored().get(ordinal)).ifPresent(old -> reshaped.put(ordinal, old));
                    columns.add(new Field(
                            stored.getName(),
                            reshaped.containsKey(ordinal) ? SqlType.VARIANT : readAs(stored, ordinal, key.foreign())));
                    if (!stored.isPrimitive()) {
                        nested.add(stored.getName());
                    } else if (shape.fields().get(ordinal).type().isExact()) {
                        Magnitudes.of(shape.stored().get(ordinal), group.slices())
                                .ifPresent(limit -> magnitudes.put(stored.getName(), limit));
                    }
                });
            }
        }
        Plan.Scan files = Plan.Scan.of(new ParquetFiles(group.paths(), columns, nested, magnitudes));
        Column index = files.output().get(columns.size());
        Column position = files.output().get(columns.size() + 1);

        Plan rows = files;
        if (key.within()) {
            rows = join(JoinKind.SEMI, rows, index, position, group, FileSlice::within);
        }
        if (key.without()) {
            rows = join(JoinKind.ANTI, rows, index, position, group, FileSlice::without);
        }
        Map<Integer, Column> byOrdinal = new HashMap<>();
        found.forEach((ordinal, at) -> byOrdinal.put(ordinal, files.output().get(at)));
        int fileOrdinal = shape.stored().size();
        if (shape.hasLineage() && !Collections.disjoint(scan.ordinals(), List.of(fileOrdinal - 2, fileOrdinal - 1))) {
            rows = withLineage(rows, List.of(index, position), group, byOrdinal);
        }
        if (scan.ordinals().contains(fileOrdinal)) {
            rows = numbered(rows, index, group.slices());
            byOrdinal.put(fileOrdinal, rows.output().get(rows.output().size() - 1));
        }
        byOrdinal.put(fileOrdinal + 1, position);

        List<Assignment> output = new ArrayList<>();
        for (int i = 0; i < scan.output().size(); i++) {
            Column wanted = scan.output().get(i);
            int ordinal = scan.ordinals().get(i);
            Column read = byOrdinal.get(ordinal);
            Expr value = read == null ? initial(ordinal, wanted.type()) : read.reference();
            OldMembers old = reshaped.get(ordinal);
            output.add(new Assignment(
                    wanted.copy(), old == null ? converted(value, wanted.type()) : old.current(value, wanted.type())));
        }
        return new Plan.Project(rows, output);
    }

    /** Replaces the stored lineage, among the columns by ordinal, with the lineage that the rows have. */
    private Plan withLineage(Plan rows, List<Column> address, Group group, Map<Integer, Column> byOrdinal) {
        int first = shape.stored().size() - 2;
        List<Expr> stored = Stream.of(first, first + 1)
                .map(ordinal -> Optional.ofNullable(byOrdinal.get(ordinal))
                        .<Expr>map(Column::reference)
                        .orElse(Exprs.nullOf(SqlType.BIGINT)))
                .toList();
        Plan whole = RowLineage.append(rows, address, stored, group.slices(), shape.table(), workspace);
        List<Column> output = whole.output();
        byOrdinal.put(first, output.get(output.size() - 2));
        byOrdinal.put(first + 1, output.get(output.size() - 1));
        return whole;
    }

    /** Returns the column of a file that holds a field's values, if it has one. */
    private Optional<Type> physical(MessageType schema, int ordinal, FileSlice example) {
        NestedField field = shape.stored().get(ordinal);
        List<Integer> former =
                Backfill.formerIds(field, shape.table().metadata().properties());
        for (Type column : schema.getFields()) {
            if (column.getId() == null) {
                throw unsupported(example, "has no field ids");
            }
            if (column.getId().intValue() == field.fieldId()
                    || former.contains(column.getId().intValue())) {
                return Optional.of(column);
            }
        }
        return Optional.empty();
    }

    /** A number that has moved to a narrower field is narrowed last, as the rows that are deleted need not fit. */
    private SqlType readAs(Type stored, int ordinal, boolean foreign) {
        SqlType type = shape.fields().get(ordinal).type().widened();
        if (foreign && type.isJson() && stored.isPrimitive()) {
            // JSON text from another engine is not yet canonical, and may not be JSON at all.
            return SqlType.VARCHAR;
        }
        return stored.getId().intValue() == shape.stored().get(ordinal).fieldId()
                ? type
                : SqlType.decimal(SqlType.MAX_PRECISION, type.scale());
    }

    private static Expr converted(Expr value, SqlType type) {
        if (type.isJson() && value.type().kind() == SqlType.Kind.VARCHAR) {
            return Functions.cast(Functions.call("PARSE_JSON", value), type);
        }
        return value.type().kind() == SqlType.Kind.DECIMAL && !value.type().equals(type)
                ? Functions.cast(value, type)
                : value;
    }

    /** Returns the value of a column in a file that is older than the column. */
    private Expr initial(int ordinal, SqlType type) {
        NestedField field = shape.stored().get(ordinal);
        return Backfill.initial(field, shape.table().metadata().properties())
                .map(value -> IcebergValues.constant(value, field.type(), type))
                .orElse(Exprs.nullOf(type));
    }

    private Plan join(
            JoinKind kind,
            Plan rows,
            Column index,
            Column position,
            Group group,
            Function<FileSlice, List<DeleteFile>> deletes) {
        DeletedRows deleted = new DeletedRows(shape.table(), workspace);
        for (int i = 0; i < group.slices().size(); i++) {
            FileSlice slice = group.slices().get(i);
            deleted.add(i, slice.location(), deletes.apply(slice));
        }
        Plan positions = deleted.plan();
        Expr same = Exprs.and(
                Exprs.equal(index.reference(), positions.output().get(0).reference()),
                Exprs.equal(position.reference(), positions.output().get(1).reference()));
        return new Plan.Join(kind, rows, positions, same);
    }

    /** Appends, as the last column, the number that each row's file has in the address book. */
    private Plan numbered(Plan rows, Column index, List<FileSlice> slices) {
        long[] numbers = slices.stream().mapToLong(addresses::number).toArray();
        if (IntStream.range(0, numbers.length).allMatch(i -> numbers[i] == numbers[0] + i)) {
            List<Expr> terms = List.of(index.reference(), Exprs.of(numbers[0]));
            Expr number = new Expr.Call(PLUS, terms, SqlType.BIGINT, Position.NONE);
            return Plans.extend(rows, List.of(Assignment.of(TableSource.FILE.name(), number)));
        }
        List<Field> fields = List.of(ParquetFiles.FILE_INDEX, TableSource.FILE);
        Plan mapping = workspace
                .load(
                        fields,
                        IntStream.range(0, numbers.length)
                                .mapToObj(i -> new Row(fields, List.of((long) i, numbers[i])))
                                .iterator())
                .scan();
        return new Plan.Join(
                JoinKind.INNER,
                rows,
                mapping,
                Exprs.equal(index.reference(), mapping.output().get(0).reference()));
    }

    private FirnException unsupported(FileSlice slice, String what) {
        return ErrorCode.UNSUPPORTED
                .error("Data file " + slice.location() + " of " + shape.table().name() + " " + what
                        + ", which is not supported")
                .on(shape.table().name());
    }
}
