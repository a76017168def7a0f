package dev.firn.catalog.internal.site;

import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.ownership.LakehouseIdentity.Place;

/** Where a metastore physically is. A copy holds all that the original does, and only this tells the two apart. */
public interface MetastoreSite {
    /** The site of a metastore that cannot be copied. */
    MetastoreSite FIXED = () -> new Place("", "");

    Place place();

    /** Tells whether the metastore is the very one that was at a place. */
    default boolean isSameAs(Place recorded) {
        return place().fingerprint().equals(recorded.fingerprint());
    }

    /** Notes beside the metastore how far it has come, if that is cheap. It does not fail. */
    default void noteProgress() {}

    /** Tells whether a location is part of the site, so that a copy has its own files there. */
    default boolean contains(String location) {
        return false;
    }

    /** Fails if the lakehouse is known to be a copy of one that still exists, or to have left its tables behind. */
    default void check(Transaction transaction) {}

    /** Tells whether the storage proves that a metastore of format 1, which recorded no site, was made here. */
    default boolean isOriginal(Transaction transaction) {
        return true;
    }
}
