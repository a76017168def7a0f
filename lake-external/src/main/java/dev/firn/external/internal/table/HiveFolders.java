package dev.firn.external.internal.table;

import dev.firn.api.SqlType;
import dev.firn.external.internal.table.ExternalTableDefinition.VirtualColumn;
import dev.firn.sql.spi.text.Spelling;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.time.LocalDateTime;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The {@code key=value} folders that Hive and Spark write. A key is taken in upper case, as an unquoted name is. */
final class HiveFolders {
    static final String NULL = "__HIVE_DEFAULT_PARTITION__";
    private static final Pattern ESCAPES = Pattern.compile("(?:%\\p{XDigit}{2})++");

    /** Tried in this order. A number with a leading zero is a code, and stays text. */
    private static final List<Map.Entry<SqlType, Predicate<String>>> TYPES = List.of(
            Map.entry(SqlType.BIGINT, Pattern.compile("0|-?[1-9]\\d{0,17}").asMatchPredicate()),
            Map.entry(SqlType.DATE, HiveFolders::isDate),
            Map.entry(SqlType.TIMESTAMP_NTZ, HiveFolders::isTimestamp),
            Map.entry(SqlType.BOOLEAN, Pattern.compile("(?i)true|false").asMatchPredicate()));

    private HiveFolders() {}

    /** Returns the values in a path by their keys, outermost first. NULL is empty. */
    static Map<String, String> values(String path) {
        Map<String, String> values = new LinkedHashMap<>();
        String[] parts = path.split("/", -1);
        for (String folder : Arrays.asList(parts).subList(0, parts.length - 1)) {
            int sign = folder.indexOf('=');
            if (sign > 0) {
                values.put(key(unescaped(folder.substring(0, sign))), value(folder.substring(sign + 1)));
            }
        }
        return values;
    }

    /** Returns what the text of a value in a path stands for. NULL is empty. */
    static String value(String text) {
        return text.equals(NULL) ? "" : unescaped(text);
    }

    static String key(String name) {
        return name.toUpperCase(Locale.ROOT);
    }

    /** Decodes percent escapes. Unlike in a URL, a plus sign stays, and so does a percent sign that starts no escape. */
    private static String unescaped(String text) {
        return text.indexOf('%') < 0
                ? text
                : ESCAPES.matcher(text)
                        .replaceAll(run ->
                                Matcher.quoteReplacement(URLDecoder.decode(run.group(), StandardCharsets.UTF_8)));
    }

    /** Returns a column for each key in these paths, of the first type that holds all its values. */
    static List<VirtualColumn> infer(Stream<String> paths) {
        Map<String, Set<String>> seen = new LinkedHashMap<>();
        paths.forEach(path -> values(path)
                .forEach((key, value) ->
                        seen.computeIfAbsent(key, absent -> new HashSet<>()).add(value)));
        return seen.entrySet().stream()
                .map(key -> column(key.getKey(), typeOf(key.getValue()), ""))
                .toList();
    }

    private static SqlType typeOf(Set<String> values) {
        List<String> given = values.stream().filter(value -> !value.isEmpty()).toList();
        return TYPES.stream()
                .filter(type -> !given.isEmpty() && given.stream().allMatch(type.getValue()))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(SqlType.VARCHAR);
    }

    /** Returns the column that reads the key of its own name. */
    static VirtualColumn column(String name, SqlType type, String comment) {
        return new VirtualColumn(
                name,
                type,
                "GET(PARSE_JSON(" + BoundColumns.PARTITION.name() + "), " + Spelling.string(key(name)) + ")::"
                        + Spelling.type(type),
                comment);
    }

    static boolean isKey(VirtualColumn column) {
        return column.equals(column(column.name(), column.type(), column.comment()));
    }

    /** Tells whether a type holds a value as it is. A cast would round 1.5, and take 20260301 for seconds since 1970. */
    static boolean holds(SqlType type, String value) {
        if (type.isExact()) {
            return value.matches("[-+]?\\d+(\\.\\d{0," + type.scale() + "}0*)?");
        } else if (type.isTimestamp() || type.kind() == SqlType.Kind.TIME) {
            return !value.matches("[-+]?\\d+");
        }
        return type.kind() != SqlType.Kind.DATE || isDate(value);
    }

    private static boolean isDate(String value) {
        return value.length() == "2000-01-01".length() && isTimestamp(value + " 00:00:00");
    }

    private static boolean isTimestamp(String value) {
        try {
            return LocalDateTime.parse(value.replace(' ', 'T')).getYear() > 0;
        } catch (DateTimeParseException e) {
            return false;
        }
    }
}
