package dev.firn.catalog.spi.object;

import dev.firn.api.Lifetime;
import dev.firn.catalog.spi.object.StoredObject.Temporary;
import dev.firn.catalog.spi.staging.Staging;
import dev.firn.catalog.spi.staging.Staging.Versioned;
import java.time.Clock;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;

/**
 * All the objects, with no check of privileges. This is for Firn's own bookkeeping, which must see everything. Work on a
 * user's behalf goes through {@link #guardedBy}.
 */
public final class UncheckedObjects extends ObjectChanges {
    /** Stands for the account among the ids of objects. */
    public static final String ACCOUNT_ID = StoredObject.ACCOUNT;

    /** The role owns the objects that are created. */
    public UncheckedObjects(
            Staging staging, ObjectKinds kinds, Clock clock, String role, CatalogMirror mirror, DropListener drops) {
        super(new Store(staging, kinds, clock, mirror, drops), new Guard.None(role), Optional.empty());
    }

    /** Returns the objects as a guard lets its actor see and change them. */
    public CatalogObjects guardedBy(Guard other) {
        return new CatalogObjects(store, other, session);
    }

    public Owners owners() {
        return new Owners(staging);
    }

    public Notes notes() {
        return new Notes(staging, this);
    }

    public PastNames pastNames() {
        return new PastNames(staging, store.clock());
    }

    /** Returns the label of every object's kind by its id, with temporary and dropped objects. No definition is read. */
    public Map<String, String> kindsById() {
        Map<String, String> kinds = new TreeMap<>();
        staging.scan(StoredObject.key(""), StoredObject.class).forEach(object -> kinds.put(object.id(), object.kind()));
        dropped()
                .all()
                .forEach(each -> kinds.put(each.object().id(), each.object().kind()));
        return kinds;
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
                store.clock().instant().truncatedTo(ChronoUnit.MICROS),
                "",
                "",
                new Traits(Lifetime.TRANSIENT, Map.of(ObjectParameter.DATA_RETENTION_TIME_IN_DAYS, "0")),
                staging.json().tree(definition));
        names.store(stored, whole.title());
        return as(kind, opaque(new Versioned<>(stored, 0), whole.name().child(name)));
    }

    /** Returns an object's parts, and makes the commit fail if it gets another meanwhile. */
    public List<CatalogObject<?>> partsUntilCommit(CatalogObject<?> whole) {
        staging.requireNothingNewer(StoredObject.childrenPrefix(whole.id()), whole.title());
        return children(StoredObject.childrenPrefix(whole.id()));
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
}
