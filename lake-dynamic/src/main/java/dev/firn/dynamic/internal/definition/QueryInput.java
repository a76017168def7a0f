package dev.firn.dynamic.internal.definition;

import dev.firn.api.Name;
import dev.firn.catalog.spi.object.CatalogObject;

/**
 * Something that a query reads.
 *
 * @param kind such as TABLE, VIEW or DYNAMIC_TABLE
 */
public record QueryInput(Name name, String kind) {
    public static QueryInput of(CatalogObject<?> object) {
        return new QueryInput(object.name(), object.kind().replace(' ', '_'));
    }
}
