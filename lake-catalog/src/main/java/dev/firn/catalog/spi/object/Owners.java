package dev.firn.catalog.spi.object;

import dev.firn.catalog.spi.staging.Staging;
import java.util.List;

/** Changes which roles own objects. */
public final class Owners {
    private final Staging staging;

    Owners(Staging staging) {
        this.staging = staging;
    }

    public void transfer(CatalogObject<?> object, String role) {
        String key = StoredObject.key(object.id());
        staging.put(key, staging.get(key, StoredObject.class).orElseThrow().ownedBy(role), object.title());
    }

    /** Gives all that one role owns to another, but for the object with one id. */
    public void transferAll(String from, String to, String except) {
        for (StoredObject object : staging.scan(StoredObject.key(""), StoredObject.class)) {
            if (object.owner().equals(from) && !object.id().equals(except)) {
                staging.put(StoredObject.key(object.id()), object.ownedBy(to), "Object " + object.name());
            }
        }
    }

    /** Returns the ids of what some role owns. */
    public List<String> idsOwnedBy(String role) {
        return staging.scan(StoredObject.key(""), StoredObject.class).stream()
                .filter(object -> object.owner().equals(role))
                .map(StoredObject::id)
                .toList();
    }
}
