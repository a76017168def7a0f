package dev.firn.catalog.spi.object;

import static dev.firn.catalog.spi.object.ObjectErrors.checkParts;
import static dev.firn.catalog.spi.object.ObjectErrors.taken;
import static dev.firn.catalog.spi.object.ObjectErrors.wrongKind;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Lifetime;
import dev.firn.api.Name;
import dev.firn.api.spi.Suggestions;
import dev.firn.catalog.spi.access.Grants;
import dev.firn.catalog.spi.object.StoredObject.Link;
import dev.firn.catalog.spi.object.StoredObject.Temporary;
import dev.firn.catalog.spi.staging.Conflicts;
import dev.firn.catalog.spi.staging.Staging;
import dev.firn.catalog.spi.staging.Staging.Versioned;
import java.time.Clock;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The named objects as one transaction sees and changes them. Every name given here is a full name. */
public final class CatalogObjects {
    /** Stands for the account among the ids of objects. */
    public static final String ACCOUNT_ID = StoredObject.ACCOUNT;

    private static final int MAX_NAME_LENGTH = 255;

    private final Staging staging;
    private final ObjectKinds kinds;
    private final NameTree names;
    private final Clock clock;
    private final Guard guard;
    private final Optional<String> session;
    private final Consumer<CatalogObject<?>> beforeDrop;

    private final CatalogMirror mirror;

    /** The consumer lets go of what an object owns, or throws to refuse the drop. */
    public CatalogObjects(
            Staging staging,
            ObjectKinds kinds,
            Clock clock,
            String role,
            Consumer<CatalogObject<?>> beforeDrop,
            CatalogMirror mirror) {
        this(staging, kinds, clock, new Guard.None(role), beforeDrop, mirror, Optional.empty());
    }

    private CatalogObjects(
            Staging staging,
            ObjectKinds kinds,
            Clock clock,
            Guard guard,
            Consumer<CatalogObject<?>> beforeDrop,
            CatalogMirror mirror,
            Optional<String> session) {
        this.kinds = kinds;
        this.mirror = mirror;
        this.session = session;
        this.staging = staging;
        this.names = new NameTree(staging);
        this.clock = clock;
        this.guard = guard;
        this.beforeDrop = beforeDrop;
    }

    /** Returns the kinds of object that the lakehouse knows. */
    public ObjectKinds kinds() {
        return kinds;
    }

    /** Returns the same objects, and over them a session's temporary ones. Without a session, none has a name. */
    public CatalogObjects seenBy(String sessionId) {
        return new CatalogObjects(staging, kinds, clock, guard, beforeDrop, mirror, Optional.of(sessionId));
    }

    /** Returns the objects behind a guard. It filters listings, and checks all but {@code find}, {@code byId} and {@code update}. */
    public CatalogObjects guardedBy(Guard other) {
        return new CatalogObjects(staging, kinds, clock, other, beforeDrop, mirror, session);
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

    /** Returns what holds the name that a new object would take. Temporary and lasting objects are no rivals. */
    public Optional<CatalogObject<?>> rival(ObjectKind<?> kind, Name name, Traits traits) {
        mirror.catchUp(name);
        return findIn(nameSpace(kind, traits), kind, name);
    }

    private String nameSpace(ObjectKind<?> kind, Traits traits) {
        return traits.lifetime() == Lifetime.TEMPORARY
                ? StoredObject.temporarySpace(kind.nameSpace(), session.orElseThrow())
                : kind.nameSpace();
    }

    /** The first hides the second. */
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

    private boolean inTransient(Name name) {
        return containerOf(name)
                .filter(container -> container.traits().lifetime() == Lifetime.TRANSIENT)
                .isPresent();
    }

    /** Returns the parameters that are set on the account. */
    public Traits account() {
        return staging.get(StoredObject.ACCOUNT, Traits.class).orElse(Traits.PLAIN);
    }

    public void updateAccount(Traits traits) {
        staging.put(StoredObject.ACCOUNT, traits, "The account");
    }

    /** Tells whether the account has an object of a kind that lives in it, without reading any. */
    public boolean anyOf(ObjectKind<?> kind) {
        return !staging.view()
                .scan(StoredObject.namesPrefix(StoredObject.ACCOUNT, kind.nameSpace()))
                .isEmpty();
    }

    /** Returns the ids of the objects that the transaction has created, changed or dropped. */
    public List<String> changedIds() {
        String prefix = StoredObject.key("");
        return staging.writtenKeys().stream()
                .filter(key -> key.startsWith(prefix) || key.equals(ACCOUNT_ID))
                .map(key -> key.substring(key.indexOf('/') + 1))
                .toList();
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

    private List<CatalogObject<?>> children(String prefix) {
        return staging.scan(prefix, Link.class).stream()
                .<CatalogObject<?>>flatMap(link -> byId(link.id()).stream())
                .sorted(Comparator.comparing(child -> child.name().last()))
                .toList();
    }

    /**
     * Creates an object that the transaction's role owns. Replacing drops the old object, and all that it holds.
     *
     * @return the new object, or nothing if the name is taken and the choice is to skip
     */
    public <T> Optional<CatalogObject<T>> create(
            ObjectKind<T> kind, Name name, T definition, String comment, IfExists ifExists) {
        return create(kind, name, definition, comment, Traits.PLAIN, ifExists);
    }

    /** Creates an object with a lifetime and parameters. What is created in a transient container is not permanent. */
    public <T> Optional<CatalogObject<T>> create(
            ObjectKind<T> kind, Name name, T definition, String comment, Traits asked, IfExists ifExists) {
        Traits traits = asked.lifetime() == Lifetime.PERMANENT && inTransient(name)
                ? asked.withLifetime(Lifetime.TRANSIENT)
                : asked;
        Retention.check(traits);
        Optional<CatalogObject<?>> existing = rival(kind, name, traits);
        if (existing.isPresent()) {
            CatalogObject<?> old = existing.get();
            if (ifExists == IfExists.FAIL || !old.is(kind)) {
                throw taken(old);
            }
            if (ifExists == IfExists.SKIP) {
                return Optional.empty();
            }
            drop(old);
        }
        StoredObject stored = new StoredObject(
                UUID.randomUUID().toString(),
                kind.label(),
                nameSpace(kind, traits),
                claimParent(name),
                name.last(),
                clock.instant().truncatedTo(ChronoUnit.MICROS),
                guard.role(),
                comment,
                traits,
                staging.json().tree(definition));
        CatalogObject<?> created = opaque(new Versioned<>(stored, 0), name);
        store(stored, created.title());
        guard.admit(created);
        mirror.created(created);
        return Optional.of(as(kind, created));
    }

    /** Creates an object with no comment, whose name must be free. */
    public <T> CatalogObject<T> create(ObjectKind<T> kind, Name name, T definition) {
        return create(kind, name, definition, "", IfExists.FAIL).orElseThrow();
    }

    /**
     * Creates a part of an object in a schema, to own a hidden table. It is dropped and undropped with the object. No
     * statement can name it, no role owns it, and it has no past of its own.
     */
    public <T> CatalogObject<T> createPart(ObjectKind<T> kind, CatalogObject<?> whole, String name, T definition) {
        requireExists(whole);
        StoredObject stored = new StoredObject(
                UUID.randomUUID().toString(),
                kind.label(),
                kind.nameSpace(),
                whole.id(),
                name,
                clock.instant().truncatedTo(ChronoUnit.MICROS),
                "",
                "",
                new Traits(Lifetime.TRANSIENT, Map.of(ObjectParameter.DATA_RETENTION_TIME_IN_DAYS, "0")),
                staging.json().tree(definition));
        store(stored, whole.title());
        return as(kind, opaque(new Versioned<>(stored, 0), whole.name().child(name)));
    }

    /** Returns an object's parts, and makes the commit fail if it gets another meanwhile. */
    public List<CatalogObject<?>> partsUntilCommit(CatalogObject<?> whole) {
        staging.requireNothingNewer(StoredObject.childrenPrefix(whole.id()), whole.title());
        return children(StoredObject.childrenPrefix(whole.id()));
    }

    /** Stores an object's definition, comment and traits. The commit fails if the object has changed since it was read. */
    public <T> void update(CatalogObject<T> object) {
        Retention.check(object.traits());
        StoredObject changed = forChange(object)
                .with(object.comment(), object.traits(), staging.json().tree(object.definition()));
        staging.put(StoredObject.key(object.id()), changed, object.title());
    }

    /** Gives an object a free name, which may be in another container. */
    public void rename(CatalogObject<?> object, Name to) {
        StoredObject stored = forChange(object);
        if (to.parts().size() != object.name().parts().size()) {
            throw ErrorCode.INVALID_STATEMENT.error(object.title() + " cannot be named " + to);
        }
        checkFits(object, to);
        StoredObject moved = stored.movedTo(claimParent(to), to.last());
        Optional<CatalogObject<?>> holder =
                staging.get(moved.nameKey(), Link.class).flatMap(link -> byId(link.id()));
        if (holder.isPresent()) {
            throw taken(holder.get());
        }
        staging.delete(stored.nameKey(), object.title());
        store(moved, object.title());
        mirror.renamed(object, to);
    }

    /** Trades the names of two objects of one kind. */
    public void swap(CatalogObject<?> one, CatalogObject<?> other) {
        StoredObject first = forChange(one);
        StoredObject second = forChange(other);
        if (one.id().equals(other.id())) {
            throw ErrorCode.INVALID_STATEMENT.error(one.title() + " cannot be swapped with itself");
        }
        if (!first.nameSpace().equals(second.nameSpace())) {
            throw ErrorCode.INVALID_STATEMENT.error("A temporary object cannot be swapped with a lasting one");
        }
        mirror.refuse(one.name(), "SWAP");
        mirror.refuse(other.name(), "SWAP");
        checkFits(one, other.name());
        checkFits(other, one.name());
        store(first.movedTo(second.parent(), second.name()), one.title());
        store(second.movedTo(first.parent(), first.name()), other.title());
    }

    private void checkFits(CatalogObject<?> object, Name to) {
        guard.checkMove(object, to);
        if (object.traits().lifetime() == Lifetime.PERMANENT && !object.is(Kinds.VIEW) && inTransient(to)) {
            throw ErrorCode.INVALID_STATEMENT
                    .error(object.title() + " is permanent, and cannot move into a transient schema or database")
                    .on(object.name());
        }
    }

    /** Returns the ids of the sessions, live or not, that have temporary objects. */
    public List<String> sessionsWithTemporaries() {
        return staging.scan(Temporary.PREFIX, Temporary.class).stream()
                .map(Temporary::session)
                .distinct()
                .toList();
    }

    public List<CatalogObject<?>> temporariesOf(String sessionId) {
        return staging.scan(new Temporary(sessionId, "").key(), Temporary.class).stream()
                .<CatalogObject<?>>flatMap(each -> byId(each.id()).stream())
                .toList();
    }

    /** Drops an object, with its table and everything inside it. */
    public void drop(CatalogObject<?> object) {
        guard.checkDrop(object);
        drop(object, object);
    }

    /** Returns the record of what has been dropped. */
    public DroppedObjects dropped() {
        return new DroppedObjects(staging, this, clock);
    }

    private void drop(CatalogObject<?> object, CatalogObject<?> root) {
        StoredObject stored = forChange(object);
        // With the condition in claimParent, this lets no child be born under a container that is being dropped.
        staging.requireNothingNewer(StoredObject.childrenPrefix(object.id()), object.title());
        children(StoredObject.childrenPrefix(object.id())).forEach(child -> drop(child, root));
        boolean forGood = !object.isPart() && mirror.dropped(object, root);
        beforeDrop.accept(object);
        if (!forGood) {
            dropped().add(stored, object, root);
        } else {
            new Grants(staging, kinds).forget(object);
        }
        staging.delete(stored.nameKey(), object.title());
        staging.delete(StoredObject.key(object.id()), object.title());
        stored.temporary().ifPresent(entry -> staging.delete(entry.key(), object.title()));
    }

    /** Makes the commit fail if the object has been changed, renamed or dropped since it was read. */
    public void requireUnchanged(CatalogObject<?> object) {
        staging.requireVersion(StoredObject.key(object.id()), object.version(), object.title());
    }

    /** Makes the commit fail if the object has been dropped or replaced. */
    public void requireExists(CatalogObject<?> object) {
        staging.requirePresent(StoredObject.key(object.id()), object.title());
    }

    private StoredObject forChange(CatalogObject<?> object) {
        requireUnchanged(object);
        return names.stored(object.id())
                .orElseThrow(() -> Conflicts.on(object.title()))
                .value();
    }

    void store(StoredObject stored, String subject) {
        staging.put(stored.nameKey(), new Link(stored.id()), subject);
        staging.put(StoredObject.key(stored.id()), stored, subject);
        stored.temporary().ifPresent(entry -> staging.put(entry.key(), entry, subject));
    }

    private String claimParent(Name name) {
        if (name.last().length() > MAX_NAME_LENGTH) {
            throw ErrorCode.LIMIT_EXCEEDED.error("A name has at most " + MAX_NAME_LENGTH + " characters");
        }
        List<String> path = NameTree.parentParts(name);
        String parent = requireContainer(path);
        if (!path.isEmpty()) {
            staging.requirePresent(
                    StoredObject.key(parent),
                    NameTree.containerKind(path.size()).title() + " " + new Name(path));
        }
        return parent;
    }

    private String requireContainer(List<String> path) {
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
        return ObjectErrors.notFound(kind.title() + " " + name, name, guard)
                .withRemedy(Suggestions.didYouMean(name.last(), others));
    }
}
