package dev.firn.catalog.spi.object;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.Optional;

/**
 * An object as the metastore holds it. It knows its parent by id and only the last part of its name, so renaming a
 * container touches nothing inside it.
 */
record StoredObject(
        String id,
        String kind,
        String nameSpace,
        String parent,
        String name,
        Instant createdOn,
        String owner,
        String comment,
        Traits traits,
        JsonNode definition) {

    /** The parent of account-level objects. */
    static final String ACCOUNT = "account";

    /** What a name, or a use, points at. */
    record Link(String id) {}

    /** That a session has a temporary object. */
    record Temporary(String session, String id) {
        static final String PREFIX = "temporary/";

        String key() {
            return PREFIX + session + "/" + id;
        }
    }

    /** Each session's temporary objects have name spaces of their own. */
    static String temporarySpace(String nameSpace, String session) {
        return nameSpace + "@" + session;
    }

    Optional<Temporary> temporary() {
        int mark = nameSpace.indexOf('@');
        return mark < 0 ? Optional.empty() : Optional.of(new Temporary(nameSpace.substring(mark + 1), id));
    }

    static String key(String id) {
        return "object/" + id;
    }

    static String childrenPrefix(String parent) {
        return "name/" + parent + "/";
    }

    static String namesPrefix(String parent, String nameSpace) {
        return childrenPrefix(parent) + nameSpace + "/";
    }

    /** Returns the name in a key, if that is the name key of an object that is not temporary. */
    static Optional<String> lastingName(String key) {
        String[] parts = key.split("/", 4);
        return parts.length == 4 && parts[0].equals("name") && !parts[2].contains("@")
                ? Optional.of(parts[3])
                : Optional.empty();
    }

    static String nameSpaceIn(String nameKey) {
        return nameKey.split("/", 4)[2];
    }

    String nameKey() {
        return namesPrefix(parent, nameSpace) + name;
    }

    StoredObject movedTo(String newParent, String newName) {
        return new StoredObject(id, kind, nameSpace, newParent, newName, createdOn, owner, comment, traits, definition);
    }

    StoredObject ownedBy(String role) {
        return new StoredObject(id, kind, nameSpace, parent, name, createdOn, role, comment, traits, definition);
    }

    StoredObject with(String newComment, Traits newTraits, JsonNode newDefinition) {
        return new StoredObject(
                id, kind, nameSpace, parent, name, createdOn, owner, newComment, newTraits, newDefinition);
    }
}
