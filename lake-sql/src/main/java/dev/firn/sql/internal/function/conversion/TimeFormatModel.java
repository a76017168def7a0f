package dev.firn.sql.internal.function.conversion;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.SqlType;
import dev.firn.sql.internal.value.TimeText;
import dev.firn.sql.spi.value.Times;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.TextStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A format model for dates and times, such as {@code YYYY-MM-DD"T"HH24:MI}: it both writes and reads. */
final class TimeFormatModel {
    /** The unpadded one-letter elements count only on their own, so that ordinary words are copied through. */
    private static final Pattern ELEMENT = Pattern.compile(
            "\"([^\"]*)\"|(UUUU|YYYY|YY|MMMM|MM|MON|DD|DY|HH24|HH12|HH|H24|H12|AM|PM|MI|SS|FF\\d?|TZH|TZM|TZD"
                    + "|(?<![A-Z])(?:Y|MO|D|ME|S)(?![A-Z]))|(.)",
            Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

    private static final Set<String> UNPADDED = Set.of("Y", "MO", "D", "H24", "H12", "ME", "S");

    /** The elements that C's notation has too, which DuckDB reads as well as writes. */
    private static final Map<String, String> READABLE = Map.of(
            "YYYY", "%Y", "MM", "%m", "MON", "%b", "DD", "%d", "HH24", "%H", "HH", "%H", "MI", "%M", "SS", "%S", "FF3",
            "%g", "FF6", "%f");

    private static final Map<String, String> WRITABLE = Map.of(
            "YY", "%y", "MMMM", "%B", "DY", "%a", "HH12", "%I", "AM", "%p", "PM", "%p", "FF", "%f000", "FF9", "%f000");

    private static final int CENTURY_START = 1970;

    private final String model;
    private final List<Part> parts = new ArrayList<>();
    private final Pattern reader;

    /** An element, in upper case, or else literal text. */
    private record Part(String text, boolean element) {}

    TimeFormatModel(String model) {
        this.model = model;
        StringBuilder regex = new StringBuilder();
        Matcher found = ELEMENT.matcher(model);
        while (found.find()) {
            boolean element = found.group(2) != null;
            String text =
                    element ? found.group(2).toUpperCase(Locale.ROOT) : found.group(found.group(1) != null ? 1 : 3);
            parts.add(new Part(text, element));
            regex.append(element ? "(" + spelling(text) + ")" : literal(text, model.substring(found.end())));
        }
        this.reader = Pattern.compile(regex.toString(), Pattern.CASE_INSENSITIVE);
    }

    /**
     * Returns the pattern for literal text. A separator before a fraction, or before an offset's minutes, is optional.
     */
    private static String literal(String text, String rest) {
        boolean optional = rest.regionMatches(true, 0, "FF", 0, 2) || rest.regionMatches(true, 0, "TZM", 0, 3);
        return text.isBlank() ? "\\s*+" : "(?:" + Pattern.quote(text) + ")" + (optional ? "?" : "");
    }

    private static String spelling(String element) {
        return switch (element) {
            case "YYYY", "UUUU" -> "\\d{1,4}+";
            case "MON", "MMMM", "DY" -> "[A-Z]{3,9}";
            case "AM", "PM" -> "[AP]M";
            case "TZH" -> "Z|[-+]?\\d{1,2}+";
            case "TZM" -> "\\d{0,2}+";
            case "TZD" -> "UTC|GMT|Z";
            default -> element.startsWith("FF") ? "\\d{0,9}+" : "\\d{1,2}+";
        };
    }

    /** Returns the model in the notation of C's strftime, if that can write it. */
    Optional<String> strftime() {
        StringBuilder format = new StringBuilder();
        for (Part part : parts) {
            String piece = part.element()
                    ? READABLE.getOrDefault(part.text(), WRITABLE.get(part.text()))
                    : part.text().replace("%", "%%");
            if (piece == null) {
                return Optional.empty();
            }
            format.append(piece);
        }
        return Optional.of(format.toString()).filter(text -> !text.isEmpty());
    }

    /** Returns the model in the notation of C's strptime, if it has a year, no field twice, and only plain text. */
    Optional<String> strptime() {
        List<String> fields = parts.stream()
                .filter(Part::element)
                .map(part -> field(part.text()))
                .toList();
        boolean plain = parts.stream()
                .allMatch(part -> part.element()
                        ? READABLE.containsKey(part.text())
                        : part.text().matches("[-/:.,_ TZ]"));
        return plain && fields.contains("YYYY") && Set.copyOf(fields).size() == fields.size()
                ? strftime()
                : Optional.empty();
    }

    /** Writes a value, which already has the wall clock to show. */
    String format(Temporal value) {
        LocalDateTime wall = Times.wall(value);
        int offset = value instanceof OffsetDateTime zoned ? zoned.getOffset().getTotalSeconds() / 60 : 0;
        StringBuilder text = new StringBuilder();
        parts.forEach(part -> text.append(part.element() ? format(part.text(), wall, offset) : part.text()));
        return text.toString();
    }

    private static String format(String element, LocalDateTime wall, int offsetMinutes) {
        int width = UNPADDED.contains(element) ? 1 : 2;
        return switch (element) {
            case "YYYY", "UUUU" -> padded(wall.getYear(), 4);
            case "YY", "Y" -> padded(Math.floorMod(wall.getYear(), 100), width);
            case "MMMM" -> wall.getMonth().getDisplayName(TextStyle.FULL, Locale.ENGLISH);
            case "MON" -> wall.getMonth().getDisplayName(TextStyle.SHORT, Locale.ENGLISH);
            case "DY" -> wall.getDayOfWeek().getDisplayName(TextStyle.SHORT, Locale.ENGLISH);
            case "MM", "MO" -> padded(wall.getMonthValue(), width);
            case "DD", "D" -> padded(wall.getDayOfMonth(), width);
            case "HH24", "HH", "H24" -> padded(wall.getHour(), width);
            case "HH12", "H12" -> padded(wall.get(ChronoField.CLOCK_HOUR_OF_AMPM), width);
            case "AM", "PM" -> wall.getHour() < 12 ? "AM" : "PM";
            case "MI", "ME" -> padded(wall.getMinute(), width);
            case "SS", "S" -> padded(wall.getSecond(), width);
            case "TZH" -> (offsetMinutes < 0 ? "-" : "+") + padded(Math.abs(offsetMinutes) / 60, 2);
            case "TZM" -> padded(Math.abs(offsetMinutes) % 60, 2);
            case "TZD" -> offsetMinutes == 0 ? "UTC" : "GMT" + ZoneOffset.ofTotalSeconds(offsetMinutes * 60);
            default ->
                padded(wall.get(ChronoField.NANO_OF_SECOND), 9)
                        .substring(0, element.length() == 2 ? 9 : element.charAt(2) - '0');
        };
    }

    private static String padded(int number, int width) {
        String digits = Integer.toString(Math.abs(number));
        return (number < 0 ? "-" : "") + "0".repeat(Math.max(0, width - digits.length())) + digits;
    }

    /** Returns a wall clock, with its offset if the model has one. The type only names the value in an error. */
    Temporal parse(String text, SqlType type) {
        Matcher found = reader.matcher(text.strip());
        if (!found.matches()) {
            throw mismatch(text, type);
        }
        Map<String, String> fields = new HashMap<>();
        int group = 0;
        for (Part part : parts) {
            if (part.element() && !found.group(++group).isEmpty()) {
                fields.put(field(part.text()), found.group(group));
            }
        }
        try {
            return assemble(fields);
        } catch (DateTimeException e) {
            throw mismatch(text, type).causedBy(e);
        }
    }

    private static String field(String element) {
        return switch (element) {
            case "UUUU" -> "YYYY";
            case "Y" -> "YY";
            case "MO", "MON", "MMMM" -> "MM";
            case "D" -> "DD";
            case "HH24", "H24", "HH12", "H12" -> "HH";
            case "PM" -> "AM";
            case "ME" -> "MI";
            case "S" -> "SS";
            case "TZD" -> "TZH";
            default -> element.startsWith("FF") ? "FF" : element;
        };
    }

    private static Temporal assemble(Map<String, String> fields) {
        int year = fields.containsKey("YY")
                ? CENTURY_START + Math.floorMod(number(fields, "YY", 0) - CENTURY_START, 100)
                : number(fields, "YYYY", CENTURY_START);
        int hour = number(fields, "HH", 0);
        String half = fields.get("AM");
        LocalDateTime wall = LocalDateTime.of(
                year,
                TimeText.month(fields.getOrDefault("MM", "1")),
                number(fields, "DD", 1),
                half == null ? hour : TimeText.hourOfDay(hour, half),
                number(fields, "MI", 0),
                number(fields, "SS", 0),
                TimeText.nanos(fields.getOrDefault("FF", "")));
        String hours = fields.get("TZH");
        if (hours == null) {
            return wall;
        }
        String sign = Character.isDigit(hours.charAt(0)) ? "+" : "";
        return wall.atOffset(TimeText.offset(sign + hours + ":" + padded(number(fields, "TZM", 0), 2)));
    }

    private static int number(Map<String, String> fields, String field, int fallback) {
        String digits = fields.get(field);
        return digits == null ? fallback : Integer.parseInt(digits);
    }

    private FirnException mismatch(String text, SqlType type) {
        String problem = TimeText.unrecognized(text, type).problem();
        return ErrorCode.INVALID_CAST.error(problem + " with format '" + model + "'");
    }
}
