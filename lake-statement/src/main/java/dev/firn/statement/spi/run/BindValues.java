package dev.firn.statement.spi.run;

import static java.util.Map.entry;

import dev.firn.api.ErrorCode;
import dev.firn.api.SqlType;
import dev.firn.sql.spi.plan.Expr;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Turns what a caller binds to a parameter into one of the classes that rows hold, which no caller can change later. */
public final class BindValues {
    private static final Map<Class<?>, SqlType> TYPES = Map.ofEntries(
            entry(Boolean.class, SqlType.BOOLEAN),
            entry(Long.class, SqlType.BIGINT),
            entry(Double.class, SqlType.DOUBLE),
            entry(String.class, SqlType.VARCHAR),
            entry(byte[].class, SqlType.BINARY),
            entry(UUID.class, SqlType.UUID),
            entry(LocalDate.class, SqlType.DATE),
            entry(LocalTime.class, SqlType.TIME),
            entry(LocalDateTime.class, SqlType.TIMESTAMP_NTZ),
            entry(OffsetDateTime.class, SqlType.TIMESTAMP_TZ));

    /** A {@link Timestamp} as a clock in some zone shows it. The SQL type it is used as picks wall clock or instant. */
    public record WallClock(LocalDateTime time, ZoneOffset offset, ZoneId zone) {
        public static WallClock of(Timestamp timestamp, ZoneId zone) {
            OffsetDateTime zoned = OffsetDateTime.ofInstant(timestamp.toInstant(), zone);
            return new WallClock(zoned.toLocalDateTime(), zoned.getOffset(), zone);
        }

        /** The class has its own calendar and zone rules, which differ from java.time's before 1900. */
        static WallClock of(Timestamp timestamp) {
            LocalDateTime time = timestamp.toLocalDateTime();
            long ahead =
                    time.toEpochSecond(ZoneOffset.UTC) - timestamp.toInstant().getEpochSecond();
            return new WallClock(
                    time,
                    Math.abs(ahead) <= ZoneOffset.MAX.getTotalSeconds()
                            ? ZoneOffset.ofTotalSeconds((int) ahead)
                            : ZoneId.systemDefault().getRules().getOffset(time),
                    ZoneId.systemDefault());
        }
    }

    private BindValues() {}

    public static @Nullable Object of(@Nullable Object value) {
        if (value instanceof byte[] bytes) {
            return bytes.clone();
        } else if (value == null
                || value instanceof BigDecimal
                || value instanceof WallClock
                || TYPES.containsKey(value.getClass())) {
            return value;
        } else if (value instanceof Integer || value instanceof Short || value instanceof Byte) {
            return ((Number) value).longValue();
        } else if (value instanceof Float number) {
            return number.doubleValue();
        } else if (value instanceof BigInteger number) {
            return new BigDecimal(number);
        } else if (value instanceof Character letter) {
            return letter.toString();
        }
        return temporal(value);
    }

    /** Gives a value its SQL type. Digits that the type cannot hold, past the microsecond or the 38th, are lost. */
    static Expr.Constant constant(@Nullable Object given) {
        Object value = of(given);
        if (value == null) {
            return new Expr.Constant(null, SqlType.NULL);
        } else if (value instanceof BigDecimal number) {
            return decimal(number);
        } else if (value instanceof WallClock clock) {
            return new Expr.Constant(
                    clock.time().truncatedTo(ChronoUnit.MICROS),
                    SqlType.TIMESTAMP_NTZ.inZones(
                            List.of(clock.offset().getId(), clock.zone().getId())));
        } else if (value instanceof Temporal time && time.isSupported(ChronoField.MICRO_OF_SECOND)) {
            value = time.with(ChronoField.MICRO_OF_SECOND, time.get(ChronoField.MICRO_OF_SECOND));
        }
        return new Expr.Constant(value, Objects.requireNonNull(TYPES.get(value.getClass())));
    }

    private static Expr.Constant decimal(BigDecimal number) {
        int wholeDigits = number.signum() == 0 ? 0 : Math.max(0, number.precision() - number.scale());
        int scale = Math.max(0, Math.min(number.scale(), SqlType.MAX_PRECISION - wholeDigits));
        if (wholeDigits <= SqlType.MAX_PRECISION) {
            BigDecimal exact = number.setScale(scale, RoundingMode.HALF_UP);
            if (exact.precision() <= SqlType.MAX_PRECISION) {
                return new Expr.Constant(exact, SqlType.decimal(Math.max(exact.precision(), scale), scale));
            }
        }
        throw ErrorCode.OUT_OF_RANGE.error("A number that is bound has at most " + SqlType.MAX_PRECISION + " digits");
    }

    private static Object temporal(Object value) {
        if (value instanceof Instant instant) {
            return instant.atOffset(ZoneOffset.UTC);
        } else if (value instanceof ZonedDateTime zoned) {
            return zoned.toOffsetDateTime();
        } else if (value instanceof Date date) {
            return date.toLocalDate();
        } else if (value instanceof Time time) {
            // Time.toLocalTime drops the milliseconds. JDBC defines the class in the JVM's zone.
            return LocalTime.ofInstant(Instant.ofEpochMilli(time.getTime()), ZoneId.systemDefault());
        } else if (value instanceof Timestamp timestamp) {
            return WallClock.of(timestamp);
        }
        throw ErrorCode.INVALID_ARGUMENT
                .error("A parameter cannot be a " + value.getClass().getName())
                .withRemedy("Bind a Boolean, number, String, byte[], UUID, date or time; for JSON, use PARSE_JSON(?).");
    }
}
