package dev.firn.engine.internal.trino;

import dev.firn.api.Field;
import dev.firn.api.SqlType;
import dev.firn.api.spi.Lists;
import dev.firn.catalog.spi.schema.SchemaMapping;
import dev.firn.engine.spi.warehouse.ParquetFiles;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.plan.Plan;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Rows that one plan has materialised for later ones, in a scratch table that DuckDB and Trino can both write and read.
 * Semi-structured values and timestamps with offsets are text there, because Iceberg has no type for them.
 *
 * @param table its name in Trino's SQL
 */
record IntermediateTable(String table, List<Field> fields, List<DataFile> files) {
    private static final Operation TO_TEXT =
            Operation.java("ZONED_TO_TEXT", arguments -> TrinoRows.text((OffsetDateTime) arguments.value(0)));
    private static final Operation FROM_TEXT =
            Operation.java("ZONED_FROM_TEXT", arguments -> TrinoRows.zoned(arguments.text(0)));

    /**
     * Returns the scratch table's schema. Its last column is always NULL, so that rows without columns can be stored.
     */
    static Schema schema(List<Field> fields) {
        List<NestedField> columns = new ArrayList<>();
        for (Field field : Lists.append(fields, new Field("", SqlType.BOOLEAN))) {
            SqlType type = field.type().isJson() || isZoned(field.type())
                    ? SqlType.VARCHAR
                    : field.type().widened();
            columns.add(NestedField.optional(
                    columns.size() + 1, "f" + columns.size(), SchemaMapping.icebergType(type, 2, 0)));
        }
        return new Schema(columns);
    }

    private static boolean isZoned(SqlType type) {
        return type.kind() == SqlType.Kind.TIMESTAMP_TZ;
    }

    /** Returns a rendered query's rows as the table holds them. */
    static String stored(String query, List<Field> fields) {
        return IntStream.range(0, fields.size())
                .mapToObj(i -> (isZoned(fields.get(i).type()) ? "CAST(f" + i + " AS VARCHAR)" : "f" + i) + ", ")
                .collect(Collectors.joining("", "SELECT ", "NULL FROM (" + query + ")"));
    }

    /** Returns a plan's rows as the table holds them, for the embedded warehouse to write. */
    static Plan stored(Plan rows) {
        List<Assignment> values = new ArrayList<>();
        for (Column column : rows.output()) {
            values.add(Assignment.of(
                    column.name(),
                    isZoned(column.type())
                            ? Exprs.call(TO_TEXT, SqlType.VARCHAR, column.reference())
                            : column.reference()));
        }
        values.add(Assignment.of("NOTHING", Exprs.nullOf(SqlType.BOOLEAN)));
        return new Plan.Project(rows, values);
    }

    /** Returns a scan's rows for the embedded warehouse, from local copies of the files. */
    Plan read(Plan.Scan scan, List<Path> copies) {
        List<Field> columns = IntStream.range(0, fields.size())
                .mapToObj(i -> new Field(
                        "f" + i,
                        isZoned(fields.get(i).type())
                                ? SqlType.VARCHAR
                                : fields.get(i).type().widened()))
                .toList();
        Plan rows = Plan.Scan.of(new ParquetFiles(copies, columns, Set.of()));
        List<Assignment> values = new ArrayList<>();
        for (Column wanted : scan.output()) {
            Column held = rows.output().get(scan.ordinals().get(values.size()));
            values.add(new Assignment(
                    wanted,
                    isZoned(wanted.type())
                            ? Exprs.call(FROM_TEXT, wanted.type(), held.reference())
                            : held.reference()));
        }
        return new Plan.Project(rows, values);
    }
}
