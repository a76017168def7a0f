package dev.firn.api;

import dev.firn.api.spi.annotation.Internal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The name of an object, such as {@code ORDERS} or {@code MAIN.PUBLIC.ORDERS}.
 *
 * @param parts outermost first, each exactly as stored: unquoted parts are already in upper case
 */
public record Name(List<String> parts) {
    private static final Pattern PLAIN = Pattern.compile("[A-Z_][A-Z0-9_$]*");
    private static final Pattern PART =
            Pattern.compile("\\s*(?:([A-Za-z_][A-Za-z0-9_$]*)|\"((?:[^\"]++|\"\")++)\")\\s*(\\.\\.|\\.|$)");

    /** Checks that there is a part, and that none is empty. */
    public Name {
        parts = List.copyOf(parts);
        if (parts.isEmpty() || parts.contains("")) {
            throw ErrorCode.SYNTAX_ERROR.error("A name cannot be empty");
        }
    }

    /** Returns the name with exactly these parts. */
    public static Name of(String... parts) {
        return new Name(List.of(parts));
    }

    /** Reads a name as SQL does: unquoted parts fold to upper case, and {@code db..t} means schema PUBLIC. */
    public static Name parse(String text) {
        List<String> parts = new ArrayList<>();
        Matcher part = PART.matcher(Objects.requireNonNull(text, "name"));
        while (part.lookingAt()) {
            String plain = part.group(1);
            parts.add(
                    plain != null
                            ? plain.toUpperCase(Locale.ROOT)
                            : part.group(2).replace("\"\"", "\""));
            if (part.group(3).isEmpty()) {
                return new Name(parts);
            }
            if (part.group(3).equals("..")) {
                parts.add("PUBLIC");
            }
            part.region(part.end(), text.length());
        }
        throw ErrorCode.SYNTAX_ERROR
                .error("'" + text + "' is not a valid name")
                .withRemedy("Put double quotes round a part that holds spaces or punctuation.");
    }

    /** Returns one part as SQL spells it: in double quotes unless it is a plain upper-case word. */
    public static String quote(String part) {
        return PLAIN.matcher(part).matches() ? part : '"' + part.replace("\"", "\"\"") + '"';
    }

    /** Returns the innermost part. */
    public String last() {
        return parts.get(parts.size() - 1);
    }

    /** Returns the name of an object inside this one. */
    @Internal
    public Name child(String part) {
        List<String> longer = new ArrayList<>(parts);
        longer.add(part);
        return new Name(longer);
    }

    /** Returns text that {@link #parse} reads back as this name. */
    @Override
    public String toString() {
        return parts.stream().map(Name::quote).collect(Collectors.joining("."));
    }
}
