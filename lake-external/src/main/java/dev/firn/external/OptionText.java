package dev.firn.external;

import dev.firn.sql.spi.text.Spelling;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Writes the options that a spec holds as SQL. */
final class OptionText {
    private OptionText() {}

    static String of(Map<String, ?> options) {
        return options.entrySet().stream()
                .map(option -> Spelling.name(option.getKey()) + " = " + value(option.getValue()))
                .collect(Collectors.joining(" "));
    }

    private static String value(Object value) {
        if (value instanceof List<?> list) {
            return list.stream().map(OptionText::value).collect(Collectors.joining(", ", "(", ")"));
        } else if (value instanceof Map<?, ?> group) {
            Map<String, Object> inner = new LinkedHashMap<>();
            group.forEach((name, each) -> inner.put(name.toString(), each));
            return "(" + of(inner) + ")";
        }
        return value instanceof String text
                ? Spelling.string(text)
                : value.toString().toUpperCase(Locale.ROOT);
    }

    /** Returns an unmodifiable copy of some options with one more. */
    static Map<String, Object> with(Map<String, Object> options, String name, Object value) {
        Map<String, Object> changed = new TreeMap<>(options);
        changed.put(name, value);
        return Collections.unmodifiableMap(changed);
    }
}
