package dev.firn.engine.internal.embedded;

import dev.firn.api.SqlType;
import dev.firn.sql.internal.function.Functions;
import dev.firn.sql.internal.plan.Exprs;
import java.util.stream.Collectors;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Converts between canonical JSON text, on which plans compute, and Parquet's variants, structs, lists and maps. */
final class NestedColumns {
    private NestedColumns() {}

    static String read(String stored, SqlType type, ExprSql exprs) {
        return exprs.over(
                "CAST(to_json(" + stored + ") AS VARCHAR)",
                SqlType.VARCHAR,
                text -> Functions.cast(Functions.call("PARSE_JSON", text, Exprs.of("d")), type));
    }

    /** Unless its keys are put in order, Iceberg's reader silently loses members of a variant. */
    static String write(String json, Type type) {
        return type.isVariantType()
                ? "variant_normalize(CAST(CAST(" + json + " AS JSON) AS VARIANT))"
                : "CAST(CAST(" + json + " AS JSON) AS " + engineType(type) + ")";
    }

    /** Returns the engine's name for a type of Iceberg's. */
    static String engineType(Type type) {
        return switch (type.typeId()) {
            case LONG -> "BIGINT";
            case STRING -> "VARCHAR";
            case BINARY, FIXED -> "BLOB";
            case DECIMAL -> type.toString();
            case TIMESTAMP -> ((Types.TimestampType) type).shouldAdjustToUTC() ? "TIMESTAMPTZ" : "TIMESTAMP";
            case LIST -> engineType(type.asListType().elementType()) + "[]";
            case MAP ->
                "MAP(" + engineType(type.asMapType().keyType()) + ", "
                        + engineType(type.asMapType().valueType()) + ")";
            case STRUCT ->
                type.asStructType().fields().stream()
                        .map(field -> Literals.name(field.name()) + " " + engineType(field.type()))
                        .collect(Collectors.joining(", ", "STRUCT(", ")"));
            default -> type.typeId().name();
        };
    }
}
