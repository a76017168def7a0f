package dev.firn.catalog.spi.object;

import dev.firn.api.Name;
import java.util.Optional;

/** Keeps the objects of catalog-linked databases in step with their catalogs. It leaves all others alone. */
public interface CatalogMirror {
    /**
     * Brings the container of a name up to date with its external catalog. Any difference is committed separately, and
     * the statement then starts again.
     */
    void catchUp(Name name);

    /** As {@link #catchUp(Name)}, for all that a database or schema holds, down to names of so many parts. */
    void catchUp(Name container, int nameParts);

    /** Returns the name under which an object may be known whose own name was not found. */
    Optional<Name> otherSpelling(Name name);

    void created(CatalogObject<?> object);

    /** Tells whether the object is gone for good, so that it cannot be undropped. {@code root} is the object that DROP named. */
    boolean dropped(CatalogObject<?> object, CatalogObject<?> root);

    void renamed(CatalogObject<?> object, Name to);

    /** Fails if the name is in a catalog-linked database. The action completes "... is not supported". */
    void refuse(Name name, String action);
}
