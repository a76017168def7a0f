package dev.firn.external.internal;

import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.statement.spi.Listing;
import dev.firn.statement.spi.ddl.Shown;

/** What SHOW has in common for the objects of this module. */
public final class Listings {
    private Listings() {}

    /** Returns the leading columns for a kind of object that lives in a schema. */
    public static <T> Listing<CatalogObject<T>> inSchema() {
        return Shown.<T>listing()
                .text("database_name", object -> object.name().parts().get(0))
                .text("schema_name", object -> object.name().parts().get(1));
    }
}
