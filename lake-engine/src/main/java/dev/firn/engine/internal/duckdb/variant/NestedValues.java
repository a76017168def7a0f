package dev.firn.engine.internal.duckdb.variant;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.firn.api.ErrorCode;
import dev.firn.api.SqlType;
import dev.firn.api.spi.text.ValueText;
import dev.firn.engine.spi.parquet.HybridCalendar;
import dev.firn.sql.spi.json.Json;
import dev.firn.sql.spi.value.ValueConverter;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Reads the JSON that DuckDB makes of a struct, list or map. DuckDB's name for the type says what each number and
 * string stands for, so the tree is the one that a cast of the same values to VARIANT gives.
 *
 * @param kind STRUCT, LIST, MAP or the name of a scalar type
 * @param parts the members of a struct by name, the {@link #ELEMENT} of a list, or the {@link #KEY} and {@link
 *     #ELEMENT} of a map
 * @param calendar the calendar of a date or timestamp, if it is the hybrid one
 */
public record NestedValues(String kind, Map<String, NestedValues> parts, Optional<HybridCalendar> calendar) {
    private static final String KEY = "key";
    private static final String ELEMENT = "element";
    private static final Pattern TOKEN =
            Pattern.compile("\"(?:[^\"]|\"\")*+\"|\\(\\d+,\\d+\\)|\\[]|[(),]|[^\\s(),\\[]+");

    private static final Pattern MOMENT =
            Pattern.compile("(\\d+)-(\\d\\d)-(\\d\\d)( \\(BC\\))?(?: ([\\d:.]+))?(?:\\+00)?");

    /** An INT96 from before the Julian day 0 has wrapped round in its writer. */
    private static final int FIRST_YEAR = -4713;

    /**
     * Reads a type's name, such as {@code STRUCT(a DECIMAL(9,2)[])}.
     *
     * @param calendars those that are hybrid, by the number of the scalar within the type
     */
    public static NestedValues of(String type, Map<Integer, HybridCalendar> calendars) {
        Deque<String> tokens = new ArrayDeque<>();
        TOKEN.matcher(type).results().forEach(token -> tokens.add(token.group()));
        tokens.add(")");
        return type(
                tokens,
                Stream.iterate(0, leaf -> leaf + 1)
                        .map(leaf -> Optional.ofNullable(calendars.get(leaf)))
                        .iterator());
    }

    private static NestedValues type(Deque<String> tokens, Iterator<Optional<HybridCalendar>> calendars) {
        StringBuilder kind = new StringBuilder(tokens.remove());
        Map<String, NestedValues> parts = new HashMap<>();
        if (tokens.element().equals("(")) {
            while (!tokens.remove().equals(")")) {
                parts.put(
                        "MAP".contentEquals(kind) ? (parts.isEmpty() ? KEY : ELEMENT) : unquoted(tokens.remove()),
                        type(tokens, calendars));
            }
        }
        while (!Set.of(",", ")", "[]").contains(tokens.element())) {
            kind.append(' ').append(tokens.remove());
        }
        NestedValues type =
                new NestedValues(kind.toString(), parts, parts.isEmpty() ? calendars.next() : Optional.empty());
        for (; tokens.element().equals("[]"); tokens.remove()) {
            type = new NestedValues("LIST", Map.of(ELEMENT, type), Optional.empty());
        }
        return type;
    }

    private static String unquoted(String name) {
        return name.startsWith("\"") ? name.substring(1, name.length() - 1).replace("\"\"", "\"") : name;
    }

    public Object read(String json, String column) {
        try (JsonParser parser = Json.FACTORY.createParser(json)) {
            parser.nextToken();
            return read(parser);
        } catch (DateTimeException e) {
            throw ErrorCode.OUT_OF_RANGE
                    .error("Parquet column \"" + column + "\" holds a date or time that is infinite or out of range")
                    .causedBy(e);
        } catch (IOException e) {
            throw ErrorCode.MALFORMED_DATA
                    .error("A value of the Parquet column \"" + column + "\" cannot be read")
                    .causedBy(e);
        }
    }

    private Object read(JsonParser parser) throws IOException {
        if (parser.currentToken() == JsonToken.VALUE_NULL) {
            return Json.NULL;
        }
        return switch (kind) {
            case "LIST" -> {
                List<Object> elements = new ArrayList<>();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    elements.add(part(ELEMENT).read(parser));
                }
                yield elements;
            }
            case "STRUCT", "MAP" -> object(parser);
            case "JSON" -> Json.read(parser, true);
            default -> scalar(parser.getText());
        };
    }

    private Object object(JsonParser parser) throws IOException {
        SortedMap<String, Object> members = Json.newObject();
        while (parser.nextToken() != JsonToken.END_OBJECT) {
            String name = parser.currentName();
            parser.nextToken();
            if (kind.equals("MAP")) {
                members.put(ValueText.of(part(KEY).scalar(name)), part(ELEMENT).read(parser));
            } else {
                members.put(name, part(name).read(parser));
            }
        }
        return kind.equals("STRUCT") && members.get(VariantFooters.DISGUISED_METADATA) instanceof String hex
                ? new VariantDecoder(HexFormat.of().parseHex(hex))
                        .unshred(members)
                        .orElse(Json.NULL)
                : members;
    }

    private NestedValues part(String name) {
        return Objects.requireNonNull(parts.get(name));
    }

    private Object scalar(String text) {
        if (kind.equals("DATE") || kind.startsWith("TIMESTAMP")) {
            Object stored = moment(text);
            return ValueText.of(
                    calendar.map(hybrid -> hybrid.rebaseValue(stored)).orElse(stored));
        } else if (kind.startsWith("TIME")) {
            return converted(
                    text.endsWith("+00") ? text.substring(0, text.length() - "+00".length()) : text, SqlType.TIME);
        } else if (kind.startsWith("DECIMAL") || kind.endsWith("INT") || kind.endsWith("INTEGER")) {
            return new BigDecimal(text);
        }
        return switch (kind) {
            case "BOOLEAN" -> Boolean.valueOf(text);
            case "FLOAT" -> converted(text, SqlType.FLOAT32);
            case "DOUBLE" -> converted(text, SqlType.DOUBLE);
            case "BLOB" -> hex(text);
            default -> text;
        };
    }

    /** Reads a date or timestamp as DuckDB spells it. Digits past the microseconds are cut. */
    private Object moment(String text) {
        LocalDateTime wall;
        if (text.endsWith("infinity") && kind.endsWith("_NS")) {
            Instant extreme = Instant.EPOCH.plusNanos(text.startsWith("-") ? -Long.MAX_VALUE : Long.MAX_VALUE);
            wall = LocalDateTime.ofInstant(extreme, ZoneOffset.UTC);
        } else {
            Matcher parts = MOMENT.matcher(text);
            if (!parts.matches()) {
                throw new DateTimeException("Not finite");
            }
            int year = Integer.parseInt(parts.group(1));
            wall = LocalDate.of(
                            parts.group(4) == null ? year : 1 - year,
                            Integer.parseInt(parts.group(2)),
                            Integer.parseInt(parts.group(3)))
                    .atTime(parts.group(5) == null ? LocalTime.MIDNIGHT : LocalTime.parse(parts.group(5)));
        }
        if (kind.equals("DATE")) {
            return wall.toLocalDate();
        } else if (wall.getYear() < FIRST_YEAR) {
            throw new DateTimeException("Too early");
        }
        LocalDateTime cut = wall.truncatedTo(ChronoUnit.MICROS);
        return kind.endsWith("ZONE") || kind.contains("TZ") ? cut.atOffset(ZoneOffset.UTC) : cut;
    }

    private static Object converted(String text, SqlType type) {
        return ValueConverter.tree(
                ValueConverter.convert(text, SqlType.VARCHAR, type, ZoneOffset.UTC), type, ZoneOffset.UTC);
    }

    /** DuckDB spells a byte as itself, or as {@code \xAB}. */
    private static String hex(String escaped) {
        StringBuilder hex = new StringBuilder();
        int at = 0;
        while (at < escaped.length()) {
            boolean plain = escaped.charAt(at) != '\\';
            hex.append(
                    plain
                            ? HexFormat.of().withUpperCase().toHexDigits((byte) escaped.charAt(at))
                            : escaped.substring(at + 2, at + 4));
            at += plain ? 1 : 4;
        }
        return hex.toString();
    }
}
