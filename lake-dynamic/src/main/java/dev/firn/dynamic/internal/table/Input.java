package dev.firn.dynamic.internal.table;

import dev.firn.api.Name;
import dev.firn.catalog.spi.object.CatalogObject;

/**
 * Something that a query reads.
 *
 * @param kind such as TABLE, VIEW or DYNAMIC_TABLE
 */
public record Input(Name name, String kind) {
    public static Input of(CatalogObject<?> object) {
        return new Input(object.name(), object.kind().replace(' ', '_'));
    }
}
