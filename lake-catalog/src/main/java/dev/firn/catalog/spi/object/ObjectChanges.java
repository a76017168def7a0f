package dev.firn.catalog.spi.object;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Lifetime;
import dev.firn.api.Name;
import dev.firn.catalog.spi.object.StoredObject.Link;
import dev.firn.catalog.spi.staging.Conflicts;
import dev.firn.catalog.spi.staging.Staging.Versioned;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** Stages the creation, change, renaming and drop of objects. The guard may refuse any of these but an update. */
abstract class ObjectChanges extends ObjectLookup {
    private static final int MAX_NAME_LENGTH = 255;

    ObjectChanges(Store store, Guard guard, Optional<String> session) {
        super(store, guard, session);
    }

    /** Creates an object with no comment, whose name must be free. The guard's role owns it. */
    public <T> CatalogObject<T> create(ObjectKind<T> kind, Name name, T definition) {
        return create(kind, name, definition, "", Traits.PLAIN, false);
    }

    /**
     * Creates an object with a lifetime and parameters. A transient container makes a permanent object transient.
     *
     * @param replace whether to drop an object of the same kind that has the name, with all that it holds
     */
    public <T> CatalogObject<T> create(
            ObjectKind<T> kind, Name name, T definition, String comment, Traits asked, boolean replace) {
        Traits traits = asked.lifetime() == Lifetime.PERMANENT && inTransient(name)
                ? asked.withLifetime(Lifetime.TRANSIENT)
                : asked;
        Retention.check(traits);
        rival(kind, name, traits).ifPresent(old -> {
            if (!replace || !old.is(kind)) {
                throw taken(old);
            }
            drop(old);
        });
        StoredObject stored = new StoredObject(
                UUID.randomUUID().toString(),
                kind.label(),
                nameSpace(kind, traits),
                claimParent(name),
                name.last(),
                store.clock().instant().truncatedTo(ChronoUnit.MICROS),
                guard.role(),
                comment,
                traits,
                staging.json().tree(definition));
        CatalogObject<?> created = opaque(new Versioned<>(stored, 0), name);
        names.store(stored, created.title());
        guard.admit(created);
        mirror.created(created);
        return as(kind, created);
    }

    /** Stores an object's definition, comment and traits. The commit fails if the object has changed since it was read. */
    public <T> void update(CatalogObject<T> object) {
        Retention.check(object.traits());
        StoredObject changed = forChange(object)
                .with(object.comment(), object.traits(), staging.json().tree(object.definition()));
        staging.put(StoredObject.key(object.id()), changed, object.title());
    }

    public void updateAccount(Traits traits) {
        staging.put(StoredObject.ACCOUNT, traits, "The account");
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
        names.store(moved, object.title());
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
        names.store(first.movedTo(second.parent(), second.name()), one.title());
        names.store(second.movedTo(first.parent(), first.name()), other.title());
    }

    private void checkFits(CatalogObject<?> object, Name to) {
        guard.checkMove(object, to);
        if (object.traits().lifetime() == Lifetime.PERMANENT && !object.is(Kinds.VIEW) && inTransient(to)) {
            throw object.error(
                    ErrorCode.INVALID_STATEMENT, "is permanent, and cannot move into a transient schema or database");
        }
    }

    private boolean inTransient(Name name) {
        return containerOf(name)
                .filter(container -> container.traits().lifetime() == Lifetime.TRANSIENT)
                .isPresent();
    }

    /** Drops an object, with its table and everything inside it. */
    public void drop(CatalogObject<?> object) {
        guard.checkDrop(object);
        drop(object, object);
    }

    private void drop(CatalogObject<?> object, CatalogObject<?> root) {
        StoredObject stored = forChange(object);
        // With the condition in claimParent, this lets no child be born under a container that is being dropped.
        staging.requireNothingNewer(StoredObject.childrenPrefix(object.id()), object.title());
        children(StoredObject.childrenPrefix(object.id())).forEach(child -> drop(child, root));
        boolean forGood = !object.isPart() && mirror.dropped(object, root);
        store.drops().beforeDrop(object);
        if (!forGood) {
            dropped().add(stored, object, root);
        } else {
            store.drops().forgotten(object);
        }
        staging.delete(stored.nameKey(), object.title());
        staging.delete(StoredObject.key(object.id()), object.title());
        stored.temporary().ifPresent(entry -> staging.delete(entry.key(), object.title()));
    }

    private StoredObject forChange(CatalogObject<?> object) {
        requireUnchanged(object);
        return names.stored(object.id())
                .orElseThrow(() -> Conflicts.on(object.title()))
                .value();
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

    private static FirnException taken(CatalogObject<?> holder) {
        return holder.error(ErrorCode.OBJECT_EXISTS, "already exists");
    }
}
