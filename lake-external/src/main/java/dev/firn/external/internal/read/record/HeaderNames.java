package dev.firn.external.internal.read.record;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The names of a file's columns. */
public final class HeaderNames {
    private static final Pattern GAP = Pattern.compile("[\\s\\h_-]+");

    private HeaderNames() {}

    /** Returns the cells of a header as names; one without text is named by its position. */
    public static List<String> names(List<@Nullable String> cells) {
        List<String> names = new ArrayList<>();
        for (String cell : cells) {
            names.add(cell == null || cell.isEmpty() ? positional(names.size()) : cell);
        }
        return names;
    }

    public static String positional(int index) {
        return "c" + (index + 1);
    }

    /** Returns a name without case, padding or separators between words, for loose matching. */
    public static String loose(String name) {
        return GAP.matcher(Normalizer.normalize(name, Normalizer.Form.NFC))
                .replaceAll("")
                .toUpperCase(Locale.ROOT);
    }

    /** Returns the first few of some names, for a message. */
    public static String listed(List<String> names) {
        return names.stream().limit(8).collect(Collectors.joining(", "))
                + (names.size() > 8 ? " and " + (names.size() - 8) + " more" : "");
    }
}
