package dev.firn.catalog.spi.object;

import dev.firn.api.Name;
import dev.firn.catalog.spi.object.StoredObject.Link;
import dev.firn.catalog.spi.staging.Staging;
import dev.firn.catalog.spi.staging.Staging.Versioned;
import java.util.List;
import java.util.Optional;

/** The links from names to stored objects: the account holds databases, which hold schemas. It checks no privilege. */
record NameTree(Staging staging) {
    Optional<String> container(List<String> path) {
        return path.isEmpty()
                ? Optional.of(StoredObject.ACCOUNT)
                : container(path.subList(0, path.size() - 1))
                        .flatMap(parent ->
                                link(parent, containerKind(path.size()).nameSpace(), path.get(path.size() - 1)));
    }

    Optional<String> link(String parent, String nameSpace, String name) {
        return staging.get(StoredObject.namesPrefix(parent, nameSpace) + name, Link.class)
                .map(Link::id);
    }

    Optional<Versioned<StoredObject>> stored(String id) {
        return staging.versioned(StoredObject.key(id), StoredObject.class);
    }

    /** Stages an object and the link from its name. */
    void store(StoredObject stored, String subject) {
        staging.put(stored.nameKey(), new Link(stored.id()), subject);
        staging.put(StoredObject.key(stored.id()), stored, subject);
        stored.temporary().ifPresent(entry -> staging.put(entry.key(), entry, subject));
    }

    Name fullName(StoredObject object) {
        return object.parent().equals(StoredObject.ACCOUNT)
                ? Name.of(object.name())
                : fullName(stored(object.parent()).orElseThrow().value()).child(object.name());
    }

    static ObjectKind<?> containerKind(int nameParts) {
        return nameParts == 1 ? Kinds.DATABASE : Kinds.SCHEMA;
    }

    static List<String> parentParts(Name name) {
        return name.parts().subList(0, name.parts().size() - 1);
    }
}
