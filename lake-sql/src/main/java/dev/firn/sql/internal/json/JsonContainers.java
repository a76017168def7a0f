package dev.firn.sql.internal.json;

import dev.firn.api.ErrorCode;
import dev.firn.sql.spi.json.Json;
import dev.firn.sql.spi.json.JsonPath;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;

/**
 * Takes the canonical text of an array or object apart, and puts one together. The parts stay text, and are canonical
 * themselves, so they can be compared and moved without being parsed.
 */
public final class JsonContainers {
    /** The text of JSON's null. */
    public static final String NULL = "null";

    private JsonContainers() {}

    public static boolean isArray(String canonical) {
        return canonical.charAt(0) == '[';
    }

    public static boolean isObject(String canonical) {
        return canonical.charAt(0) == '{';
    }

    /** Returns an array's elements, in a list that may be changed. Of an object it returns keys and values in turn. */
    public static List<String> elements(String container) {
        List<String> parts = new ArrayList<>();
        for (int start = 1; start < container.length() - 1; ) {
            int end = end(container, start);
            parts.add(container.substring(start, end));
            start = end + 1;
        }
        return parts;
    }

    /** Returns an object's members, in a map that may be changed. */
    public static SortedMap<String, String> members(String object) {
        SortedMap<String, String> members = newMembers();
        List<String> parts = elements(object);
        for (int i = 0; i < parts.size(); i += 2) {
            members.put(string(parts.get(i)), parts.get(i + 1));
        }
        return members;
    }

    public static SortedMap<String, String> newMembers() {
        return new TreeMap<>(Json.KEY_ORDER);
    }

    /** Adds a member whose key must be new. */
    public static void add(SortedMap<String, String> members, String key, String value) {
        if (members.put(key, value) != null) {
            throw ErrorCode.INVALID_ARGUMENT.error("Duplicate field key '" + key + "'");
        }
    }

    /** Returns the member with this key, if the value is an object that has one. */
    public static Optional<String> member(String canonical, String key) {
        String wanted = Json.text(key);
        for (int start = 1; isObject(canonical) && start < canonical.length() - 1; ) {
            int value = end(canonical, start) + 1;
            int end = end(canonical, value);
            if (canonical.startsWith(wanted, start)) {
                return Optional.of(canonical.substring(value, end));
            }
            start = end + 1;
        }
        return Optional.empty();
    }

    /** Returns the element at this index, if the value is an array that has one. */
    public static Optional<String> element(String canonical, long index) {
        long at = 0;
        for (int start = 1; isArray(canonical) && start < canonical.length() - 1; at++) {
            int end = end(canonical, start);
            if (at == index) {
                return Optional.of(canonical.substring(start, end));
            }
            start = end + 1;
        }
        return Optional.empty();
    }

    /** Returns the characters of a JSON string. */
    public static String string(String quoted) {
        return quoted.indexOf('\\') < 0 ? quoted.substring(1, quoted.length() - 1) : (String) Json.tree(quoted);
    }

    public static String array(Collection<String> elements) {
        return "[" + String.join(",", elements) + "]";
    }

    public static String object(SortedMap<String, String> members) {
        StringJoiner text = new StringJoiner(",", "{", "}");
        members.forEach((key, value) -> text.add(Json.text(key) + ":" + value));
        return text.toString();
    }

    /** Returns where the key or value that starts here ends: at the next punctuation of the container around it. */
    private static int end(String text, int start) {
        int depth = 0;
        for (int at = start; ; at++) {
            char letter = text.charAt(at);
            if (letter == '"') {
                at = closingQuote(text, at);
            } else if (letter == '[' || letter == '{') {
                depth++;
            } else if ((letter == ']' || letter == '}')
                    ? depth-- == 0
                    : depth == 0 && (letter == ',' || letter == ':')) {
                return at;
            }
        }
    }

    private static int closingQuote(String text, int opening) {
        int at = opening + 1;
        while (text.charAt(at) != '"') {
            at += text.charAt(at) == '\\' ? 2 : 1;
        }
        return at;
    }

    /** Returns the value that a path leads to in canonical text, if any. */
    public static Optional<String> at(String canonical, JsonPath path) {
        Optional<String> value = Optional.of(canonical);
        for (Object step : path.steps()) {
            if (step instanceof BigDecimal index) {
                if (index.signum() < 0) {
                    throw ErrorCode.INVALID_ARGUMENT.error("Invalid extraction path: index " + index + " is negative");
                }
                value = value.flatMap(array -> element(array, (long) index.doubleValue()));
            } else {
                value = value.flatMap(object -> member(object, (String) step));
            }
        }
        return value;
    }
}
