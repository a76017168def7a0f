package dev.firn.external.internal.read;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The names of a file's columns. */
final class Headers {
    private static final Pattern GAP = Pattern.compile("[\\s\\h_-]+");

    private Headers() {}

    /** Returns the cells of a header as names; one without text is named by its position. */
    static List<String> names(List<@Nullable String> cells) {
        List<String> names = new ArrayList<>();
        for (String cell : cells) {
            names.add(cell == null || cell.isEmpty() ? positional(names.size()) : cell);
        }
        return names;
    }

    static String positional(int index) {
        return "c" + (index + 1);
    }

    /** Returns what is left of a name without its case, its padding and its way of joining words. */
    static String loose(String name) {
        return GAP.matcher(Normalizer.normalize(name, Normalizer.Form.NFC))
                .replaceAll("")
                .toUpperCase(Locale.ROOT);
    }
}
