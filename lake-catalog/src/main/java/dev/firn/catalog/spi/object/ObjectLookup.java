package dev.firn.catalog.spi.object;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Lifetime;
import dev.firn.api.Name;
import dev.firn.api.spi.Suggestions;
import dev.firn.catalog.spi.object.StoredObject.Link;
import dev.firn.catalog.spi.staging.Staging;
import dev.firn.catalog.spi.staging.Staging.Versioned;
import java.time.Clock;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds and lists named objects as one transaction sees them. Every name given here is a full name.
 *
 * <p>Code that only reads takes this type. Whether {@code require}, {@code list} and {@code children} check privileges
 * depends on the subclass: {@link CatalogObjects} does, and {@link UncheckedObjects} does not. The other methods never
 * check, so their callers must not show a user what they return without asking {@code Rights}.
 */
public abstract class ObjectLookup {
    final Store store;
    final Staging staging;
    final NameTree names;
    final CatalogMirror mirror;
    final Guard guard;
    final Optional<String> session;

    /** What all the views of one transaction's objects share. */
    record Store(Staging staging, ObjectKinds kinds, Clock clock, CatalogMirror mirror, DropListener drops) {}

    ObjectLookup(Store store, Guard guard, Optional<String> session) {
        this.store = store;
        this.staging = store.staging();
        this.names = new NameTree(staging);
        this.mirror = store.mirror();
        this.guard = guard;
        this.session = session;
    }

    /** Returns the kinds of object that the lakehouse knows. */
    public ObjectKinds kinds() {
        return store.kinds();
    }

    /** Returns the object with this name, if there is one and it is of this kind. */
    public <T> Optional<CatalogObject<T>> find(ObjectKind<T> kind, Name name) {
        return findAny(kind, name).filter(found -> found.is(kind)).map(found -> as(kind, found));
    }

    /** Returns the object with this name in a kind's name space, whatever its own kind is. */
    public Optional<CatalogObject<?>> findAny(ObjectKind<?> kind, Name name) {
        return findExactly(kind, name)
                .or(() -> mirror.otherSpelling(name).flatMap(other -> findExactly(kind, other)))
                .or(() -> {
                    mirror.catchUp(name);
                    return Optional.empty();
                });
    }

    private Optional<CatalogObject<?>> findExactly(ObjectKind<?> kind, Name name) {
        return nameSpaces(kind)
                .flatMap(space -> findIn(space, kind, name).stream())
                .findFirst();
    }

    /** Returns the object that has the name which a new object would take. A temporary and a lasting one may share a name. */
    public Optional<CatalogObject<?>> rival(ObjectKind<?> kind, Name name, Traits traits) {
        mirror.catchUp(name);
        return findIn(nameSpace(kind, traits), kind, name);
    }

    String nameSpace(ObjectKind<?> kind, Traits traits) {
        return traits.lifetime() == Lifetime.TEMPORARY
                ? StoredObject.temporarySpace(kind.nameSpace(), session.orElseThrow())
                : kind.nameSpace();
    }

    /** Returns the session's temporary name space and then the lasting one, so that a temporary object hides a lasting one. */
    private Stream<String> nameSpaces(ObjectKind<?> kind) {
        return Stream.concat(
                session
                        .filter(unused -> kind.level() == ObjectKind.Level.SCHEMA)
                        .map(id -> StoredObject.temporarySpace(kind.nameSpace(), id))
                        .stream(),
                Stream.of(kind.nameSpace()));
    }

    private Optional<CatalogObject<?>> findIn(String nameSpace, ObjectKind<?> kind, Name name) {
        checkParts(kind, name);
        return names.container(NameTree.parentParts(name))
                .flatMap(parent -> names.link(parent, nameSpace, name.last()))
                .flatMap(names::stored)
                .map(stored -> opaque(stored, name));
    }

    /** Returns the object, or fails saying which part of the name is wrong. */
    public <T> CatalogObject<T> require(ObjectKind<T> kind, Name name) {
        return as(kind, requireAny(kind, name));
    }

    /** As {@link #findAny}, but fails saying which part of the name is wrong. */
    public CatalogObject<?> requireAny(ObjectKind<?> kind, Name name) {
        CatalogObject<?> found = findAny(kind, name).orElseThrow(() -> notFound(kind, name));
        guard.checkUse(found);
        return found;
    }

    /** Returns the object with this id, if it still exists and is of this kind. */
    public <T> Optional<CatalogObject<T>> byId(ObjectKind<T> kind, String id) {
        return byId(id).filter(found -> found.is(kind)).map(found -> as(kind, found));
    }

    /** Returns the object with this id, if it still exists. */
    public Optional<CatalogObject<?>> byId(String id) {
        return names.stored(id).map(stored -> opaque(stored, names.fullName(stored.value())));
    }

    /** Returns the object with this id, whether it exists or has been dropped and not yet forgotten. */
    public Optional<CatalogObject<?>> liveOrDropped(String id) {
        return byId(id).or(() -> dropped().byId(id).map(DroppedObject::object));
    }

    /** Returns the record of what has been dropped. */
    public DroppedObjects dropped() {
        return new DroppedObjects(store, this);
    }

    /** Returns an object with its definition typed, or fails if it is of another kind. */
    public <T> CatalogObject<T> as(ObjectKind<T> kind, CatalogObject<?> object) {
        if (!object.is(kind)) {
            throw wrongKind(kind, object);
        }
        return new CatalogObject<>(
                object.id(),
                object.version(),
                object.kind(),
                object.name(),
                object.createdOn(),
                object.owner(),
                object.comment(),
                object.traits(),
                staging.json().convert(object.definition(), kind.definition()));
    }

    /** Returns the schema or database that holds an object with this name; nothing at the level of the account. */
    public Optional<CatalogObject<?>> containerOf(Name name) {
        // A part is in the schema of its object.
        List<String> path =
                name.parts().subList(0, Math.min(name.parts().size(), ObjectKind.Level.SCHEMA.nameParts()) - 1);
        return path.isEmpty() ? Optional.empty() : findAny(NameTree.containerKind(path.size()), new Name(path));
    }

    /** Returns the parameters that are set on the account. */
    public Traits account() {
        return staging.get(StoredObject.ACCOUNT, Traits.class).orElse(Traits.PLAIN);
    }

    /** Returns every object of a kind, in name order. */
    public <T> List<CatalogObject<T>> list(ObjectKind<T> kind) {
        return listUnder(kind, StoredObject.ACCOUNT, List.of());
    }

    /** Returns the objects of a kind inside a database or schema, which must exist, in name order. */
    public <T> List<CatalogObject<T>> list(ObjectKind<T> kind, Name container) {
        if (kind.label().equals(Kinds.TABLE.label()) || kind.label().equals(Kinds.SCHEMA.label())) {
            mirror.catchUp(container, kind.level().nameParts());
        }
        return listUnder(kind, requireContainer(container.parts()), container.parts());
    }

    private <T> List<CatalogObject<T>> listUnder(ObjectKind<T> kind, String parent, List<String> path) {
        if (path.size() + 1 < kind.level().nameParts()) {
            ObjectKind<?> next = NameTree.containerKind(path.size() + 1);
            return children(StoredObject.namesPrefix(parent, next.nameSpace())).stream()
                    .flatMap(child -> listUnder(kind, child.id(), child.name().parts()).stream())
                    .toList();
        }
        return nameSpaces(kind)
                .flatMap(space -> children(StoredObject.namesPrefix(parent, space)).stream())
                .sorted(Comparator.comparing(child -> child.name().last()))
                .filter(child -> child.is(kind) && guard.sees(child))
                .map(child -> as(kind, child))
                .toList();
    }

    /** Returns the objects of every kind directly inside a database or schema, any session's temporary ones too. */
    public List<CatalogObject<?>> children(CatalogObject<?> container) {
        return children(StoredObject.childrenPrefix(container.id())).stream()
                .filter(guard::sees)
                .toList();
    }

    List<CatalogObject<?>> children(String prefix) {
        return staging.scan(prefix, Link.class).stream()
                .<CatalogObject<?>>flatMap(link -> byId(link.id()).stream())
                .sorted(Comparator.comparing(child -> child.name().last()))
                .toList();
    }

    /** Makes the commit fail if the object has been changed, renamed or dropped since it was read. */
    public void requireUnchanged(CatalogObject<?> object) {
        staging.requireVersion(StoredObject.key(object.id()), object.version(), object.title());
    }

    /** Makes the commit fail if the object has been dropped or replaced. */
    public void requireExists(CatalogObject<?> object) {
        staging.requirePresent(StoredObject.key(object.id()), object.title());
    }

    String requireContainer(List<String> path) {
        return names.container(path).orElseThrow(() -> notFound(NameTree.containerKind(path.size()), new Name(path)));
    }

    static CatalogObject<?> opaque(Versioned<StoredObject> read, Name name) {
        StoredObject stored = read.value();
        return new CatalogObject<>(
                stored.id(),
                read.version(),
                stored.kind(),
                name,
                stored.createdOn(),
                stored.owner(),
                stored.comment(),
                stored.traits(),
                stored.definition());
    }

    private FirnException notFound(ObjectKind<?> kind, Name name) {
        String siblings = StoredObject.namesPrefix(requireContainer(NameTree.parentParts(name)), kind.nameSpace());
        containerOf(name).filter(container -> !guard.sees(container)).ifPresent(guard::checkUse);
        List<String> others = children(siblings).stream()
                .filter(guard::sees)
                .map(other -> other.name().last())
                .toList();
        return guard.notFound(kind.title() + " " + name, name).withRemedy(Suggestions.didYouMean(name.last(), others));
    }

    private static FirnException wrongKind(ObjectKind<?> wanted, CatalogObject<?> object) {
        return ErrorCode.WRONG_OBJECT_KIND
                .error(object.name() + " is " + withArticle(object.kind()) + ", not " + withArticle(wanted.label()))
                .on(object.name());
    }

    private static void checkParts(ObjectKind<?> kind, Name name) {
        if (name.parts().size() != kind.level().nameParts()) {
            throw ErrorCode.INVALID_STATEMENT
                    .error(name + " is not the full name of " + withArticle(kind.label()))
                    .on(name);
        }
    }

    private static String withArticle(String label) {
        return ("AEIO".indexOf(label.charAt(0)) >= 0 ? "an " : "a ") + label.toLowerCase(Locale.ROOT);
    }
}
