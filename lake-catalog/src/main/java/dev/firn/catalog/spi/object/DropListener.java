package dev.firn.catalog.spi.object;

/** Learns of drops, so that it can let go of what it keeps for an object. */
public interface DropListener {
    /** Comes before an object's drop is staged. It may throw to refuse the drop. */
    default void beforeDrop(CatalogObject<?> object) {}

    /** Comes when an object is gone for good, and can no longer be undropped. */
    default void forgotten(CatalogObject<?> object) {}
}
