package dev.firn.external.internal.unload;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.Name;
import dev.firn.api.Row;
import dev.firn.api.SqlType;
import dev.firn.catalog.spi.schema.SchemaMapping;
import dev.firn.engine.spi.parquet.ParquetLayout;
import dev.firn.engine.spi.warehouse.Materialized;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.external.internal.format.FileFormat;
import dev.firn.sql.spi.function.CallSite;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.sql.spi.plan.Plans;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.apache.iceberg.types.Types;

/** Has the warehouse write rows as Parquet files. */
final class ParquetOutput {
    private static final int FORMAT_VERSION = 2;
    private static final int IDS_A_COLUMN = 10_000;

    private ParquetOutput() {}

    static List<UnloadedFile> write(UnloadRequest unloading, FileFormat.Parquet format, Path directory) {
        List<Assignment> values = new ArrayList<>();
        List<Types.NestedField> fields = new ArrayList<>();
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (Column column : unloading.rows().output()) {
            String name = unloading.header() ? column.name() : "_COL_" + fields.size();
            if (!names.add(name)) {
                throw unloading
                        .site()
                        .error(
                                ErrorCode.AMBIGUOUS_NAME,
                                "Two columns of a Parquet file cannot both be named " + Name.quote(name))
                        .withRemedy("Give one an alias.");
            }
            Expr value = storable(column, unloading.site());
            int id = 1 + fields.size() * IDS_A_COLUMN;
            fields.add(
                    Types.NestedField.optional(id, name, SchemaMapping.icebergType(value.type(), FORMAT_VERSION, id)));
            values.add(Assignment.of(name, value));
        }
        unloading.folder().ifPresent(folder -> values.add(Assignment.of("FOLDER", folder)));
        Plan rows = new Plan.Project(unloading.rows(), values);
        List<String> folders = new ArrayList<>();
        if (unloading.folder().isPresent()) {
            rows = numbered(unloading.workspace().materialize(rows), folders, unloading.workspace());
        }
        ParquetLayout layout = new ParquetLayout(
                Types.StructType.of(fields),
                unloading.folder().isPresent(),
                List.of(),
                unloading.targetBytes(),
                format.compression() != FileFormat.Parquet.Codec.NONE);
        return unloading.workspace().write(rows, layout, directory).stream()
                .map(file -> new UnloadedFile(
                        file.path(),
                        file.partition().stream()
                                .mapToObj(number -> folders.get((int) number))
                                .findFirst(),
                        file.rowCount(),
                        file.bytes(),
                        file.bytes()))
                .toList();
    }

    private static Expr storable(Column column, CallSite site) {
        SqlType type = column.type();
        if (type.isZoned()) {
            throw site.error(
                            ErrorCode.TYPE_MISMATCH,
                            "Column " + Name.quote(column.name()) + " is " + type.kind()
                                    + ", which is not unloaded to Parquet")
                    .withRemedy("Cast it to TIMESTAMP_NTZ or VARCHAR.");
        } else if (type.isJson() && !type.isStructured()) {
            return site.call("TO_JSON", column.reference());
        }
        return type.kind() == SqlType.Kind.NULL ? site.cast(column.reference(), SqlType.VARCHAR) : column.reference();
    }

    /** Adds the distinct partition folders to a list, and appends to each row the index of its folder there. */
    private static Plan numbered(Materialized rows, List<String> folders, Workspace workspace) {
        Plan all = rows.scan();
        Column folder = all.output().get(all.output().size() - 1);
        workspace
                .query(Plans.distinct(Plans.select(all, List.of(folder))))
                .toList()
                .forEach(row -> folders.add(row.text(0)));
        List<Field> fields = List.of(folder.field(), new Field("NUMBER", SqlType.BIGINT));
        Plan numbers = workspace
                .load(
                        fields,
                        IntStream.range(0, folders.size())
                                .mapToObj(i -> new Row(fields, List.of(folders.get(i), (long) i)))
                                .iterator())
                .scan();
        return new Plan.Join(
                Plan.JoinKind.INNER,
                all,
                numbers,
                Exprs.equal(folder.reference(), numbers.output().get(0).reference()));
    }
}
