package dev.firn.catalog.spi.served;

import dev.firn.catalog.spi.object.CatalogObject;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * The names that other engines use for Firn's objects: lower case, since Trino can open no others. Where names differ
 * only in case, the unquoted one gets the lower-case name, and the others keep theirs.
 */
final class ServedNames {
    private ServedNames() {}

    /** Returns the name under which an object that another engine creates is stored: as if it were unquoted. */
    static String stored(String served) {
        String upper = served.toUpperCase(Locale.ROOT);
        return lower(upper).equals(lower(served)) ? upper : served;
    }

    /**
     * Returns the object that a name stands for.
     *
     * @param exact finds the object with a stored name
     * @param all in name order
     */
    static Optional<CatalogObject<?>> find(
            String served,
            Function<String, Optional<CatalogObject<?>>> exact,
            Supplier<List<? extends CatalogObject<?>>> all) {
        if (served.isEmpty()) {
            return Optional.empty();
        }
        return (served.equals(lower(served)) ? Optional.<CatalogObject<?>>empty() : exact.apply(served))
                .or(() -> exact.apply(stored(served)))
                .or(() -> all.get().stream()
                        .filter(object -> lower(object.name().last()).equals(lower(served)))
                        .findFirst());
    }

    /** Returns the names by which {@link #find} reaches these objects, which are in name order. */
    static List<String> of(List<? extends CatalogObject<?>> objects) {
        Map<String, List<String>> rivals =
                objects.stream().map(object -> object.name().last()).collect(Collectors.groupingBy(ServedNames::lower));
        Set<String> names = new TreeSet<>(rivals.keySet());
        rivals.forEach((lower, spellings) -> {
            String first = spellings.contains(stored(lower)) ? stored(lower) : spellings.get(0);
            spellings.stream().filter(spelling -> !spelling.equals(first)).forEach(names::add);
        });
        return List.copyOf(names);
    }

    private static String lower(String name) {
        return name.toLowerCase(Locale.ROOT);
    }
}
