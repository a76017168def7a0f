package dev.firn.api.spi.beans;

import java.net.URI;
import java.time.Duration;
import java.time.MonthDay;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The Java types that SQL has no type for, and that are stored as text: enums, characters, durations and the like. */
public final class TextTypes {
    private static final Map<Class<?>, Function<String, Object>> PARSERS = Map.of(
            Character.class, TextTypes::character,
            Duration.class, Duration::parse,
            Period.class, Period::parse,
            Year.class, Year::parse,
            YearMonth.class, YearMonth::parse,
            MonthDay.class, MonthDay::parse,
            OffsetTime.class, OffsetTime::parse,
            ZoneId.class, ZoneId::of,
            ZoneOffset.class, ZoneOffset::of,
            URI.class, URI::create);

    private TextTypes() {}

    /** Returns the text of a string, or of a value of one of these types. An enum's is its name. */
    public static Optional<String> text(Object value) {
        if (value instanceof Enum<?> constant) {
            return Optional.of(constant.name());
        }
        return value instanceof CharSequence || value instanceof ZoneId || PARSERS.containsKey(value.getClass())
                ? Optional.of(value.toString())
                : Optional.empty();
    }

    /** Returns what reads the text of one of these types. It throws a {@link RuntimeException} for any other text. */
    public static Optional<Function<String, Object>> parser(Class<?> type) {
        if (!type.isEnum()) {
            return Optional.ofNullable(PARSERS.get(type));
        }
        Map<String, Object> constants = new HashMap<>();
        for (Object constant : type.getEnumConstants()) {
            constants.put(((Enum<?>) constant).name(), constant);
        }
        return Optional.of(name -> Optional.ofNullable(constants.get(name)).orElseThrow());
    }

    private static Object character(String text) {
        if (text.length() != 1) {
            throw new IllegalArgumentException("Not one character");
        }
        return text.charAt(0);
    }
}
