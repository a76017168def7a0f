package dev.firn.external.internal.load;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.api.SqlType;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.dml.spi.table.EvolvingTable;
import dev.firn.external.LoadOptions;
import dev.firn.external.internal.format.FileFormat;
import dev.firn.external.internal.infer.FileSchema;
import dev.firn.external.internal.infer.InferredColumn;
import dev.firn.external.internal.read.record.FileColumn;
import dev.firn.external.internal.read.record.LocalCopy;
import dev.firn.external.internal.read.record.RecordLayout;
import dev.firn.statement.spi.StatementContext;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Fits a table with ENABLE_SCHEMA_EVOLUTION to files that are loaded by name. */
public final class SchemaEvolution {
    private SchemaEvolution() {}

    /**
     * Stages a column for each that only the files have, and drops NOT NULL from those that a file lacks.
     *
     * @return whether the table changed
     */
    static boolean apply(
            IcebergTable table,
            RecordLayout layout,
            FileFormat format,
            List<LocalCopy> files,
            StatementContext context) {
        EvolvingTable evolving = EvolvingTable.of(table).orElse(null);
        if (evolving == null) {
            return false;
        }
        boolean exact = layout.match() == LoadOptions.Match.CASE_SENSITIVE;
        UnaryOperator<String> key = exact
                ? name -> name
                : format.detection().isPresent() ? FileSchema::looseName : name -> name.toUpperCase(Locale.ROOT);
        Map<String, InferredColumn> found = new LinkedHashMap<>();
        Map<LocalCopy, List<FileColumn>> schemas = new LinkedHashMap<>();
        files.forEach(file -> schemas.put(
                file,
                FileSchema.of(
                        file, format, Long.MAX_VALUE, true, context.workspace().cancellation())));
        schemas.values().removeIf(List::isEmpty);
        InferredColumn.merge(List.copyOf(schemas.keySet()), file -> schemas.getOrDefault(file, List.of()), key)
                .forEach(column -> found.put(key.apply(column.column().name()), column));
        for (int i = 0; i < table.columns().size(); i++) {
            TableColumn column = table.columns().get(i);
            InferredColumn match = found.remove(key.apply(column.name()));
            boolean loaded =
                    layout.columns().stream().anyMatch(field -> field.name().equals(column.name()));
            if (loaded && (match == null ? 0 : match.files().size()) < schemas.size()) {
                evolving.allowMissing(i);
            }
        }
        // A column that has had only NULLs waits for a value to give it a type.
        found.values().removeIf(column -> column.column().type().equals(SqlType.NULL));
        found.keySet().stream().findFirst().ifPresent(name -> requireLeave(format, name));
        found.values()
                .forEach(column ->
                        evolving.add(exact ? column.column().name() : nameFor(column, format), column.roomyType()));
        return evolving.stage(context);
    }

    private static void requireLeave(FileFormat format, String newColumn) {
        if (format instanceof FileFormat.Csv csv
                && csv.errorOnColumnCountMismatch()
                && !csv.detects("ERROR_ON_COLUMN_COUNT_MISMATCH")) {
            throw ErrorCode.INVALID_OPTION
                    .error("The files have the new column " + Name.quote(newColumn))
                    .withRemedy("To add columns from CSV, set ERROR_ON_COLUMN_COUNT_MISMATCH = FALSE.");
        }
    }

    /** Returns a name that the file's column matches, and that needs no quotes if it can be helped. */
    public static String nameFor(InferredColumn column, FileFormat format) {
        String name = column.column().name().toUpperCase(Locale.ROOT);
        return format.detection().isPresent() ? name.strip().replaceAll("[\\s\\h-]+", "_") : name;
    }
}
