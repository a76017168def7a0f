package dev.firn.sql.spi.value;

import dev.firn.api.ErrorCode;
import dev.firn.api.SqlType;
import dev.firn.api.SqlType.Kind;
import dev.firn.api.spi.text.ValueText;
import dev.firn.sql.internal.value.TimeText;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;

/** Dates, times and timestamps as values. Inside a plan a TIMESTAMP_LTZ always has the offset of UTC. */
public final class Times {
    private static final BigDecimal MOST_SECONDS = BigDecimal.valueOf(31_536_000_000L);
    private static final long LAST_YEAR = 290_000;

    private Times() {}

    /** Converts text, seconds since the epoch, or another temporal value. */
    public static Temporal convert(Object value, SqlType from, SqlType to, ZoneId zone) {
        if (value instanceof String text) {
            return Numbers.parse(text)
                    .filter(number -> text.strip().matches("-?\\d+(\\.\\d+)?"))
                    .map(number -> convert(inSeconds(number), SqlType.NUMBER, to, zone))
                    .orElseGet(() -> as(TimeText.parse(text, to), to, zone));
        } else if (value instanceof Temporal time) {
            return as(shown(time, from, zone), to, zone);
        }
        BigDecimal seconds = Numbers.exact(value).setScale(6, RoundingMode.FLOOR);
        BigDecimal whole = seconds.setScale(0, RoundingMode.FLOOR);
        Instant instant = Instant.ofEpochSecond(
                whole.longValueExact(),
                seconds.subtract(whole).movePointRight(9).longValue());
        return as(
                instant.atZone(to.kind() == Kind.TIMESTAMP_TZ ? zone : ZoneOffset.UTC)
                        .toOffsetDateTime(),
                to,
                zone);
    }

    /**
     * Returns an epoch of unknown unit in seconds. Its size says whether it counts seconds, milli-, micro- or
     * nanoseconds.
     */
    static BigDecimal inSeconds(BigDecimal epoch) {
        BigDecimal seconds = epoch;
        for (int step = 0; step < 3 && seconds.abs().compareTo(MOST_SECONDS) >= 0; step++) {
            seconds = seconds.movePointLeft(3);
        }
        return seconds;
    }

    /** Returns a value with the wall clock that the session sees: a TIMESTAMP_LTZ moves into its zone. */
    public static Temporal shown(Temporal time, SqlType type, ZoneId zone) {
        return type.kind() == Kind.TIMESTAMP_LTZ
                ? ((OffsetDateTime) time).atZoneSameInstant(zone).toOffsetDateTime()
                : time;
    }

    /** Returns the wall clock of a value; a TIME falls on the first day of 1970. */
    public static LocalDateTime wall(Temporal time) {
        if (time instanceof LocalDate date) {
            return date.atStartOfDay();
        }
        return time instanceof LocalTime clock ? clock.atDate(LocalDate.EPOCH) : LocalDateTime.from(time);
    }

    /**
     * Converts a date, time or timestamp to a type. The wall clock is kept, and so is any offset if the type has a
     * zone.
     */
    public static Temporal as(Temporal time, SqlType type, ZoneId zone) {
        LocalDateTime exact = wall(time);
        if (Math.abs(exact.getYear()) > LAST_YEAR) {
            throw ErrorCode.OUT_OF_RANGE.error("Year " + exact.getYear() + " is out of range");
        }
        long unit = (long) Math.pow(10, 9 - type.precision());
        LocalDateTime wall = exact.minusNanos(exact.get(ChronoField.NANO_OF_SECOND) % unit);
        return switch (type.kind()) {
            case DATE -> wall.toLocalDate();
            case TIME -> wall.toLocalTime();
            case TIMESTAMP_NTZ -> wall;
            default -> {
                OffsetDateTime instant = time instanceof OffsetDateTime given
                        ? wall.atOffset(given.getOffset())
                        : wall.atZone(zone).toOffsetDateTime();
                yield type.kind() == Kind.TIMESTAMP_TZ ? instant : instant.withOffsetSameInstant(ZoneOffset.UTC);
            }
        };
    }

    /** Returns the default text of a value, as a cast gives it. */
    static String text(Temporal time, SqlType type, ZoneId zone) {
        Temporal shown = shown(time, type, zone);
        if (shown instanceof LocalTime clock) {
            return ValueText.of(clock.truncatedTo(ChronoUnit.SECONDS));
        }
        return ValueText.of(
                shown instanceof LocalDate
                        ? shown
                        : shown.with(ChronoField.MILLI_OF_SECOND, shown.get(ChronoField.MILLI_OF_SECOND)));
    }
}
