package dev.firn.catalog.spi.schema;

import dev.firn.api.SqlType;
import java.util.Optional;

/**
 * A column of a table, as SQL declared it.
 *
 * @param name exactly as SQL stores it: upper case unless it was quoted
 * @param defaultSql the text of its DEFAULT expression
 * @param comment empty if it has none
 */
public record TableColumn(String name, SqlType type, boolean nullable, Optional<String> defaultSql, String comment) {
    /** Returns a nullable column with no default and no comment. */
    public static TableColumn of(String name, SqlType type) {
        return new TableColumn(name, type, true, Optional.empty(), "");
    }

    public TableColumn withType(SqlType other) {
        return new TableColumn(name, other, nullable, defaultSql, comment);
    }
}
