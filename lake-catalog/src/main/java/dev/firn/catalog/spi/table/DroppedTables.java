package dev.firn.catalog.spi.table;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.DroppedObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.Kinds.ExternalVolume;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.object.UncheckedObjects;
import dev.firn.catalog.spi.ownership.OwnedFolders;
import dev.firn.catalog.spi.staging.Conflicts;
import dev.firn.catalog.spi.staging.Staging;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Keeps the tables of dropped objects, restores them for UNDROP, and forgets them when their Fail-safe ends. */
public final class DroppedTables {
    private final Staging staging;
    private final UncheckedObjects objects;
    private final IcebergTables tables;

    private final Clock clock;

    DroppedTables(Staging staging, UncheckedObjects objects, IcebergTables tables, Clock clock) {
        this.staging = staging;
        this.objects = objects;
        this.tables = tables;

        this.clock = clock;
    }

    /**
     * Returns every committed table whose files must be kept: those that exist, and the dropped ones. One that is past
     * its time is listed until it has been {@linkplain #forgetExpired forgotten}, since clocks differ, and only that
     * commit shuts out an UNDROP.
     */
    public List<KeptTable> kept() {
        List<KeptTable> kept = new ArrayList<>();
        String prefix = TablePointer.key("");
        staging.view().scan(prefix).stream()
                .flatMap(entry -> objects.byId(entry.key().substring(prefix.length())).stream())
                .forEach(owner -> staging.get(TablePointer.key(owner.id()), TablePointer.class)
                        .filter(TablePointer::isManaged)
                        .ifPresent(pointer -> kept.add(kept(owner, pointer, Optional.empty()))));
        objects.dropped().all().stream()
                .filter(this::isManaged)
                .forEach(dropped -> kept(dropped).ifPresent(kept::add));
        return kept;
    }

    /** Returns the metadata files of the {@linkplain #kept kept} tables, straight from their pointers. */
    public List<OwnedFolders.Root> roots() {
        return Stream.of(TablePointer.key(""), TablePointer.droppedKey(""))
                .flatMap(prefix -> staging.scan(prefix, TablePointer.class).stream())
                .filter(TablePointer::isManaged)
                .map(pointer -> new OwnedFolders.Root(pointer.volumeId(), pointer.metadataLocation()))
                .toList();
    }

    private boolean isManaged(DroppedObject dropped) {
        return pointer(dropped).filter(TablePointer::isManaged).isPresent();
    }

    private Optional<KeptTable> kept(DroppedObject dropped) {
        return pointer(dropped).map(pointer -> kept(dropped.object(), pointer, Optional.of(dropped)));
    }

    private KeptTable kept(CatalogObject<?> owner, TablePointer pointer, Optional<DroppedObject> dropped) {
        return new KeptTable(
                owner,
                anyVolume(pointer),
                pointer.baseLocation(),
                pointer.metadataLocation(),
                dropped.map(DroppedObject::keptUntil));
    }

    /**
     * Forgets the dropped objects that are past their time, and returns the tables among them. Once that has committed,
     * the catalog no longer knows their folders, and their files may go unless a clone reads them.
     */
    public List<KeptTable> forgetExpired() {
        List<KeptTable> forgotten = new ArrayList<>();
        for (DroppedObject dropped : objects.dropped().all()) {
            CatalogObject<?> object = dropped.object();
            if (!clock.instant().isBefore(dropped.keptUntil())
                    && !tables.volumes().holdsFiles(object.id())) {
                boolean managed = isManaged(dropped);
                kept(dropped).ifPresent(table -> {
                    staging.delete(TablePointer.droppedKey(object.id()), object.title());
                    tables.volumes().stopUsing(table.volume().id(), object);
                    tables.timelines().forget(object);

                    tables.folders().recall(object.id(), OwnedFolders.Loan.FILE);
                    if (managed) {
                        forgotten.add(table);
                    }
                });
                objects.dropped().forget(dropped);
            }
        }
        return forgotten;
    }

    /** Returns the table of a dropped object, to be read only; nothing if it owned none. */
    private Optional<IcebergTable> table(DroppedObject dropped) {
        return pointer(dropped).map(pointer -> tables.open(dropped.object(), anyVolume(pointer), pointer, 0));
    }

    /** Returns the table of an object that exists or has been dropped; nothing if it owns none. */
    public Optional<IcebergTable> tableOf(CatalogObject<?> owner) {
        return tables.find(owner).or(() -> objects.dropped().byId(owner.id()).flatMap(this::table));
    }

    /** As {@link #tableOf}, for an object that owns a table. */
    public IcebergTable load(CatalogObject<?> owner) {
        return tableOf(owner).orElseThrow(() -> Conflicts.on(owner.title()));
    }

    /** If a table was read as a dropped one, makes the commit fail unless it is still kept as that. */
    void requireNotForgotten(IcebergTable table) {
        if (table.base().version() == 0) {
            objects.dropped().byId(table.owner().id()).ifPresent(objects.dropped()::requireUnchanged);
        }
    }

    /** Returns the objects of a kind that can be undropped now, the one dropped last first. */
    public <T> List<DroppedObject> undroppable(ObjectKind<T> kind) {
        return objects.dropped().all().stream()
                .filter(dropped ->
                        dropped.object().is(kind) && objects.dropped().isReachable(dropped) && isInTimeTravel(dropped))
                .toList();
    }

    /** A volume stays for as long as a dropped table has files in it. */
    private boolean isInTimeTravel(DroppedObject dropped) {
        return clock.instant().isBefore(dropped.undropUntil())
                || tables.volumes().holdsFiles(dropped.object().id());
    }

    /** Brings back the object that was last dropped under this name, with all that went with it. */
    public CatalogObject<?> undrop(ObjectKind<?> kind, Name name) {
        List<DroppedObject> all = objects.dropped().all();
        DroppedObject last = all.stream()
                .filter(dropped -> dropped.object().is(kind)
                        && dropped.object().name().equals(name)
                        && !dropped.object().isTemporary()
                        && objects.dropped().isReachable(dropped))
                .findFirst()
                .orElseThrow(() -> ErrorCode.OBJECT_NOT_FOUND
                        .error(kind.title() + " " + name + " did not exist or was purged")
                        .on(name));
        if (!isInTimeTravel(last)) {
            boolean inFailSafe = pointer(last).isPresent() && clock.instant().isBefore(last.keptUntil());
            throw ErrorCode.OBJECT_NOT_FOUND
                    .error(last.object().title() + " cannot be undropped: its retention ended at " + last.undropUntil())
                    .on(name)
                    .withRemedy(
                            inFailSafe
                                    ? "Until " + last.keptUntil() + ", SYSTEM$RECOVER_TABLE can bring its rows back."
                                    : "");
        }
        return restore(last, all);
    }

    private CatalogObject<?> restore(DroppedObject dropped, List<DroppedObject> all) {
        CatalogObject<?> object = objects.dropped().restore(dropped);
        pointer(dropped).ifPresent(pointer -> {
            CatalogObject<ExternalVolume> volume = liveVolume(anyVolume(pointer), object);
            staging.delete(TablePointer.droppedKey(object.id()), object.title());
            tables.volumes().stopUsing(pointer.volumeId(), object);
            staging.put(TablePointer.key(object.id()), pointer.in(volume.id()), object.title());
            tables.volumes().use(volume, object);
        });
        all.stream()
                .filter(child -> child.withParent()
                        && child.parentId().equals(object.id())
                        && !child.object().isTemporary())
                .forEach(child -> restore(child, all));
        return object;
    }

    /** Returns the volume in which a table's files can be used: its own, or else another at the same place. */
    CatalogObject<ExternalVolume> liveVolume(CatalogObject<ExternalVolume> old, CatalogObject<?> table) {
        String url = old.definition().active().url();
        return objects.byId(Kinds.EXTERNAL_VOLUME, old.id())
                .or(() -> objects.list(Kinds.EXTERNAL_VOLUME).stream()
                        .filter(other -> other.definition().active().url().equals(url))
                        .findFirst())
                .orElseThrow(() -> ErrorCode.INVALID_STATE
                        .error("The files of " + table.name() + " are in the volume " + old.name()
                                + ", which has been dropped")
                        .on(table.name())
                        .withRemedy("Undrop the volume, or create one at " + url + "."));
    }

    private Optional<TablePointer> pointer(DroppedObject dropped) {
        return staging.get(TablePointer.droppedKey(dropped.object().id()), TablePointer.class);
    }

    CatalogObject<ExternalVolume> anyVolume(TablePointer pointer) {
        return objects.as(
                Kinds.EXTERNAL_VOLUME,
                objects.liveOrDropped(pointer.volumeId())
                        .orElseThrow(() -> Conflicts.on("The volume of " + pointer.baseLocation())));
    }
}
