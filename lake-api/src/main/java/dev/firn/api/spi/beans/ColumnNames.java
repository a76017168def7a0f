package dev.firn.api.spi.beans;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** How Java's names meet those of columns: {@code placedAt} matches {@code PLACED_AT} and {@code "placed_at"}. */
public final class ColumnNames {
    private static final Pattern SEPARATOR = Pattern.compile("[_$\\s-]");
    private static final Pattern WORD_START =
            Pattern.compile("(?<=[\\p{Ll}\\d])(?=\\p{Lu})|(?<=\\p{Lu})(?=\\p{Lu}\\p{Ll})|[\\s-]+");

    private ColumnNames() {}

    /** Returns the name of a new column for a property or key: {@code PLACED_AT} for {@code placedAt}. */
    public static String of(String property) {
        return WORD_START.matcher(property).replaceAll("_").toUpperCase(Locale.ROOT);
    }

    /** Returns the indexes of the names that are the same as one, but for case and the separators between words. */
    public static List<Integer> matches(String name, List<String> names) {
        String key = key(name);
        return IntStream.range(0, names.size())
                .filter(i -> key(names.get(i)).equals(key))
                .boxed()
                .toList();
    }

    /**
     * Returns the indexes of the columns that match a property. If several do, as {@code AB} and {@code A_B}, those that
     * are {@linkplain #of named for} another of the class's properties do not count.
     */
    public static List<Integer> matches(String property, BeanClass owner, List<String> columns) {
        List<Integer> found = matches(property, columns);
        List<String> taken = owner.properties().stream()
                .map(other -> found.size() > 1 ? of(other.name()) : "")
                .filter(column -> !column.equalsIgnoreCase(of(property)))
                .toList();
        return found.stream()
                .filter(i -> taken.stream().noneMatch(columns.get(i)::equalsIgnoreCase))
                .toList();
    }

    /** Returns the index of the name that is exactly a key; failing that, the indexes of those that match it. */
    public static List<Integer> exactOrMatches(String key, List<String> names) {
        return names.contains(key) ? List.of(names.indexOf(key)) : matches(key, names);
    }

    private static String key(String name) {
        return SEPARATOR.matcher(name).replaceAll("").toUpperCase(Locale.ROOT);
    }
}
