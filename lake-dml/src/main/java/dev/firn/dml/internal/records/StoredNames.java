package dev.firn.dml.internal.records;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.spi.Suggestions;
import dev.firn.catalog.spi.table.IcebergTable;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.iceberg.types.Types;

/** Finds a table's columns by the names that Iceberg's schema gives them. */
final class StoredNames {
    private StoredNames() {}

    /** Returns the ordinal of the column with this name, or failing that with this name in another case; or -1. */
    static int find(IcebergTable table, String name) {
        List<String> stored = of(table);
        return stored.contains(name)
                ? stored.indexOf(name)
                : IntStream.range(0, stored.size())
                        .filter(i -> stored.get(i).equalsIgnoreCase(name))
                        .findFirst()
                        .orElse(-1);
    }

    /** As {@link #find}, but fails. The role says what has the name, such as "The key". */
    static int require(IcebergTable table, String name, String role) {
        int ordinal = find(table, name);
        if (ordinal < 0) {
            throw notAColumn(table, name, role);
        }
        return ordinal;
    }

    static FirnException notAColumn(IcebergTable table, String name, String role) {
        return ErrorCode.COLUMN_NOT_FOUND
                .error(role + " " + name + " is not a column of " + table.name())
                .withRemedy(Suggestions.didYouMean(name, of(table)));
    }

    private static List<String> of(IcebergTable table) {
        return table.metadata().schema().columns().stream()
                .map(Types.NestedField::name)
                .toList();
    }
}
