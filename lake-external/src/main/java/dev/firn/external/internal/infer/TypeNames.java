package dev.firn.external.internal.infer;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.api.SqlType;
import dev.firn.external.internal.read.record.FileColumn;
import dev.firn.sql.spi.text.Spelling;
import java.util.Locale;
import java.util.stream.Collectors;

/**
 * Spells inferred types as INFER_SCHEMA does.
 *
 * @param nested whether nested data gets structured types
 * @param documents whether the types come from JSON, where an object and an array are told apart
 */
record TypeNames(boolean iceberg, boolean nested, boolean documents) {
    String of(FileColumn column) {
        SqlType type = column.type();
        if (!type.isJson() || (nested && isStructured(type))) {
            return of(type);
        } else if (iceberg && type.isStructured() && !nested) {
            throw ErrorCode.INVALID_ARGUMENT
                    .error("Column " + Name.quote(column.name()) + " holds nested data")
                    .withRemedy("With KIND => 'ICEBERG', set INFER_NESTED_TYPES => TRUE.");
        }
        return !documents || type.kind() == SqlType.Kind.VARIANT
                ? "VARIANT"
                : type.kind() == SqlType.Kind.LIST ? "ARRAY" : "OBJECT";
    }

    /** Tells whether a type can be shown as a structured one, which must have members, each of a fixed type. */
    private static boolean isStructured(SqlType type) {
        return !type.fields().isEmpty()
                && type.fields().stream().allMatch(part -> !part.type().isJson() || isStructured(part.type()));
    }

    private String of(SqlType type) {
        return switch (type.kind()) {
            case NULL, VARCHAR -> iceberg ? "STRING" : "TEXT";
            case INT32 -> iceberg ? "INT" : "NUMBER(38, 0)";
            case INTEGER -> iceberg ? "LONG" : "NUMBER(38, 0)";
            case DECIMAL -> (iceberg ? "DECIMAL(" : "NUMBER(") + type.precision() + ", " + type.scale() + ")";
            case FLOAT32 -> iceberg ? "FLOAT" : "REAL";
            case DOUBLE -> iceberg ? "DOUBLE" : "REAL";
            case TIMESTAMP_NTZ -> "TIMESTAMP_NTZ";
            case TIMESTAMP_LTZ, TIMESTAMP_TZ -> iceberg ? "TIMESTAMP_LTZ" : "TIMESTAMP_NTZ";
            case LIST, MAP ->
                type.fields().stream()
                        .map(part -> of(part.type()))
                        .collect(Collectors.joining(", ", type.kind() == SqlType.Kind.MAP ? "MAP(" : "ARRAY(", ")"));
            case STRUCT ->
                type.fields().stream()
                        .map(part -> key(part.name()) + " " + of(part.type()))
                        .collect(Collectors.joining(", ", "OBJECT(", ")"));
            default -> type.kind().name();
        };
    }

    /** Returns a name as a step of a path, or as a member of a type. */
    private static String key(String name) {
        String upper = name.toUpperCase(Locale.ROOT);
        return name.matches("[A-Za-z_]\\w*") && Spelling.name(upper).equals(upper) ? name : quoted(name);
    }

    static String quoted(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }
}
