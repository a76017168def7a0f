package dev.firn.catalog.spi.access;

import dev.firn.catalog.spi.object.CatalogObject;

/**
 * Something that was read, and whose values an error may therefore quote. It is stored beside the error.
 *
 * @param id of a relation or a stage; empty for files that no object stands for
 * @param owner the role that owned it then, or that named the files
 */
public record ValueSource(String id, String owner) {
    public static ValueSource of(CatalogObject<?> object) {
        return new ValueSource(object.id(), object.owner());
    }

    public static ValueSource ofRole(String role) {
        return new ValueSource("", role);
    }
}
