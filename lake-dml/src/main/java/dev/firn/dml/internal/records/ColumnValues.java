package dev.firn.dml.internal.records;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.SqlType;
import dev.firn.api.spi.JavaColumns;
import dev.firn.api.spi.beans.ExactNumbers;
import dev.firn.api.spi.beans.TextTypes;
import dev.firn.sql.spi.value.ValueConverter;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Date;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/** Turns a job's Java values into the values of a column, and refuses those that the column would change. */
final class ColumnValues {
    /** About 285,000 years either side of 1970, which is what 64 bits of microseconds hold. */
    private static final long MOST_SECONDS = 9_000_000_000_000L;

    private static final long SECONDS_PER_DAY = 86_400;

    private ColumnValues() {}

    /** Returns the converter of values that are neither null nor optional, to what {@link Workspace#load} takes. */
    static Function<Object, @Nullable Object> converter(SqlType column) {
        if (column.isJson()) {
            return DocumentValues.converter(column)::apply;
        }
        return value -> scalar(value, column);
    }

    /** Returns the SQL type of a value, unless it is a collection, a map, a bean or of an unknown class. */
    static Optional<SqlType> scalarType(Object value) {
        if (value instanceof String || TextTypes.text(value).isPresent()) {
            return Optional.of(SqlType.VARCHAR);
        }
        return JavaColumns.scalarType(value.getClass());
    }

    /** Returns the value that a scalar type has in a row, but an instant for a TIMESTAMP_LTZ or TIMESTAMP_TZ. */
    static Object scalar(Object value, SqlType type) {
        return switch (type.kind()) {
            case BOOLEAN -> as(Boolean.class, value, type);
            case INTEGER -> value instanceof Long && type.precision() == 19 ? value : number(value, type);
            case DOUBLE -> value instanceof Double ? value : number(value, type);
            case INT32, DECIMAL, FLOAT32 -> number(value, type);
            case VARCHAR -> text(value, type);
            case BINARY -> binary(value, type);
            case UUID ->
                value instanceof String text
                        ? Objects.requireNonNull(ValueConverter.convert(text, SqlType.VARCHAR, type, ZoneOffset.UTC))
                        : as(UUID.class, value, type);
            case DATE -> date(value, type);
            case TIME -> as(LocalTime.class, value, type).truncatedTo(ChronoUnit.MICROS);
            case TIMESTAMP_NTZ -> wallClock(value, type);
            case TIMESTAMP_LTZ, TIMESTAMP_TZ -> instant(value, type);
            case NULL, VARIANT, OBJECT, ARRAY, LIST, MAP, STRUCT -> throw mismatch(value, type);
        };
    }

    private static Object number(Object value, SqlType type) {
        Number number = as(Number.class, value, type);
        try {
            return switch (type.kind()) {
                case INT32 -> (Object) ExactNumbers.toLong(number, Integer.MIN_VALUE, Integer.MAX_VALUE);
                case INTEGER -> (Object) integer(number, type);
                case FLOAT32 -> (Object) (double) ExactNumbers.toFloat(number);
                case DOUBLE -> (Object) ExactNumbers.toDouble(number);
                default -> decimal(ExactNumbers.toDecimal(number), type);
            };
        } catch (ArithmeticException e) {
            throw ErrorCode.OUT_OF_RANGE
                    .error("The number " + number + " does not fit " + type)
                    .withRemedy("Round it, or widen the column.");
        }
    }

    private static long integer(Number number, SqlType type) {
        long whole = ExactNumbers.toLong(number);
        return type.precision() == SqlType.BIGINT.precision()
                ? whole
                : decimal(BigDecimal.valueOf(whole), type).longValue();
    }

    private static BigDecimal decimal(BigDecimal number, SqlType type) {
        // The digits are counted first, as rescaling a number with a huge exponent takes very long.
        long wholeDigits = (long) number.precision() - number.scale();
        if (number.signum() != 0 && (wholeDigits > type.precision() - type.scale() || wholeDigits < -type.scale())) {
            throw new ArithmeticException();
        }
        return number.setScale(type.scale());
    }

    private static String text(Object value, SqlType type) {
        String text = value instanceof String || value instanceof UUID
                ? value.toString()
                : TextTypes.text(value).orElseThrow(() -> mismatch(value, type));
        if (text.length() > type.precision()) {
            ValueConverter.convert(text, SqlType.VARCHAR, type, ZoneOffset.UTC);
        }
        return wellFormed(text);
    }

    /** UTF-8 has no form for half of a surrogate pair, and an encoder would put a question mark in its place. */
    private static String wellFormed(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i)) && Character.isBmpCodePoint(text.codePointAt(i++))) {
                throw ErrorCode.MALFORMED_DATA.error("The text has half of a surrogate pair at index " + (i - 1));
            }
        }
        return text;
    }

    /** The bytes are copied, as the caller may fill the same array for its next record. */
    private static byte[] binary(Object value, SqlType type) {
        byte[] bytes =
                value instanceof ByteBuffer buffer ? ByteBuffers.toByteArray(buffer) : as(byte[].class, value, type);
        if (bytes.length > type.precision()) {
            throw ErrorCode.STRING_TOO_LONG.error("A value of " + bytes.length + " bytes is too long for " + type);
        }
        return bytes.clone();
    }

    private static LocalDate date(Object value, SqlType type) {
        LocalDate date =
                value instanceof java.sql.Date legacy ? legacy.toLocalDate() : as(LocalDate.class, value, type);
        return inRange(date, date.toEpochDay() * SECONDS_PER_DAY, type);
    }

    /** An instant becomes the wall clock in UTC, whatever the session's time zone, so that it reads back the same. */
    private static LocalDateTime wallClock(Object value, SqlType type) {
        if (value instanceof Timestamp legacy) {
            return wallClock(legacy.toLocalDateTime(), type);
        } else if (value instanceof Instant || value instanceof Date) {
            return LocalDateTime.ofInstant(instant(value, type), ZoneOffset.UTC);
        }
        LocalDateTime wall = as(LocalDateTime.class, value, type);
        return inRange(wall, wall.toEpochSecond(ZoneOffset.UTC), type);
    }

    private static Instant instant(Object value, SqlType type) {
        Instant instant;
        if (value instanceof OffsetDateTime time) {
            instant = time.toInstant();
        } else if (value instanceof ZonedDateTime time) {
            instant = time.toInstant();
        } else if (value instanceof Date legacy && (value instanceof Timestamp || value.getClass() == Date.class)) {
            instant = legacy.toInstant();
        } else {
            instant = as(Instant.class, value, type);
        }
        return inRange(instant, instant.getEpochSecond(), type);
    }

    private static <T> T inRange(T time, long epochSecond, SqlType type) {
        if (Math.abs(epochSecond) > MOST_SECONDS) {
            throw ErrorCode.OUT_OF_RANGE.error(time + " is out of range for " + type);
        }
        return time;
    }

    private static <T> T as(Class<T> expected, Object value, SqlType type) {
        if (!expected.isInstance(value)) {
            throw mismatch(value, type);
        }
        return expected.cast(value);
    }

    static FirnException mismatch(Object value, SqlType type) {
        return ErrorCode.TYPE_MISMATCH.error(
                "The Java type " + value.getClass().getTypeName() + " cannot be written as " + type);
    }
}
