package dev.firn.catalog.spi.object;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.catalog.spi.staging.Conflicts;
import dev.firn.catalog.spi.staging.Staging;
import dev.firn.catalog.spi.staging.Staging.Versioned;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The record of dropped objects. The tables that they owned are kept and restored by {@code DroppedTables}. */
public final class DroppedObjects {
    private static final String PREFIX = "dropped/";

    private final Staging staging;
    private final ObjectLookup objects;
    private final Clock clock;
    private final DropListener drops;

    private record Stored(
            StoredObject object,
            Name name,
            boolean withParent,
            Instant droppedOn,
            Instant undropUntil,
            Instant keptUntil) {}

    DroppedObjects(ObjectLookup.Store store, ObjectLookup objects) {
        this.staging = store.staging();
        this.objects = objects;
        this.clock = store.clock();
        this.drops = store.drops();
    }

    /**
     * Records a drop. An object that is dropped with its container can be undropped for as long as the container can,
     * whatever its own retention. A part has the Fail-safe of the object that it belongs to.
     */
    void add(StoredObject stored, CatalogObject<?> object, CatalogObject<?> root) {
        if (staging.view().get(StoredObject.key(object.id())).isEmpty()) {
            return;
        }
        Instant now = clock.instant().truncatedTo(ChronoUnit.MICROS);
        Instant undropUntil = now.plus(
                object.isTemporary()
                        ? Duration.ZERO
                        : Retention.of(root, objects).timeTravel());
        CatalogObject<?> whole = object.isPart() ? objects.byId(stored.parent()).orElse(object) : object;
        Instant keptUntil = undropUntil.plus(Retention.of(whole, objects).failSafe());
        boolean withParent = !object.id().equals(root.id());
        staging.put(
                PREFIX + object.id(),
                new Stored(stored, object.name(), withParent, now, undropUntil, keptUntil),
                object.title());
    }

    /** Returns every object whose drop has been committed, the latest first. */
    public List<DroppedObject> all() {
        return staging.view().scan(PREFIX).stream()
                .flatMap(entry -> staging.versioned(entry.key(), Stored.class).stream())
                .sorted(Comparator.comparingLong(Versioned<Stored>::version).reversed())
                .map(this::dropped)
                .toList();
    }

    /** Returns what was dropped with an object, one level down; nothing if the object has not been dropped. */
    public List<CatalogObject<?>> childrenOf(CatalogObject<?> parent) {
        return byId(parent.id()).isEmpty()
                ? List.of()
                : all().stream()
                        .filter(child -> child.withParent() && child.parentId().equals(parent.id()))
                        .<CatalogObject<?>>map(DroppedObject::object)
                        .toList();
    }

    public Optional<DroppedObject> byId(String id) {
        return staging.versioned(PREFIX + id, Stored.class).map(this::dropped);
    }

    /** A dropped object's full name follows renames of its container, for as long as the container exists. */
    private DroppedObject dropped(Versioned<Stored> read) {
        Stored stored = read.value();
        StoredObject object = stored.object();
        Name name = objects.byId(object.parent())
                .map(parent -> parent.name().child(object.name()))
                .orElse(stored.name());
        return new DroppedObject(
                ObjectLookup.opaque(new Versioned<>(object, read.version()), name),
                object.parent(),
                stored.withParent(),
                stored.droppedOn(),
                stored.undropUntil(),
                stored.keptUntil());
    }

    /** Tells whether an object was dropped by itself from the account, or from a container that still exists. */
    public boolean isReachable(DroppedObject dropped) {
        return !dropped.withParent()
                && (dropped.parentId().equals(StoredObject.ACCOUNT)
                        || objects.byId(dropped.parentId()).isPresent());
    }

    /** Puts one object back in its container, which must exist, under its name, which must be free. */
    public CatalogObject<?> restore(DroppedObject dropped) {
        CatalogObject<?> object = dropped.object();
        StoredObject stored = staging.get(PREFIX + object.id(), Stored.class)
                .orElseThrow(() -> Conflicts.on(object.title()))
                .object();
        if (!stored.parent().equals(StoredObject.ACCOUNT)) {
            staging.requirePresent(StoredObject.key(stored.parent()), object.title());
        }
        staging.get(stored.nameKey(), StoredObject.Link.class)
                .flatMap(link -> objects.byId(link.id()))
                .ifPresent(holder -> {
                    throw holder.error(ErrorCode.OBJECT_EXISTS, "already exists")
                            .withRemedy("Rename it, and then undrop the older one.");
                });
        staging.delete(PREFIX + object.id(), object.title());
        objects.names.store(stored, object.title());
        return objects.byId(object.id()).orElseThrow();
    }

    /** Removes the record. Of a concurrent removal and restoration, only one commits. */
    public void forget(DroppedObject dropped) {
        staging.delete(PREFIX + dropped.object().id(), dropped.object().title());
        drops.forgotten(dropped.object());
    }

    /** Makes the commit fail if the object has been restored or forgotten since it was read. */
    public void requireUnchanged(DroppedObject dropped) {
        CatalogObject<?> object = dropped.object();
        staging.requireVersion(PREFIX + object.id(), object.version(), object.title());
    }
}
