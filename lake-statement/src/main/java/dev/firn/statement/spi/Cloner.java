package dev.firn.statement.spi;

import dev.firn.api.Name;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.engine.spi.table.TableSource;
import java.util.Map;
import java.util.Optional;

/**
 * How the objects of a kind are cloned with their schema or database. Without one, an object is copied as it is, with
 * the rows of any table that it owns.
 */
public interface Cloner {
    /**
     * An object to clone.
     *
     * @param rows its table, at the snapshot that the clone starts with
     */
    record Original(CatalogObject<?> object, Optional<TableSource> rows) {}

    /**
     * What one statement has cloned.
     *
     * @param from the schema or database
     * @param to its clone
     * @param ids of the clones, by the id of each original
     */
    record Cloned(Name from, Name to, Map<String, String> ids) {}

    /** Tells whether the clone gets a copy of an object that the session may otherwise clone. */
    default boolean isCloned(CatalogObject<?> object, StatementContext context) {
        return true;
    }

    /** Tells whether the table that such an object owns holds its rows, so that they can be recovered into a table. */
    default boolean storesRows() {
        return true;
    }

    /** Returns the snapshots of other tables that this object's clone needs, by table id. Those tables' clones keep them. */
    default Map<String, Long> needs(Original original, StatementContext context) {
        return Map.of();
    }

    /** Adapts a copy, once all the others exist. */
    default void finish(Original original, CatalogObject<?> copy, Cloned all, StatementContext context) {}
}
