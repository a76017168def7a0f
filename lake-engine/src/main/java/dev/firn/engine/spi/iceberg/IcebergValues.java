package dev.firn.engine.spi.iceberg;

import dev.firn.api.ErrorCode;
import dev.firn.api.SqlType;
import dev.firn.catalog.spi.schema.SchemaMapping;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.Optional;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.DateTimeUtil;
import org.jspecify.annotations.Nullable;

/** Turns SQL values into the form that Iceberg's filters, defaults and partition tuples hold, and back. */
public final class IcebergValues {
    private IcebergValues() {}

    /** Returns a SQL value as a value of a primitive Iceberg type, or nothing if the type cannot hold it exactly. */
    public static Optional<Object> exact(Object value, Type type) {
        if (value instanceof TemporalAccessor time
                && time.isSupported(ChronoField.NANO_OF_SECOND)
                && time.get(ChronoField.NANO_OF_SECOND) % 1000 != 0) {
            return Optional.empty();
        }
        try {
            return Optional.of(convert(value, type))
                    .filter(type.typeId().javaClass()::isInstance)
                    .filter(converted -> !(converted instanceof Float narrow) || value.equals(narrow.doubleValue()));
        } catch (ArithmeticException e) {
            return Optional.empty();
        }
    }

    /**
     * Returns a SQL value as the initial default of a column of this type. A value that is not scalar stays JSON text.
     */
    public static Object initial(Object value, SqlType type) {
        if (value instanceof Double number && !Double.isFinite(number)) {
            throw ErrorCode.UNSUPPORTED.error("Adding a column whose default is not a finite number is not supported");
        }
        return type.isJson() ? value : convert(value, SchemaMapping.icebergType(type, 2, 0));
    }

    /** Returns an initial default, or a partition value, as a constant of the type that a query sees. */
    public static Expr.Constant constant(@Nullable Object value, Type stored, SqlType type) {
        if (value == null) {
            return Exprs.nullOf(type);
        }
        Object converted = switch (stored.typeId()) {
            case INTEGER, LONG -> ((Number) value).longValue();
            case FLOAT, DOUBLE -> ((Number) value).doubleValue();
            case STRING -> value.toString();
            case BINARY, FIXED -> ByteBuffers.toByteArray((ByteBuffer) value);
            case DATE -> DateTimeUtil.dateFromDays((Integer) value);
            case TIME -> DateTimeUtil.timeFromMicros((Long) value);
            case TIMESTAMP -> timestamp((Long) value, type);
            case TIMESTAMP_NANO -> timestamp(DateTimeUtil.nanosToMicros((Long) value), type);
            default -> value;
        };
        return new Expr.Constant(converted, type);
    }

    private static Object timestamp(long micros, SqlType type) {
        return type.kind() == SqlType.Kind.TIMESTAMP_NTZ
                ? DateTimeUtil.timestampFromMicros(micros)
                : DateTimeUtil.timestamptzFromMicros(micros);
    }

    private static Object convert(Object value, Type type) {
        if (value instanceof Long || value instanceof BigDecimal) {
            return number(value instanceof Long whole ? BigDecimal.valueOf(whole) : (BigDecimal) value, type);
        } else if (value instanceof Double number && type.typeId() == Type.TypeID.FLOAT) {
            return number.floatValue();
        } else if (value instanceof byte[] bytes) {
            return ByteBuffer.wrap(bytes);
        } else if (value instanceof LocalDate date) {
            return Math.toIntExact(date.toEpochDay());
        } else if (value instanceof LocalTime time) {
            return DateTimeUtil.microsFromTime(time);
        } else if (value instanceof LocalDateTime wall) {
            return DateTimeUtil.microsFromTimestamp(wall);
        }
        return value instanceof OffsetDateTime instant ? DateTimeUtil.microsFromTimestamptz(instant) : value;
    }

    private static Object number(BigDecimal number, Type type) {
        if (type instanceof Types.DecimalType decimal) {
            BigDecimal scaled = number.setScale(decimal.scale());
            if (scaled.precision() > decimal.precision()) {
                throw new ArithmeticException("Too many digits");
            }
            return scaled;
        }
        if (type.typeId() == Type.TypeID.INTEGER) {
            return number.intValueExact();
        }
        return number.longValueExact();
    }
}
