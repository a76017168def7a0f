package dev.firn.runtime.internal.jdbc;

import static java.util.Map.entry;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.spi.text.ValueText;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Calendar;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Converts a value of a row to the class that a JDBC getter asks for. A number that does not fit is an error. */
final class Conversions {
    private static final Map<Class<?>, Function<Object, ?>> TO = Map.ofEntries(
            entry(String.class, ValueText::of),
            entry(Boolean.class, Conversions::bool),
            entry(Byte.class, value -> whole(value).byteValueExact()),
            entry(Short.class, value -> whole(value).shortValueExact()),
            entry(
                    Integer.class,
                    value -> value instanceof Long number
                            ? Math.toIntExact(number)
                            : whole(value).intValueExact()),
            entry(Long.class, value -> whole(value).longValueExact()),
            entry(BigInteger.class, Conversions::whole),
            entry(BigDecimal.class, Conversions::decimal),
            entry(Float.class, value -> (float) floating(value)),
            entry(Double.class, Conversions::floating),
            entry(byte[].class, value -> ValueText.of(value).getBytes(StandardCharsets.UTF_8)),
            entry(UUID.class, value -> UUID.fromString(text(value))),
            entry(LocalDate.class, value -> wallClock(value).toLocalDate()),
            entry(LocalTime.class, Conversions::time),
            entry(LocalDateTime.class, Conversions::wallClock),
            entry(Instant.class, value -> offset(value).toInstant()),
            entry(ZonedDateTime.class, value -> offset(value).toZonedDateTime()),
            entry(Date.class, value -> Date.valueOf(wallClock(value).toLocalDate())),
            entry(Time.class, value -> sqlTime(value, ZoneId.systemDefault())),
            entry(Timestamp.class, Conversions::sqlTimestamp));

    private Conversions() {}

    static <T> T to(Class<T> type, Object value) {
        if (type.isInstance(value)) {
            return type.cast(value);
        }
        Function<Object, ?> conversion = TO.get(type);
        if (conversion == null) {
            throw cannotRead(ErrorCode.INVALID_CAST, value, type);
        }
        try {
            return type.cast(conversion.apply(value));
        } catch (ArithmeticException e) {
            throw cannotRead(ErrorCode.OUT_OF_RANGE, value, type).causedBy(e);
        } catch (IllegalArgumentException | DateTimeException e) {
            throw cannotRead(ErrorCode.INVALID_CAST, value, type).causedBy(e);
        }
    }

    /** Returns the instant of a value, taking one that has no zone as a wall clock in the given zone. */
    static Instant instant(Object value, ZoneId zone) {
        return value instanceof OffsetDateTime instant
                ? instant.toInstant()
                : to(LocalDateTime.class, value).atZone(zone).toInstant();
    }

    /** Returns the zone that a JDBC method's calendar stands for. */
    static ZoneId zone(@Nullable Calendar calendar) {
        return calendar == null
                ? ZoneId.systemDefault()
                : calendar.getTimeZone().toZoneId();
    }

    static Date sqlDate(Object value, ZoneId zone) {
        return new Date(instant(to(LocalDate.class, value), zone).toEpochMilli());
    }

    static Time sqlTime(Object value, ZoneId zone) {
        return new Time(instant(LocalDate.EPOCH.atTime(to(LocalTime.class, value)), zone)
                .toEpochMilli());
    }

    private static Timestamp sqlTimestamp(Object value) {
        return value instanceof OffsetDateTime instant
                ? Timestamp.from(instant.toInstant())
                : Timestamp.valueOf(wallClock(value));
    }

    private static FirnException cannotRead(ErrorCode code, Object value, Class<?> type) {
        return code.error("Value '" + ValueText.of(value) + "' cannot be read as " + type.getSimpleName());
    }

    private static boolean bool(Object value) {
        return switch (ValueText.of(value).strip().toLowerCase(Locale.ROOT)) {
            case "true" -> true;
            case "false" -> false;
            default -> decimal(value).signum() != 0;
        };
    }

    private static BigInteger whole(Object value) {
        return decimal(value).toBigInteger();
    }

    private static BigDecimal decimal(Object value) {
        if (value instanceof BigDecimal number) {
            return number;
        } else if (value instanceof Long number) {
            return BigDecimal.valueOf(number);
        } else if (value instanceof Double number) {
            return BigDecimal.valueOf(number);
        } else if (value instanceof Boolean truth) {
            return truth ? BigDecimal.ONE : BigDecimal.ZERO;
        }
        return new BigDecimal(text(value));
    }

    private static double floating(Object value) {
        return (value instanceof Number number ? number : decimal(value)).doubleValue();
    }

    private static LocalTime time(Object value) {
        if (value instanceof LocalTime time) {
            return time;
        }
        return value instanceof String text && !text.contains("-")
                ? LocalTime.parse(text.strip())
                : wallClock(value).toLocalTime();
    }

    private static LocalDateTime wallClock(Object value) {
        if (value instanceof LocalDateTime wall) {
            return wall;
        } else if (value instanceof LocalDate date) {
            return date.atStartOfDay();
        } else if (value instanceof OffsetDateTime instant) {
            return instant.toLocalDateTime();
        }
        String text = text(value);
        return text.contains(":")
                ? LocalDateTime.parse(text.replace(' ', 'T'))
                : LocalDate.parse(text).atStartOfDay();
    }

    private static OffsetDateTime offset(Object value) {
        return value instanceof OffsetDateTime instant ? instant : OffsetDateTime.parse(text(value));
    }

    private static String text(Object value) {
        if (value instanceof String text) {
            return text.strip();
        }
        throw new IllegalArgumentException(value.getClass().getSimpleName() + " has no such conversion");
    }
}
