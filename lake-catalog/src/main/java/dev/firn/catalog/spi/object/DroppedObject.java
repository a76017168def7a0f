package dev.firn.catalog.spi.object;

import java.time.Instant;

/**
 * An object that was dropped or replaced, and has not been forgotten.
 *
 * @param object as it was then; its version is that of the commit that dropped it
 * @param parentId of the schema or database that held it
 * @param withParent whether it went because that was dropped, and so comes back with it
 * @param undropUntil the end of its Time Travel
 * @param keptUntil the end of its Fail-safe, after which its files may go
 */
public record DroppedObject(
        CatalogObject<?> object,
        String parentId,
        boolean withParent,
        Instant droppedOn,
        Instant undropUntil,
        Instant keptUntil) {}
