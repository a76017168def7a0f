package dev.firn.engine.internal.table;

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
import org.apache.iceberg.util.DateTimeUtil;

/** Turns SQL values into the form that Iceberg's filters and partition tuples hold. */
final class IcebergValues {
    private IcebergValues() {}

    /** Returns the same value in a primitive type, or nothing if the type has no such value. */
    static Optional<Object> exact(Object value, Type type) {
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
