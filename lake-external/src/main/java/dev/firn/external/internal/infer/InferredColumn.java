package dev.firn.external.internal.infer;

import dev.firn.api.SqlType;
import dev.firn.external.internal.read.record.FileColumn;
import dev.firn.external.internal.read.record.LocalCopy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * A column of some files.
 *
 * @param column as {@link FileColumn} has it, with a type that holds the values of all those files
 */
public record InferredColumn(FileColumn column, List<String> files) {
    /**
     * Returns the columns that are in any of some files, in the order in which they first appear.
     *
     * @param key normalizes a name; columns with equal keys are merged, under the first of their names
     */
    public static List<InferredColumn> merge(
            List<LocalCopy> files, Function<LocalCopy, List<FileColumn>> schemas, UnaryOperator<String> key) {
        Map<String, FileColumn> columns = new LinkedHashMap<>();
        Map<String, Set<String>> holders = new HashMap<>();
        for (LocalCopy file : files) {
            for (FileColumn column : schemas.apply(file)) {
                columns.merge(
                        key.apply(column.name()),
                        column,
                        (old, now) -> new FileColumn(
                                old.name(),
                                TypeGuess.merge(old.type(), now.type()),
                                old.nullable() || now.nullable(),
                                old.position() == now.position() ? old.position() : -1));
                holders.computeIfAbsent(key.apply(column.name()), unused -> new LinkedHashSet<>())
                        .add(file.name());
            }
        }
        List<InferredColumn> merged = new ArrayList<>();
        columns.forEach((name, column) -> {
            List<String> names = List.copyOf(holders.getOrDefault(name, Set.of()));
            merged.add(new InferredColumn(
                    new FileColumn(
                            column.name(),
                            column.type(),
                            column.nullable() || names.size() < files.size(),
                            column.position()),
                    names));
        });
        return merged;
    }

    /** Returns the type for a new column of a table, with room for the values of later files. */
    public SqlType roomyType() {
        SqlType type = column.type();
        return switch (type.kind()) {
            case NULL -> SqlType.VARCHAR;
            case INT32, INTEGER -> SqlType.BIGINT;
            case DECIMAL -> SqlType.decimal(SqlType.MAX_PRECISION, type.scale());
            case FLOAT32 -> SqlType.DOUBLE;
            default -> type.isJson() ? SqlType.VARIANT : type;
        };
    }
}
