package dev.firn.catalog.spi.object;

import java.util.Optional;

/**
 * The objects as an actor may see and change them, which is how statements and the typed API reach them. Listings leave
 * out what is hidden from the actor, and {@code require}, {@code create}, {@code rename}, {@code swap} and {@code drop}
 * check privileges. The caller checks before {@code update}, as only it knows which privilege a change takes.
 */
public final class CatalogObjects extends ObjectChanges {
    CatalogObjects(Store store, Guard guard, Optional<String> session) {
        super(store, guard, session);
    }

    /** Returns the same objects, with a session's temporary ones hiding those of the same name. */
    public CatalogObjects seenBy(String sessionId) {
        return new CatalogObjects(store, guard, Optional.of(sessionId));
    }
}
