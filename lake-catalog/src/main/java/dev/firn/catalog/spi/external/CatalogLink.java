package dev.firn.catalog.spi.external;

import dev.firn.api.Name;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The settings of a catalog-linked database.
 *
 * @param allowed namespaces, with dots between their levels, that are shown with all below them; none for all
 * @param delimiter what joins the levels of a nested namespace in a schema's name; absent to leave those out
 */
public record CatalogLink(
        Name integration,
        List<String> allowed,
        List<String> blocked,
        boolean writable,
        Optional<String> delimiter,
        boolean caseSensitive,
        int syncSeconds) {
    /** Tells whether a namespace is a schema of the database. */
    boolean shows(List<String> namespace) {
        return (allowed.isEmpty() || isUnder(namespace, allowed)) && !isUnder(namespace, blocked);
    }

    private boolean isUnder(List<String> namespace, List<String> listed) {
        String path = remoteName(String.join(".", namespace)) + ".";
        return listed.stream().anyMatch(entry -> path.startsWith(remoteName(entry) + "."));
    }

    /** Returns the name that the catalog gets for a new object. */
    String remoteName(String sqlName) {
        return caseSensitive ? sqlName : sqlName.toLowerCase(Locale.ROOT);
    }

    List<String> namespace(String schema) {
        String name = remoteName(schema);
        return delimiter
                .map(mark -> List.of(name.split(Pattern.quote(mark), -1)))
                .orElse(List.of(name));
    }

    /** Returns the SQL name for a name in the catalog. A name that needs no quotes is put in upper case. */
    String sqlName(String remote) {
        return caseSensitive || !remote.matches("[A-Za-z_][\\w$]*") ? remote : remote.toUpperCase(Locale.ROOT);
    }
}
