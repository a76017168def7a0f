package dev.firn.catalog.spi.schema;

import java.math.BigDecimal;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.iceberg.SingleValueParser;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * A column's DEFAULT. Format 3 has a {@code write-default} for a constant, which any engine may set. Table properties hold
 * the SQL as it was written, and the {@code write-default} of that time: once another engine changes it, the SQL is void.
 */
final class WriteDefaults {
    private static final String SQL = "default";
    private static final String VALUE = "write-default";

    private WriteDefaults() {}

    static void record(NestedField field, Optional<String> sql, Map<String, String> properties) {
        properties.compute(SchemaMapping.key(field.fieldId(), SQL), (key, old) -> sql.orElse(null));
        properties.compute(SchemaMapping.key(field.fieldId(), VALUE), (key, old) -> json(field));
    }

    /** Returns the SQL for the value that the column of a new row takes if it is given none. */
    static Optional<String> sql(NestedField field, Map<String, String> properties) {
        String json = json(field);
        return Objects.equals(json, properties.get(SchemaMapping.key(field.fieldId(), VALUE)))
                ? Optional.ofNullable(properties.get(SchemaMapping.key(field.fieldId(), SQL)))
                : Optional.ofNullable(json).map(value -> literal(field, value));
    }

    private static @Nullable String json(NestedField field) {
        return field.writeDefault() == null ? null : SingleValueParser.toJson(field.type(), field.writeDefault());
    }

    private static String literal(NestedField field, String json) {
        Object value = field.writeDefault();
        return switch (field.type().typeId()) {
            case BOOLEAN -> (Boolean) value ? "TRUE" : "FALSE";
            case INTEGER, LONG -> json;
            case DECIMAL -> ((BigDecimal) value).toPlainString();
            case FLOAT, DOUBLE -> "'" + ((Number) value).doubleValue() + "'::DOUBLE";
            case STRING -> "'" + value.toString().replace("\\", "\\\\").replace("'", "''") + "'";
            default ->
                json.replace('"', '\'') + "::" + SchemaMapping.plainType(field).kind();
        };
    }
}
