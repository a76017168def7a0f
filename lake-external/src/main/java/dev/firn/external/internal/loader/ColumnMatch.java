package dev.firn.external.internal.loader;

import dev.firn.api.ErrorCode;
import dev.firn.catalog.spi.schema.TableColumn;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.engine.spi.warehouse.Cancellation;
import dev.firn.external.internal.format.FileFormat;
import dev.firn.external.internal.infer.FileSchema;
import dev.firn.external.internal.read.record.FileColumn;
import dev.firn.external.internal.read.record.LocalCopy;
import dev.firn.external.internal.read.record.RecordLayout;
import dev.firn.statement.spi.StatementContext;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Compares the columns of local files, all of one format, with the columns of the table that they are loaded into. */
record ColumnMatch(IcebergTable table, List<LocalCopy> files, FileFormat format, Cancellation cancellation) {
    /** Marks a table whose single semi-structured column was named after a column of its first files. */
    private static final String BY_NAME = "firn.load-by-name";

    /** Notes that a new table has got its columns from files. */
    static void noteInferred(IcebergTable table, StatementContext context) {
        if (fitsDocuments(table)) {
            context.transaction()
                    .tables()
                    .change(
                            table,
                            iceberg -> iceberg.updateProperties()
                                    .set(BY_NAME, "true")
                                    .commit());
        }
    }

    static boolean fitsDocuments(IcebergTable table) {
        return table.columns().size() == 1 && table.columns().get(0).type().isJson();
    }

    /** Tells whether each whole record goes into the table's single semi-structured column, which is then not a column of the files. */
    boolean takesWholeRecords() {
        if (format instanceof FileFormat.Xml || format instanceof FileFormat.Csv) {
            return format instanceof FileFormat.Xml || fitsDocuments(table);
        }
        return fitsDocuments(table)
                && !table.metadata().properties().containsKey(BY_NAME)
                && !(haveOnlyItsColumn(1) && haveOnlyItsColumn(Long.MAX_VALUE));
    }

    private boolean haveOnlyItsColumn(long records) {
        String own = FileSchema.looseName(table.columns().get(0).name());
        return files.stream()
                .allMatch(file -> names(file, records).stream()
                        .map(FileSchema::looseName)
                        .toList()
                        .equals(List.of(own)));
    }

    /** Returns, by name, what is left out of each file that declares its columns. Fails if all of one is. */
    Map<String, List<String>> warnings() {
        List<String> own = table.columns().stream().map(TableColumn::name).toList();
        Map<String, List<String>> warnings = new HashMap<>();
        for (LocalCopy file : files) {
            List<String> names = names(file, 1);
            List<String> unmatched = without(names, own);
            if (!names.isEmpty() && unmatched.equals(names)) {
                // COPY would load a row of NULLs for each record.
                throw ErrorCode.COLUMN_NOT_FOUND
                        .error("No column of file " + file.name() + " is named as one of " + table.name())
                        .on(file.name());
            }
            warnings.put(
                    file.name(), RecordLayout.mismatch(unmatched, names.isEmpty() ? List.of() : without(own, names)));
        }
        return warnings;
    }

    private static List<String> without(List<String> names, List<String> others) {
        Set<String> taken =
                others.stream().map(name -> name.toUpperCase(Locale.ROOT)).collect(Collectors.toSet());
        return names.stream()
                .filter(name -> !taken.contains(name.toUpperCase(Locale.ROOT)))
                .toList();
    }

    private List<String> names(LocalCopy file, long records) {
        return FileSchema.of(file, format, records, true, cancellation).stream()
                .map(FileColumn::name)
                .toList();
    }
}
