package dev.firn.dml.internal.describe;

import dev.firn.api.SqlType;
import dev.firn.sql.spi.json.Json;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.SortedMap;

/** A type as SHOW COLUMNS and INFORMATION_SCHEMA name it. */
record ShownType(SqlType type) {
    /** Returns the name in INFORMATION_SCHEMA. */
    String name() {
        return switch (type.kind()) {
            case INT32, INTEGER, DECIMAL -> "NUMBER";
            case FLOAT32, DOUBLE -> "FLOAT";
            case NULL, VARCHAR -> "TEXT";
            case LIST -> "ARRAY";
            case STRUCT -> "OBJECT";
            default -> type.kind().name();
        };
    }

    Optional<Integer> length() {
        return Optional.of(type.precision())
                .filter(unused -> type.kind() == SqlType.Kind.VARCHAR || type.kind() == SqlType.Kind.BINARY);
    }

    Optional<Integer> precision() {
        return Optional.of(type.precision()).filter(unused -> type.isExact());
    }

    Optional<Integer> scale() {
        return precision().map(unused -> type.scale());
    }

    Optional<Integer> fractionDigits() {
        return Optional.of(type.precision()).filter(unused -> type.isTimestamp() || type.kind() == SqlType.Kind.TIME);
    }

    /** Returns the JSON of SHOW COLUMNS. */
    String json(boolean nullable) {
        SortedMap<String, Object> json = Json.newObject();
        json.put("type", type.isNumeric() ? (type.isExact() ? "FIXED" : "REAL") : name());
        json.put("nullable", nullable);
        length().ifPresent(length -> json.put("length", BigDecimal.valueOf(length)));
        precision().ifPresent(digits -> json.put("precision", BigDecimal.valueOf(digits)));
        scale().or(this::fractionDigits).ifPresent(digits -> json.put("scale", BigDecimal.valueOf(digits)));
        return Json.text(json);
    }
}
