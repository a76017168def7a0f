package dev.firn.catalog.spi.schema;

import dev.firn.api.ErrorCode;
import dev.firn.api.Field;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.api.SqlType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.apache.iceberg.Schema;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Maps SQL columns to an Iceberg schema and back. Column names are stored in lower case, which every engine can open.
 * What does not follow from the schema, such as {@code VARCHAR(3)} or a quoted name, is a table property by field id.
 */
public final class SchemaMapping {
    /** Begins the name of each table property that describes a column. */
    public static final String PREFIX = "firn.column.";

    private static final String NAME = "name";
    private static final String TYPE = "type";

    /** A Parquet variant can be written only as a top-level column. */
    private static final Set<SqlType.Kind> NOT_NESTABLE =
            Set.of(SqlType.Kind.VARIANT, SqlType.Kind.OBJECT, SqlType.Kind.ARRAY);

    /** An Iceberg schema, and the properties that complete it. */
    record Mapped(Schema schema, Map<String, String> properties) {}

    private SchemaMapping() {}

    static Mapped toIceberg(List<TableColumn> columns, int formatVersion) {
        Set<String> declared = new HashSet<>();
        Set<String> stored = new HashSet<>();
        AtomicInteger draftIds = new AtomicInteger();
        List<NestedField> fields = new ArrayList<>();
        for (TableColumn column : columns) {
            if (!declared.add(column.name())) {
                throw ErrorCode.INVALID_STATEMENT.error("Column " + Name.quote(column.name()) + " is declared twice");
            }
            checkMembers(column.type(), column);
            fields.add(NestedField.builder()
                    .withId(draftIds.incrementAndGet())
                    .withName(freeName(column.name(), stored))
                    .ofType(icebergType(column.type(), formatVersion, draftIds))
                    .isOptional(column.nullable())
                    .withDoc(column.comment().isEmpty() ? null : column.comment())
                    .build());
        }
        Schema schema = checked(() -> TypeUtil.assignIncreasingFreshIds(new Schema(fields)));
        Map<String, String> properties = new HashMap<>();
        for (int i = 0; i < columns.size(); i++) {

            describe(schema.columns().get(i), columns.get(i), properties);
        }
        return new Mapped(schema, properties);
    }

    /** Records what a field does not say of its column, in place of what was recorded before. */
    static void describe(NestedField field, TableColumn column, Map<String, String> properties) {
        properties.compute(
                key(field, NAME), (key, old) -> sqlName(field.name()).equals(column.name()) ? null : column.name());
        WriteDefaults.record(field, column.defaultSql(), properties);
        recordTypes(field, column.type(), properties);
    }

    public static void checkMembers(SqlType type, TableColumn column) {
        for (Field member : type.fields()) {
            if (NOT_NESTABLE.contains(member.type().kind())) {
                throw ErrorCode.UNSUPPORTED
                        .error(member.type().kind() + " inside the structured column " + Name.quote(column.name())
                                + " is not supported")
                        .withRemedy("Declare the column as VARIANT, OBJECT or ARRAY, without member types.");
            }
            checkMembers(member.type(), column);
        }
    }

    /** Builds a schema, and explains why Iceberg refuses it if it does. */
    static Schema checked(Supplier<Schema> schema) {
        try {
            return schema.get();
        } catch (ValidationException e) {
            throw ErrorCode.INVALID_STATEMENT
                    .error("Two columns or members of the table have the same path")
                    .withRemedy("Rename the one that repeats, or that has a dot in its name.")
                    .causedBy(e);
        }
    }

    /** Returns the SQL column for a top-level field of a table with these properties. */
    public static TableColumn toSql(NestedField field, Map<String, String> properties) {
        return new TableColumn(
                properties.getOrDefault(key(field, NAME), sqlName(field.name())),
                sqlType(field, properties),
                field.isOptional(),
                WriteDefaults.sql(field, properties),
                field.doc() == null ? "" : field.doc());
    }

    /** Returns the Iceberg type of a column that is no part of a schema. Nested ids count up from {@code id}. */
    public static Type icebergType(SqlType type, int formatVersion, int id) {
        return icebergType(type, formatVersion, new AtomicInteger(id));
    }

    /** Columns that differ only in case break other engines, so the later one gets a suffix. */
    static String freeName(String sqlName, Set<String> taken) {
        String lower = sqlName.toLowerCase(Locale.ROOT);
        String name = lower;
        for (int suffix = 2; !taken.add(name); suffix++) {
            name = lower + "_" + suffix;
        }
        return name;
    }

    private static String sqlName(String storedName) {
        return storedName.toUpperCase(Locale.ROOT);
    }

    private static String key(NestedField field, String what) {
        return key(field.fieldId(), what);
    }

    public static String nameKey(NestedField field) {
        return key(field, NAME);
    }

    public static String key(int fieldId, String what) {
        return PREFIX + fieldId + "." + what;
    }

    static Type icebergType(SqlType type, int version, AtomicInteger ids) {
        List<Field> parts = type.fields();
        return switch (type.kind()) {
            case BOOLEAN -> Types.BooleanType.get();
            case INT32 -> Types.IntegerType.get();
            case INTEGER -> Types.LongType.get();
            case DECIMAL -> Types.DecimalType.of(type.precision(), type.scale());
            case FLOAT32 -> Types.FloatType.get();
            case DOUBLE -> Types.DoubleType.get();
            case NULL, VARCHAR -> Types.StringType.get();
            case BINARY -> Types.BinaryType.get();
            case UUID -> Types.UUIDType.get();
            case DATE -> Types.DateType.get();
            case TIME -> Types.TimeType.get();
            case TIMESTAMP_NTZ -> Types.TimestampType.withoutZone();
            case TIMESTAMP_LTZ, TIMESTAMP_TZ -> Types.TimestampType.withZone();
            case VARIANT, OBJECT, ARRAY -> version >= 3 ? Types.VariantType.get() : Types.StringType.get();
            case LIST ->
                Types.ListType.ofOptional(
                        ids.incrementAndGet(), icebergType(parts.get(0).type(), version, ids));
            case MAP ->
                Types.MapType.ofOptional(
                        ids.incrementAndGet(),
                        ids.incrementAndGet(),
                        icebergType(parts.get(0).type(), version, ids),
                        icebergType(parts.get(1).type(), version, ids));
            case STRUCT ->
                Types.StructType.of(parts.stream()
                        .map(member -> NestedField.optional(
                                ids.incrementAndGet(), member.name(), icebergType(member.type(), version, ids)))
                        .toList());
        };
    }

    private static void recordTypes(NestedField field, SqlType declared, Map<String, String> properties) {
        properties.remove(key(field, TYPE));
        if (declared.isStructured()) {
            List<NestedField> parts = field.type().asNestedType().fields();
            for (int i = 0; i < parts.size(); i++) {
                recordTypes(parts.get(i), declared.fields().get(i).type(), properties);
            }
        } else if (declared.kind() != SqlType.Kind.NULL
                && declared.kind() != SqlType.Kind.INTEGER
                && !declared.equals(plainType(field))) {
            // An integer's digits are only what was known of a query's values, and do not bind later ones.
            String length = declared.precision() == 0 ? "" : "(" + declared.precision() + ")";
            properties.put(key(field, TYPE), declared.kind() + length);
        }
    }

    private static SqlType sqlType(NestedField field, Map<String, String> properties) {
        String recorded = properties.get(key(field, TYPE));
        if (recorded != null) {
            int open = recorded.indexOf('(');
            SqlType.Kind kind = SqlType.Kind.valueOf(open < 0 ? recorded : recorded.substring(0, open));
            int length = open < 0 ? 0 : Integer.parseInt(recorded.substring(open + 1, recorded.length() - 1));
            return new SqlType(kind, length, 0, List.of());
        }
        if (!field.type().isNestedType()) {
            return plainType(field);
        }
        List<Field> parts = field.type().asNestedType().fields().stream()
                .map(part -> new Field(part.name(), sqlType(part, properties)))
                .toList();
        if (field.type().isListType()) {
            return SqlType.list(parts.get(0).type());
        } else if (field.type().isMapType() && parts.get(0).type().isJson()) {
            throw unsupported(field);
        }
        return field.type().isMapType()
                ? SqlType.map(parts.get(0).type(), parts.get(1).type())
                : SqlType.struct(parts);
    }

    static SqlType plainType(NestedField field) {
        Type type = field.type();
        return switch (type.typeId()) {
            case BOOLEAN -> SqlType.BOOLEAN;
            case INTEGER -> SqlType.INT32;
            case LONG -> SqlType.BIGINT;
            case DECIMAL -> SqlType.decimal(((Types.DecimalType) type).precision(), ((Types.DecimalType) type).scale());
            case FLOAT -> SqlType.FLOAT32;
            case DOUBLE -> SqlType.DOUBLE;
            case STRING, UNKNOWN -> SqlType.VARCHAR;
            case BINARY -> SqlType.BINARY;
            case UUID -> SqlType.UUID;
            case DATE -> SqlType.DATE;
            case TIME -> SqlType.TIME;
            case TIMESTAMP ->
                ((Types.TimestampType) type).shouldAdjustToUTC() ? SqlType.TIMESTAMP_LTZ : SqlType.TIMESTAMP_NTZ;
            case TIMESTAMP_NANO ->
                ((Types.TimestampNanoType) type).shouldAdjustToUTC() ? SqlType.TIMESTAMP_LTZ : SqlType.TIMESTAMP_NTZ;
            case FIXED -> SqlType.binary(((Types.FixedType) type).length());
            case VARIANT -> SqlType.VARIANT;
            default -> throw unsupported(field);
        };
    }

    private static FirnException unsupported(NestedField field) {
        return ErrorCode.UNSUPPORTED.error(
                "Column " + field.name() + " has the Iceberg type " + field.type() + ", which is not supported");
    }
}
