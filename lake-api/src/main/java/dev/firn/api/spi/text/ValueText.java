package dev.firn.api.spi.text;

import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.util.HexFormat;
import java.util.Locale;

/** How results show values. It is Snowflake's default text, with more digits wherever that would lose some. */
public final class ValueText {
    private static final DateTimeFormatter SECONDS = DateTimeFormatter.ofPattern("HH:mm:ss", Locale.ROOT);
    private static final DateTimeFormatter MILLIS = DateTimeFormatter.ofPattern("HH:mm:ss.SSS", Locale.ROOT);
    private static final DateTimeFormatter MICROS = DateTimeFormatter.ofPattern("HH:mm:ss.SSSSSS", Locale.ROOT);
    private static final DateTimeFormatter OFFSET = DateTimeFormatter.ofPattern("XX", Locale.ROOT);

    private ValueText() {}

    public static String of(Object value) {
        if (value instanceof BigDecimal number) {
            return number.toPlainString();
        } else if (value instanceof Double number) {
            return floating(number);
        } else if (value instanceof byte[] bytes) {
            return HexFormat.of().withUpperCase().formatHex(bytes);
        } else if (value instanceof LocalTime time) {
            return time.get(ChronoField.NANO_OF_SECOND) == 0 ? SECONDS.format(time) : fractional(time);
        } else if (value instanceof LocalDateTime wall) {
            return wall.toLocalDate() + " " + fractional(wall.toLocalTime());
        } else if (value instanceof OffsetDateTime instant) {
            return of(instant.toLocalDateTime()) + " " + OFFSET.format(instant);
        }
        return value.toString();
    }

    private static String fractional(LocalTime time) {
        return (time.get(ChronoField.NANO_OF_SECOND) % 1_000_000 == 0 ? MILLIS : MICROS).format(time);
    }

    private static String floating(double number) {
        if (!Double.isFinite(number)) {
            return Double.isNaN(number) ? "NaN" : number > 0 ? "inf" : "-inf";
        }
        double size = Math.abs(number);
        return size == 0 || (size >= 1e-6 && size < 1e16)
                ? BigDecimal.valueOf(number).stripTrailingZeros().toPlainString()
                : Double.toString(number).replace('E', 'e');
    }
}
