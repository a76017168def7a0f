package dev.firn.engine.internal.parquet;

import dev.firn.api.SqlType;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.ListLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.MapKeyValueTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.MapLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;

/**
 * Checks that a Parquet column can hold an Iceberg field's values exactly. DuckDB would silently round or reinterpret
 * any other.
 */
public final class ParquetTypeCheck {
    private ParquetTypeCheck() {}

    /**
     * Says what is wrong with a column for a field, if anything is.
     *
     * @param mapped whether the ids are from a name mapping, which may leave members out
     */
    public static Optional<String> mismatch(Type column, NestedField field, boolean mapped) {
        return column.isRepetition(Type.Repetition.REPEATED)
                ? Optional.of("holds " + field.name() + " as a repeated field outside a list")
                : ofValue(column, field, mapped);
    }

    /** Tells whether DuckDB is sure to read a column as a type. It knows only the commonest. */
    public static boolean isReadAs(Type column, SqlType type) {
        LogicalTypeAnnotation label = column.getLogicalTypeAnnotation();
        return column.isPrimitive()
                && switch (type.kind()) {
                    case INTEGER ->
                        column.asPrimitiveType().getPrimitiveTypeName() == PrimitiveTypeName.INT64
                                && (label == null || label.equals(LogicalTypeAnnotation.intType(Long.SIZE, true)));
                    case DECIMAL ->
                        LogicalTypeAnnotation.decimalType(type.scale(), type.precision())
                                .equals(label);
                    case VARCHAR -> LogicalTypeAnnotation.stringType().equals(label);
                    case DATE -> LogicalTypeAnnotation.dateType().equals(label);
                    default -> false;
                };
    }

    private static Optional<String> ofValue(Type column, NestedField field, boolean mapped) {
        if (column.isPrimitive() ? !fits(column.asPrimitiveType(), field) : !fits(column.asGroupType(), field)) {
            return Optional.of("holds " + field.name() + ", of type " + field.type() + ", as " + describe(column));
        } else if (!field.type().isNestedType()) {
            return Optional.empty();
        }
        GroupType group = column.asGroupType();
        List<NestedField> parts = field.type().asNestedType().fields();
        if (field.type().isListType()) {
            return ofValue(ParquetSchemaUtil.determineListElementType(group), parts.get(0), mapped);
        } else if (field.type().isMapType()) {
            GroupType entry = group.getType(0).asGroupType();
            return mismatch(entry.getType(0), parts.get(0), mapped)
                    .or(() -> mismatch(entry.getType(1), parts.get(1), mapped));
        } else if (!mapped && group.getFields().stream().anyMatch(member -> member.getId() == null)) {
            return Optional.of("has no field ids for the members of " + field.name());
        }
        return group.getFields().stream()
                .flatMap(member -> parts.stream()
                        .filter(part -> member.getId() != null && member.getId().intValue() == part.fieldId())
                        .flatMap(part -> mismatch(member, part, mapped).stream()))
                .findFirst();
    }

    private static boolean fits(GroupType group, NestedField field) {
        LogicalTypeAnnotation label = group.getLogicalTypeAnnotation();
        return switch (field.type().typeId()) {
            case LIST -> label instanceof ListLogicalTypeAnnotation;
            case MAP ->
                (label instanceof MapLogicalTypeAnnotation || label instanceof MapKeyValueTypeAnnotation)
                        && !group.getType(0).isPrimitive()
                        && group.getType(0).asGroupType().getFieldCount() == 2;
            case STRUCT -> label == null;
            case VARIANT -> group.containsField("metadata");
            default -> false;
        };
    }

    private static boolean fits(PrimitiveType column, NestedField field) {
        LogicalTypeAnnotation label = column.getLogicalTypeAnnotation();
        PrimitiveTypeName physical = column.getPrimitiveTypeName();
        return switch (field.type().typeId()) {
            case BOOLEAN -> physical == PrimitiveTypeName.BOOLEAN;
            case INTEGER, LONG -> isExact(column, 0);
            case DECIMAL -> isExact(column, ((Types.DecimalType) field.type()).scale());
            case FLOAT -> physical == PrimitiveTypeName.FLOAT;
            case DOUBLE -> physical == PrimitiveTypeName.FLOAT || physical == PrimitiveTypeName.DOUBLE;
            case DATE -> label instanceof DateLogicalTypeAnnotation;
            case TIME -> label instanceof TimeLogicalTypeAnnotation;
            case TIMESTAMP, TIMESTAMP_NANO -> isTimestamp(column);
            case STRING -> physical == PrimitiveTypeName.BINARY && isBytes(column);
            case BINARY, FIXED -> isBytes(column);
            case UUID -> isBytes(column) && column.getTypeLength() == 2 * Long.BYTES;
            default -> false;
        };
    }

    private static boolean isExact(PrimitiveType column, int scale) {
        LogicalTypeAnnotation label = column.getLogicalTypeAnnotation();
        if (label instanceof DecimalLogicalTypeAnnotation decimal) {
            return decimal.getScale() == scale && decimal.getPrecision() <= SqlType.MAX_PRECISION;
        }
        return scale == 0
                && (label == null || label instanceof IntLogicalTypeAnnotation)
                && Set.of(PrimitiveTypeName.INT32, PrimitiveTypeName.INT64).contains(column.getPrimitiveTypeName());
    }

    /** Format 3 lets a date become a timestamp. */
    private static boolean isTimestamp(PrimitiveType column) {
        return column.getPrimitiveTypeName() == PrimitiveTypeName.INT96
                || column.getLogicalTypeAnnotation() instanceof TimestampLogicalTypeAnnotation
                || column.getLogicalTypeAnnotation() instanceof DateLogicalTypeAnnotation;
    }

    private static boolean isBytes(PrimitiveType column) {
        return Set.of(PrimitiveTypeName.BINARY, PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY)
                        .contains(column.getPrimitiveTypeName())
                && !(column.getLogicalTypeAnnotation() instanceof DecimalLogicalTypeAnnotation);
    }

    private static String describe(Type column) {
        return Objects.toString(
                column.getLogicalTypeAnnotation(),
                column.isPrimitive()
                        ? column.asPrimitiveType().getPrimitiveTypeName().name()
                        : "a group");
    }
}
