package dev.firn.engine.internal.duckdb;

import dev.firn.api.ErrorCode;
import dev.firn.api.SqlType;
import dev.firn.engine.internal.duckdb.variant.VariantFooters;
import dev.firn.engine.internal.render.ExprRenderer;
import dev.firn.engine.spi.parquet.ParquetLayout;
import dev.firn.engine.spi.parquet.ParquetLayout.Written;
import dev.firn.sql.spi.builtin.Functions;
import dev.firn.sql.spi.plan.Assignment;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Plan;
import dev.firn.volume.spi.file.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;

/** Writes a plan's rows as Parquet files with field ids. */
final class ParquetWriting {
    private final ParquetLayout layout;
    private final List<NestedField> fields;
    private final String partition = "p" + UUID.randomUUID().toString().replace("-", "");

    ParquetWriting(ParquetLayout layout) {
        this.layout = layout;
        this.fields = layout.schema().fields();
    }

    /** Returns the plan with its values converted for storage. For example, a timestamp loses its offset. */
    static Plan storable(Plan plan, ParquetLayout layout) {
        List<NestedField> fields = layout.schema().fields();
        List<Assignment> values = new ArrayList<>();
        for (Column column : plan.output()) {
            Expr value = column.type().kind() == SqlType.Kind.TIMESTAMP_TZ
                    ? Functions.cast(column.reference(), SqlType.TIMESTAMP_LTZ)
                    : column.reference();
            int at = values.size();
            values.add(Assignment.of(
                    column.name(), at < fields.size() ? NestedColumns.storable(value, fields.get(at)) : value));
        }
        return new Plan.Project(plan, values);
    }

    /** Writes the rows of a query with so many columns. */
    List<Written> write(DuckDbLink link, String query, int columns, Path folder) throws SQLException {
        Path drafts = folder.toAbsolutePath().resolve("." + partition);
        try (Statement statement = link.run(copy(query, columns, drafts));
                ResultSet files = statement.getResultSet()) {
            List<Written> written = new ArrayList<>();
            while (files.next()) {
                if (files.getLong("count") > 0) {
                    written.add(adopt(files, folder));
                }
            }
            return written;
        } catch (IOException e) {
            throw ErrorCode.STORAGE_FAILURE
                    .error("Cannot write a data file in " + folder)
                    .causedBy(e);
        } finally {
            Folders.discard(drafts);
        }
    }

    private String copy(String query, int columns, Path drafts) {
        List<String> items = new ArrayList<>();
        for (int i = 0; i < fields.size(); i++) {
            String value = "source.f" + i;
            String name = DuckDbLiterals.name(fields.get(i).name());
            Type type = fields.get(i).type();
            if (type.isVariantType()) {
                items.add(NestedColumns.variantPart(value, 1) + " AS " + name);
                items.add(NestedColumns.variantPart(value, 2) + " AS " + partition + i);
            } else if (type.isPrimitiveType()) {
                items.add(value + "::" + NestedColumns.engineType(type) + " AS " + name);
            } else {
                items.add(NestedColumns.write(value, type) + " AS " + name);
            }
        }
        List<String> options = new ArrayList<>(List.of(
                "FORMAT parquet",
                "RETURN_STATS",
                "FILE_SIZE_BYTES " + layout.targetBytes(),
                "FIELD_IDS {" + fieldIds(fields) + "}"));
        if (!layout.compressed()) {
            options.add("COMPRESSION uncompressed");
        }
        if (fields.stream().allMatch(field -> field.type().isPrimitiveType())) {
            // Only the rows of flat columns are picked from their pages.
            options.add("DATA_PAGE_SIZE_LIMIT " + ParquetLayout.PAGE_BYTES);
        }
        if (layout.partitioned()) {
            items.add("source.f" + (columns - 1) + " AS " + partition);
            options.add("PARTITION_BY (" + partition + ")");
        }
        // COPY sorts exactly, but only by what it writes; the query's own order comes out nearly sorted.
        boolean exact = layout.order().stream().allMatch(key -> key.column() < fields.size());
        String order = layout.order().stream()
                .map(key ->
                        (exact ? DuckDbLiterals.name(fields.get(key.column()).name()) : "source.f" + key.column())
                                + ExprRenderer.direction(key.descending(), key.nullsFirst()))
                .collect(Collectors.joining(", "));
        if (exact && !order.isEmpty()) {
            options.add("ORDER_BY (" + order + ")");
        }
        return "COPY (SELECT " + String.join(", ", items) + " FROM (" + query + ") AS source"
                + DuckDbWorkspace.numbered(columns)
                + (exact ? "" : " ORDER BY " + order) + ") TO " + DuckDbLiterals.text(drafts.toString()) + " ("
                + String.join(", ", options) + ")";
    }

    private static String fieldIds(List<NestedField> fields) {
        return fields.stream()
                .map(field -> DuckDbLiterals.name(field.name()) + ": "
                        + (field.type().isNestedType()
                                ? "{__duckdb_field_id: " + field.fieldId() + ", "
                                        + fieldIds(field.type().asNestedType().fields()) + "}"
                                : field.fieldId()))
                .collect(Collectors.joining(", "));
    }

    private Written adopt(ResultSet file, Path folder) throws SQLException, IOException {
        Map<?, ?> statistics = (Map<?, ?>) file.getObject("column_statistics");
        Map<String, Long> nanCounts = new HashMap<>();
        for (NestedField field : fields) {
            if (statistics.get(DuckDbLiterals.name(field.name())) instanceof Map<?, ?> column
                    && column.get("nan_count") instanceof String count) {
                nanCounts.put(field.name(), Long.parseLong(count));
            }
        }
        OptionalLong number = file.getObject("partition_keys") instanceof Map<?, ?> keys
                ? OptionalLong.of(Long.parseLong(String.valueOf(keys.get(partition))))
                : OptionalLong.empty();
        Path path = Files.move(Path.of(file.getString("filename")), folder.resolve(UUID.randomUUID() + ".parquet"));
        Set<String> variants = fields.stream()
                .filter(field -> field.type().isVariantType())
                .map(NestedField::name)
                .collect(Collectors.toSet());
        if (!variants.isEmpty()) {
            VariantFooters.assemble(path, variants);
        }
        UuidBounds.remove(path, fields);
        return new Written(path, file.getLong("count"), Files.size(path), number, nanCounts);
    }
}
