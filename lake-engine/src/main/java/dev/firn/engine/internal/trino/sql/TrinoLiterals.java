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

/** The one place where values and names become Trino's SQL. */
public final class TrinoLiterals {
    private static final DateTimeFormatter CLOCK = DateTimeFormatter.ofPattern("HH:mm:ss.SSSSSS", Locale.ROOT);

    private TrinoLiterals() {}

    /** Returns a quoted name. */
    public static String identifier(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    /** Returns a value, of the Java class that its type asks for, as SQL of exactly {@linkplain TrinoTemplates#type that type}. */
    static String literal(@Nullable Object value, SqlType type) {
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
            default -> TrinoTemplates.type(type) + " " + TrinoTemplates.text(value.toString());
        };
    }

    static String cast(String sql, SqlType type) {
        return "CAST(" + sql + " AS " + TrinoTemplates.type(type) + ")";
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
