package dev.firn.catalog.spi.object;

import dev.firn.catalog.spi.staging.Staging;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * What a job remembers about an object between its runs. Changing a note does not change the object, so it does not
 * conflict with transactions that depend on the object. Notes are not cloned, and go for good when their object is dropped.
 */
public final class Notes {
    private final Staging staging;
    private final ObjectLookup objects;

    /**
     * A kind of note. The module that owns a feature declares its kinds as constants.
     *
     * @param name is stored, so it never changes
     * @param type a record, stored as an object's definition is
     */
    public record Kind<T>(String name, Class<T> type) {}

    Notes(Staging staging, ObjectLookup objects) {
        this.staging = staging;
        this.objects = objects;
    }

    public <T> Optional<T> get(Kind<T> kind, CatalogObject<?> object) {
        return staging.get(prefix(object) + kind.name(), kind.type());
    }

    /** Sets a note. The commit fails if another has changed it, or dropped the object. */
    public <T> void put(Kind<T> kind, CatalogObject<?> object, T note) {
        objects.requireExists(object);
        staging.put(prefix(object) + kind.name(), note, object.title());
    }

    /** Removes all notes about an object. */
    public void forget(CatalogObject<?> object) {
        String prefix = prefix(object);
        Set<String> keys = new TreeSet<>();
        staging.view().scan(prefix).forEach(entry -> keys.add(entry.key()));
        staging.writtenKeys().stream().filter(key -> key.startsWith(prefix)).forEach(keys::add);
        keys.forEach(key -> staging.delete(key, object.title()));
    }

    private static String prefix(CatalogObject<?> object) {
        return "note/" + object.id() + "/";
    }
}
