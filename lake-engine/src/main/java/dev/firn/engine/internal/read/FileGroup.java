package dev.firn.engine.internal.read;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.FirnException;
import dev.firn.api.Row;
import dev.firn.api.SqlType;
import dev.firn.catalog.spi.iceberg.FileNames;
import dev.firn.catalog.spi.schema.Backfill;
import dev.firn.catalog.spi.schema.SchemaMapping;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.engine.spi.iceberg.IcebergValues;
import dev.firn.engine.spi.warehouse.Materialized;
import dev.firn.engine.spi.warehouse.ParquetFiles;
import dev.firn.engine.spi.warehouse.ScanSize;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.builtin.Functions;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.volume.spi.ColumnFetch;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Data or delete files of one format and one physical schema, which can be read together. Fields are found by id. A
 * field that the files lack takes its value from the file's partition, or else from the field's initial default.
 */
public abstract sealed class FileGroup permits ParquetGroup, RecordGroup {
    final IcebergTable table;
    final Workspace workspace;
    private final List<Member> members;

    /**
     * One file of a group.
     *
     * @param ordinal its place in the list that the groups were made of
     * @param path its local copy, in which a Parquet file may still lack its columns
     */
    public record Member(int ordinal, ContentFile<?> file, Path path) {}

    /** A top-level field, and the type that a plan wants it in. */
    public record Wanted(NestedField field, SqlType type) {
        /**
         * Takes a field, perhaps one that is no longer in the schema, in the SQL type that its Iceberg type maps to.
         */
        public static Wanted of(NestedField field) {
            return new Wanted(field, SchemaMapping.toSql(field, Map.of()).type().widened());
        }
    }

    /**
     * The rows of a group.
     *
     * @param values for each field, an expression over the rows. Deleted rows need not fit its type, so it is computed
     *     once they are gone
     * @param index which member a row is in
     * @param position the row's place in that file
     */
    public record Contents(Plan rows, List<Expr> values, Column index, Column position) {
        /** Joins these rows with values for each file. The first field of {@code byFile} is the file's index. */
        public Plan with(Materialized byFile) {
            Plan more = byFile.scan();
            Expr same = Exprs.equal(index.reference(), more.output().get(0).reference());
            return new Plan.Join(Plan.JoinKind.INNER, rows, more, same);
        }
    }

    private record Key(Object schema, boolean own, Object apart) {}

    FileGroup(IcebergTable table, Workspace workspace, List<Member> members) {
        this.table = table;
        this.workspace = workspace;
        this.members = members;
    }

    /** Fetches files and groups them. */
    public static List<FileGroup> of(IcebergTable table, Workspace workspace, List<? extends ContentFile<?>> files) {
        return of(table, workspace, files, ordinal -> true);
    }

    /** Fetches files and groups them, keeping apart those for whose ordinals the function gives different values. */
    public static List<FileGroup> of(
            IcebergTable table, Workspace workspace, List<? extends ContentFile<?>> files, IntFunction<Object> apart) {
        if (files.isEmpty()) {
            return List.of();
        }
        for (ContentFile<?> file : files) {
            if (file.keyMetadata() != null) {
                throw unsupported(table, file, "is encrypted");
            }
        }
        List<String> locations = files.stream().map(ContentFile::location).toList();
        ColumnFetch copies = ContentFiles.fetch(table, workspace, files);
        List<Path> paths = copies.paths();
        Map<Key, List<Member>> groups = new LinkedHashMap<>();
        for (int i = 0; i < files.size(); i++) {
            workspace.cancellation().check();
            Member member = new Member(i, files.get(i), paths.get(i));
            Object schema = member.file().format() == FileFormat.PARQUET
                    ? ParquetGroup.header(member)
                    : RecordGroup.header(table, member);
            Key key = new Key(schema, FileNames.isOwnData(locations.get(i)), apart.apply(i));
            groups.computeIfAbsent(key, unused -> new ArrayList<>()).add(member);
        }
        return groups.entrySet().stream()
                .map(group -> group.getKey().schema() instanceof ParquetGroup.Header header
                        ? new ParquetGroup(table, workspace, group.getValue(), header.schema(), copies)
                        : new RecordGroup(table, workspace, group.getValue(), (RecordGroup.Header)
                                group.getKey().schema()))
                .toList();
    }

    public List<Member> members() {
        return members;
    }

    /** Tells whether the files have a top-level column for this field. */
    abstract boolean holds(int fieldId);

    /** Reads fields that the files hold. */
    abstract Contents readHeld(List<Wanted> fields);

    public Contents read(List<Wanted> fields) {
        List<Optional<Wanted>> held = fields.stream().map(this::held).toList();
        List<Wanted> present = held.stream().flatMap(Optional::stream).toList();
        if (first() instanceof DataFile) {
            workspace
                    .meter()
                    .add(ScanSize.of(
                            members.stream().map(Member::file).toList(),
                            present.stream().map(Wanted::field).toList(),
                            table.metadata().schema()));
        }
        Contents contents = readHeld(present);
        Iterator<Expr> stored = contents.values().iterator();
        List<Expr> values = new ArrayList<>();
        for (Wanted wanted : fields) {
            Optional<Wanted> source = held.get(values.size());
            if (source.isPresent()) {
                values.add(
                        source.get().field().fieldId() == wanted.field().fieldId()
                                ? converted(stored.next(), wanted.type())
                                : Functions.cast(stored.next(), wanted.type()));
                continue;
            }
            List<Expr.Constant> byFile = members.stream()
                    .map(member -> absent(wanted, member.file()))
                    .toList();
            if (byFile.stream().distinct().count() == 1) {
                values.add(byFile.get(0));
                continue;
            }
            Plan rows = contents.with(load(wanted.type(), byFile));
            values.add(rows.output().get(rows.output().size() - 1).reference());
            contents = new Contents(rows, values, contents.index(), contents.position());
        }
        return new Contents(contents.rows(), values, contents.index(), contents.position());
    }

    /**
     * Returns the field under which the files store a wanted one, if they store it: the same field, or one that it has
     * replaced.
     */
    Optional<Wanted> held(Wanted wanted) {
        NestedField field = wanted.field();
        if (holds(field.fieldId())) {
            // JSON text from another engine is not yet canonical, and may not be JSON at all.
            boolean foreignText = wanted.type().isJson()
                    && field.type().isPrimitiveType()
                    && !FileNames.isOwnData(first().location());
            return Optional.of(foreignText ? new Wanted(field, SqlType.VARCHAR) : wanted);
        }
        return Backfill.formerIds(field, table.metadata().properties()).stream()
                .filter(this::holds)
                .findFirst()
                .map(id -> latest(table, List.of(id)).stream()
                        .findFirst()
                        .orElse(NestedField.optional(id, field.name() + id, field.type())))
                .map(former -> new Wanted(
                        former,
                        wanted.type().isExact()
                                ? SqlType.decimal(
                                        SqlType.MAX_PRECISION, wanted.type().scale())
                                : SchemaMapping.toSql(former, Map.of()).type().widened()));
    }

    private static Expr converted(Expr value, SqlType type) {
        if (type.isJson() && value.type().kind() == SqlType.Kind.VARCHAR) {
            return Functions.cast(Functions.call("PARSE_JSON", value), type);
        }
        return value.type().kind() == SqlType.Kind.DECIMAL ? Functions.cast(value, type) : value;
    }

    /** Returns the value of a field in a file without it: one from a Hive table, or one older than the field. */
    private Expr.Constant absent(Wanted wanted, ContentFile<?> file) {
        NestedField field = wanted.field();
        if (file instanceof DeleteFile) {
            throw unsupported(table, file, "lacks the column " + field.name());
        }
        List<PartitionField> parts = table.metadata().spec(file.specId()).fields();
        for (int i = 0; i < parts.size(); i++) {
            if (parts.get(i).sourceId() == field.fieldId()
                    && parts.get(i).transform().isIdentity()) {
                return IcebergValues.constant(file.partition().get(i, Object.class), field.type(), wanted.type());
            }
        }
        Object initial = Backfill.initial(field, table.metadata().properties()).orElse(null);
        return IcebergValues.constant(initial, field.type(), wanted.type());
    }

    private Materialized load(SqlType type, List<Expr.Constant> byFile) {
        List<Field> fields = List.of(ParquetFiles.FILE_INDEX, new Field("VALUE", type));
        return workspace.load(
                fields,
                IntStream.range(0, byFile.size())
                        .mapToObj(i -> new Row(
                                fields, Arrays.asList((long) i, byFile.get(i).value())))
                        .iterator());
    }

    ContentFile<?> first() {
        return members.get(0).file();
    }

    /**
     * Returns the top-level fields that lead to these ids, without their other members, from the newest schema that has
     * them all; none if no schema does.
     */
    public static List<NestedField> latest(IcebergTable table, Collection<Integer> ids) {
        return Stream.concat(
                        Stream.of(table.metadata().schema()),
                        table.metadata().schemas().stream()
                                .sorted(Comparator.comparing(Schema::schemaId).reversed()))
                .filter(schema -> ids.stream().allMatch(id -> schema.findField(id) != null))
                .findFirst()
                .map(schema -> TypeUtil.select(schema, Set.copyOf(ids)).columns())
                .orElse(List.of());
    }

    /**
     * Returns the table's name mapping, which gives field ids to the columns of a file that has none. Without a
     * mapping, engines disagree on which column is which.
     */
    static NameMapping nameMapping(IcebergTable table, ContentFile<?> file) {
        String json = table.metadata().properties().get(TableProperties.DEFAULT_NAME_MAPPING);
        if (json == null) {
            throw unsupported(table, file, "has no field ids and the table no name mapping")
                    .withRemedy("Set the table property " + TableProperties.DEFAULT_NAME_MAPPING + ".");
        }
        try {
            return NameMappingParser.fromJson(json);
        } catch (UncheckedIOException | IllegalArgumentException e) {
            throw ErrorCode.MALFORMED_DATA
                    .error("The name mapping of " + table.name() + " cannot be read")
                    .on(table.name())
                    .causedBy(e);
        }
    }

    public static FirnException unsupported(IcebergTable table, ContentFile<?> file, String what) {
        return ErrorCode.UNSUPPORTED
                .error("File " + file.location() + " of " + table.name() + " " + what + ", which is not supported")
                .on(table.name());
    }
}
