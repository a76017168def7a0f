package dev.firn.external.internal;

import dev.firn.api.Name;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.CatalogObjects;
import dev.firn.catalog.spi.object.ObjectKind;

/** How a definition refers to a stage or a file format. It follows a rename by id, and a replacement by name. */
public record ObjectLink(String id, Name name) {
    public static ObjectLink to(CatalogObject<?> object) {
        return new ObjectLink(object.id(), object.name());
    }

    public <T> CatalogObject<T> follow(ObjectKind<T> kind, CatalogObjects objects) {
        return objects.byId(kind, id).orElseGet(() -> objects.require(kind, name));
    }
}
