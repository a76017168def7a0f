package dev.firn.catalog.spi.object;

import dev.firn.catalog.spi.staging.Staging;
import java.util.Map;
import java.util.TreeMap;

/** The objects of a lakehouse, for work that cannot know their kinds' definitions. */
public final class StoredObjects {
    private StoredObjects() {}

    /** Returns the kind of every object, be it a temporary or a dropped one. */
    public static Map<String, String> kindsById(Staging staging, CatalogObjects objects) {
        Map<String, String> kinds = new TreeMap<>();
        staging.scan(StoredObject.key(""), StoredObject.class).forEach(object -> kinds.put(object.id(), object.kind()));
        objects.dropped()
                .all()
                .forEach(each -> kinds.put(each.object().id(), each.object().kind()));
        return kinds;
    }
}
