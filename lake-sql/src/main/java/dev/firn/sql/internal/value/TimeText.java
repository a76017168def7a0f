package dev.firn.sql.internal.value;

import dev.firn.api.FirnException;
import dev.firn.api.SqlType;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the spellings of dates and times that need no format: Snowflake's AUTO. */
public final class TimeText {
    private static final String CLOCK = "(?<hour>\\d{1,2})(?::(?<minute>\\d{1,2})(?::(?<second>\\d{1,2})"
            + "(?:\\.(?<fraction>\\d*))?)?)?(?:\\s*(?<half>[AP]M))?"
            + "(?:\\s*(?<offset>Z|UTC|GMT|[-+]\\d{1,2}(?::?\\d\\d)?))?";
    private static final String AND_CLOCK = "(?:(?:\\s+|T)" + CLOCK + ")?";
    private static final Pattern TIME = pattern(CLOCK);
    private static final List<Pattern> DATES = List.of(
            pattern("(?<year>\\d{4})-(?<month>\\d{1,2})-(?<day>\\d{1,2})" + AND_CLOCK),
            pattern("(?<month>\\d{1,2})/(?<day>\\d{1,2})/(?<year>\\d{4})" + AND_CLOCK),
            pattern("(?<day>\\d{1,2})-(?<month>[A-Z]{3,9})-(?<year>\\d{4})" + AND_CLOCK),
            pattern("[A-Z]{3},\\s*(?<day>\\d{1,2})\\s+(?<month>[A-Z]{3,9})\\s+(?<year>\\d{4})" + AND_CLOCK),
            pattern("[A-Z]{3}\\s+(?<month>[A-Z]{3,9})\\s+(?<day>\\d{1,2})\\s+" + CLOCK + "\\s+(?<year>\\d{4})"));

    private TimeText() {}

    private static Pattern pattern(String regex) {
        return Pattern.compile(regex, Pattern.CASE_INSENSITIVE);
    }

    /** Returns a wall clock, with its offset if the text has one. */
    public static Temporal parse(String text, SqlType type) {
        try {
            Matcher time = TIME.matcher(text.strip());
            if (type.kind() == SqlType.Kind.TIME && time.matches()) {
                return clock(time);
            }
            for (Pattern spelling : DATES) {
                Matcher parts = spelling.matcher(text.strip());
                if (parts.matches()) {
                    LocalDateTime wall = LocalDate.of(
                                    number(parts, "year"), month(parts.group("month")), number(parts, "day"))
                            .atTime(clock(parts));
                    return parts.group("offset") == null ? wall : wall.atOffset(offset(parts.group("offset")));
                }
            }
        } catch (DateTimeException e) {
            throw unrecognized(text, type).causedBy(e);
        }
        throw unrecognized(text, type);
    }

    public static FirnException unrecognized(String text, SqlType type) {
        return CastErrors.unrecognized(
                type.isTimestamp() ? "Timestamp" : type.kind() == SqlType.Kind.DATE ? "Date" : "Time", text);
    }

    private static LocalTime clock(Matcher parts) {
        String half = parts.group("half");
        int hour = number(parts, "hour");
        return LocalTime.of(
                half == null ? hour : hourOfDay(hour, half),
                number(parts, "minute"),
                number(parts, "second"),
                parts.group("fraction") == null ? 0 : nanos(parts.group("fraction")));
    }

    private static int number(Matcher parts, String group) {
        return parts.group(group) == null ? 0 : Integer.parseInt(parts.group(group));
    }

    public static int hourOfDay(int hour, String half) {
        if (hour > 12) {
            throw new DateTimeException("No such hour");
        }
        return hour % 12 + (half.equalsIgnoreCase("PM") ? 12 : 0);
    }

    public static int nanos(String fraction) {
        return Integer.parseInt((fraction + "000000000").substring(0, 9));
    }

    /** Reads a month's number, or its English name in full or in three letters. */
    public static Month month(String text) {
        if (Character.isDigit(text.charAt(0))) {
            return Month.of(Integer.parseInt(text));
        }
        String name = text.toUpperCase(Locale.ROOT);
        for (Month month : Month.values()) {
            if (month.name().equals(name) || month.name().substring(0, 3).equals(name)) {
                return month;
            }
        }
        throw new DateTimeException("No such month");
    }

    public static ZoneOffset offset(String text) {
        return Character.isLetter(text.charAt(0))
                ? ZoneOffset.UTC
                : ZoneOffset.of(text.replaceFirst("^([-+])(\\d)(?=:|\\d\\d$|$)", "$10$2"));
    }
}
