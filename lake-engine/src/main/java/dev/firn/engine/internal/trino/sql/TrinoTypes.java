package dev.firn.engine.internal.trino.sql;

import dev.firn.api.SqlType;
import dev.firn.sql.spi.trino.TrinoTemplates;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The one place where a plan's types, values and names become Trino's SQL. */
public final class TrinoTypes {
    private static final DateTimeFormatter CLOCK = DateTimeFormatter.ofPattern("HH:mm:ss.SSSSSS", Locale.ROOT);

    private TrinoTypes() {}

    /**
     * Returns the type that holds a value while a plan runs. Semi-structured values are VARCHAR, in canonical JSON. A
     * TIMESTAMP_TZ has its own offset; the zone of a TIMESTAMP_LTZ means nothing.
     */
    public static String name(SqlType type) {
        return TrinoTemplates.type(type);
    }

    /** Returns a string literal. */
    public static String text(String value) {
        return TrinoTemplates.text(value);
    }

    /** Returns a quoted name. */
    public static String identifier(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    /** Returns a value, of the Java class that its type asks for, as SQL of exactly {@linkplain #name that type}. */
    public static String literal(@Nullable Object value, SqlType type) {
        if (value == null) {
            return cast("NULL", type);
        }
        return switch (type.kind()) {
            case BOOLEAN -> value.toString();
            case DECIMAL -> cast("DECIMAL '" + ((BigDecimal) value).toPlainString() + "'", type);
            case BINARY -> "X'" + HexFormat.of().formatHex((byte[]) value) + "'";
            case TIME -> "TIME '" + CLOCK.format((LocalTime) value) + "'";
            case TIMESTAMP_NTZ -> "TIMESTAMP '" + wall((LocalDateTime) value) + "'";
            case TIMESTAMP_LTZ -> zoned(((OffsetDateTime) value).withOffsetSameInstant(ZoneOffset.UTC));
            case TIMESTAMP_TZ -> zoned((OffsetDateTime) value);
            default -> name(type) + " " + text(value.toString());
        };
    }

    static String cast(String sql, SqlType type) {
        return "CAST(" + sql + " AS " + name(type) + ")";
    }

    private static String wall(LocalDateTime time) {
        return time.toLocalDate() + " " + CLOCK.format(time);
    }

    private static String zoned(OffsetDateTime time) {
        int seconds = time.getOffset().getTotalSeconds();
        if (seconds % 60 != 0 || Math.abs(seconds) > 14 * 3600) {
            throw TrinoTemplates.refusal("The time zone offset " + time.getOffset());
        }
        return "TIMESTAMP '" + wall(time.toLocalDateTime()) + " " + (seconds == 0 ? "UTC" : time.getOffset()) + "'";
    }
}
