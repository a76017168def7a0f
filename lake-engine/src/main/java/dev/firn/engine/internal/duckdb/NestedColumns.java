package dev.firn.engine.internal.duckdb;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.Position;
import dev.firn.api.SqlType;
import dev.firn.engine.internal.duckdb.variant.NestedValues;
import dev.firn.engine.internal.duckdb.variant.VariantDecoder;
import dev.firn.engine.internal.duckdb.variant.VariantEncoder;
import dev.firn.engine.internal.duckdb.variant.VariantFooters;
import dev.firn.engine.internal.duckdb.variant.VariantFooters.Holding;
import dev.firn.engine.spi.parquet.HybridCalendar;
import dev.firn.sql.spi.function.DuckDbTemplates;
import dev.firn.sql.spi.json.Json;
import dev.firn.sql.spi.plan.Arguments;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.value.ValueConverter;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.stream.Collectors;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * Converts between canonical JSON text, on which plans compute, and Parquet's variants, structs, lists and maps. A
 * variant crosses to and from Java as its metadata and its value, in hexadecimal, with a colon between them.
 */
final class NestedColumns {
    private static final Operation DECODE = Operation.java("READ VARIANT", NestedColumns::decode);
    private static final Operation ENCODE = Operation.java("WRITE VARIANT", NestedColumns::encode);

    /** The types whose canonical text DuckDB reads exactly as it stands. */
    private static final Set<TypeID> PLAIN = Set.of(
            TypeID.BOOLEAN,
            TypeID.INTEGER,
            TypeID.LONG,
            TypeID.STRING,
            TypeID.DATE,
            TypeID.LIST,
            TypeID.MAP,
            TypeID.STRUCT);

    private NestedColumns() {}

    /** Returns the SQL for the text of a column, whose variants are {@linkplain VariantFooters#disguise disguised}. */
    static String read(Field field, Holding holding, Map<Integer, HybridCalendar> calendars, DuckDbExprRenderer exprs) {
        List<String> renderings = holding == Holding.WHOLE
                ? List.of("hex(#1['" + VariantFooters.DISGUISED_METADATA
                        + "']) || ':' || coalesce(hex(#1['value']), '00')")
                : List.of("CAST(to_json(#1) AS VARCHAR)", "typeof(#1)");
        return exprs.over(
                DuckDbLiterals.name(field.name()),
                SqlType.VARCHAR,
                column -> new Expr.Call(
                        holding == Holding.WHOLE ? DECODE : reading(field.name(), calendars),
                        renderings.stream()
                                .map(sql -> DuckDbTemplates.sql(SqlType.VARCHAR, sql, column))
                                .toList(),
                        field.type(),
                        Position.NONE));
    }

    /** Kernels of one name are taken for the same, so the name includes the column's. */
    private static Operation reading(String column, Map<Integer, HybridCalendar> calendars) {
        return Operation.java("READ NESTED " + column + (calendars.isEmpty() ? "" : " " + calendars), a -> {
            NestedValues values = a.prepared(a.text(1), NestedValues.class, type -> NestedValues.of(type, calendars));
            return typed(values.read(a.text(0), column), a);
        });
    }

    private static @Nullable Object decode(Arguments a) {
        String both = a.text(0);
        int colon = both.indexOf(':');
        VariantDecoder decoder = new VariantDecoder(HexFormat.of().parseHex(both, 0, colon));
        return typed(decoder.decode(HexFormat.of().parseHex(both, colon + 1, both.length())), a);
    }

    private static @Nullable Object typed(Object tree, Arguments a) {
        return ValueConverter.fromTree(tree, a.resultType(), ZoneOffset.UTC);
    }

    /** Returns a value as the text that {@link #write} or {@link #variantPart} takes. */
    static Expr storable(Expr value, NestedField field) {
        if (field.type().isVariantType()) {
            return Exprs.call(ENCODE, SqlType.VARCHAR, value);
        } else if (field.type().isPrimitiveType()
                || TypeUtil.indexById(Types.StructType.of(field.asOptional())).values().stream()
                        .allMatch(part ->
                                part.isOptional() && PLAIN.contains(part.type().typeId()))) {
            return value;
        }
        // Kernels are told apart by name and constant arguments, so the second argument makes this one unique.
        Operation spell = Operation.java("WRITE NESTED", a -> Json.text(spelled(Json.tree(a.text(0)), field)));
        return Exprs.call(spell, SqlType.VARCHAR, value, Exprs.of(field.toString()));
    }

    private static String encode(Arguments a) {
        VariantEncoder encoder = new VariantEncoder(Json.tree(a.text(0)));
        return HexFormat.of().formatHex(encoder.metadata()) + ":"
                + HexFormat.of().formatHex(encoder.value());
    }

    /** Returns the tree with each scalar as a string that DuckDB casts to exactly its value. */
    private static Object spelled(@Nullable Object tree, NestedField field) {
        Type type = field.type();
        if (tree == null || tree.equals(Json.NULL)) {
            if (field.isRequired()) {
                throw ErrorCode.NULL_NOT_ALLOWED.error("NULL result in the non-nullable member " + field.name());
            }
            return Json.NULL;
        } else if (type.isListType()) {
            NestedField element = type.asListType().fields().get(0);
            return ((List<?>) tree).stream().map(each -> spelled(each, element)).toList();
        } else if (!type.isNestedType()) {
            return scalar(tree, type);
        }
        Map<?, ?> members = (Map<?, ?>) tree;
        List<NestedField> parts = type.asNestedType().fields();
        SortedMap<String, Object> spelled = Json.newObject();
        if (type.isMapType()) {
            members.forEach(
                    (key, value) -> spelled.put(scalar(key, parts.get(0).type()), spelled(value, parts.get(1))));
        } else {
            parts.forEach(part -> spelled.put(part.name(), spelled(members.get(part.name()), part)));
        }
        return spelled;
    }

    private static String scalar(Object tree, Type type) {
        String text = tree instanceof BigDecimal number ? number.toPlainString() : tree.toString();
        return switch (type.typeId()) {
            case BINARY, FIXED -> text.replaceAll("..", "\\\\x$0");
            case TIMESTAMP -> text.replaceFirst(" (?=[-+Z])", "");
            default -> text;
        };
    }

    /** Returns the SQL for a variant's metadata, which is part 1, or its value, which is part 2. */
    static String variantPart(String storable, int part) {
        return "unhex(split_part(" + storable + ", ':', " + part + "))";
    }

    /** Returns the SQL for a struct, list or map. Straight from JSON, DuckDB would take the escapes for the bytes. */
    static String write(String storable, Type type) {
        return "CAST(CAST(CAST(" + storable + " AS JSON) AS " + engineType(type, "VARCHAR") + ") AS " + engineType(type)
                + ")";
    }

    /** Returns DuckDB's name for a type of Iceberg's. */
    static String engineType(Type type) {
        return engineType(type, "BLOB");
    }

    private static String engineType(Type type, String binary) {
        return switch (type.typeId()) {
            case LONG -> "BIGINT";
            case STRING -> "VARCHAR";
            case BINARY, FIXED -> binary;
            case DECIMAL -> type.toString();
            case TIMESTAMP -> ((Types.TimestampType) type).shouldAdjustToUTC() ? "TIMESTAMPTZ" : "TIMESTAMP";
            case LIST -> engineType(type.asListType().elementType(), binary) + "[]";
            case MAP ->
                "MAP(" + engineType(type.asMapType().keyType(), binary) + ", "
                        + engineType(type.asMapType().valueType(), binary) + ")";
            case STRUCT ->
                type.asStructType().fields().stream()
                        .map(field -> DuckDbLiterals.name(field.name()) + " " + engineType(field.type(), binary))
                        .collect(Collectors.joining(", ", "STRUCT(", ")"));
            case VARIANT ->
                throw ErrorCode.UNSUPPORTED.error("Writing a VARIANT inside a structured column is not supported");
            default -> type.typeId().name();
        };
    }
}
