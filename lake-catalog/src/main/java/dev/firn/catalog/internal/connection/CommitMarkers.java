package dev.firn.catalog.internal.connection;

import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.TableMetadata;

/**
 * The table properties {@code firn.commit.ID = NUMBER}, by which a commit is recognised when no snapshot shows it.
 * Numbers rise, and a table keeps the first and the last few. Each commit has a key of its own, as a REST catalog
 * lets the last writer of a key win.
 */
public final class CommitMarkers {
    private static final String PREFIX = "firn.commit.";
    private static final int KEPT = 10;

    /** The marker of intents of format 1, which each commit overwrote. */
    private static final String SINGLE = "firn.commit-id";

    private CommitMarkers() {}

    public static boolean isKey(String property) {
        return property.startsWith(PREFIX);
    }

    /** Tells whether an update changes markers and nothing else. */
    public static boolean isUpdate(MetadataUpdate update) {
        return update instanceof MetadataUpdate.SetProperties set
                ? set.updated().keySet().stream().allMatch(CommitMarkers::isKey)
                : update instanceof MetadataUpdate.RemoveProperties remove
                        && remove.removed().stream().allMatch(CommitMarkers::isKey);
    }

    /** Returns the number of a table's next marker. */
    static long next(TableMetadata table) {
        return numbers(table).values().stream().reduce(0L, Math::max) + 1;
    }

    static void add(String id, TableMetadata table, TableMetadata.Builder next) {
        long number = next(table);
        Map<String, Long> old = numbers(table);
        old.values().removeIf(other -> isKept(other, number));
        next.removeProperties(old.keySet()).setProperties(Map.of(PREFIX + id, String.valueOf(number)));
    }

    static boolean has(String id, TableMetadata table) {
        return table.properties().containsKey(PREFIX + id)
                || id.equals(table.properties().get(SINGLE));
    }

    /** Tells whether a table would still have a marker with this number: it has lost none, and not outgrown it. */
    static boolean wouldKeep(long number, TableMetadata table) {
        long next = next(table);
        return number > 0 && number <= next && isKept(number, next - 1);
    }

    private static boolean isKept(long number, long newest) {
        return number == 1 || number > newest - KEPT;
    }

    private static Map<String, Long> numbers(TableMetadata table) {
        Map<String, Long> numbers = new HashMap<>();
        table.properties().forEach((key, value) -> {
            if (isKey(key) && value.matches("\\d{1,18}")) {
                numbers.put(key, Long.parseLong(value));
            }
        });
        return numbers;
    }
}
