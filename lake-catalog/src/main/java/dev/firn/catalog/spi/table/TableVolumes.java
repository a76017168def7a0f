package dev.firn.catalog.spi.table;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.InheritedParameter;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.Kinds.ExternalVolume;
import dev.firn.catalog.spi.object.ObjectLookup;
import dev.firn.catalog.spi.object.ObjectParameter;
import dev.firn.catalog.spi.schema.NewTable;
import dev.firn.catalog.spi.staging.Conflicts;
import dev.firn.catalog.spi.staging.Staging;
import dev.firn.catalog.spi.table.IcebergTable.Home;
import dev.firn.volume.spi.OpenVolumes;
import java.util.List;
import java.util.Optional;

/** Where tables go in the volumes, and which objects use each volume. A volume that is in use cannot be dropped. */
public final class TableVolumes {
    private final Staging staging;
    private final ObjectLookup objects;
    private final OpenVolumes volumes;
    private final MetadataFiles files;

    /** That a table has files in a volume. */
    private record Use(String ownerId) {}

    TableVolumes(Staging staging, ObjectLookup objects, OpenVolumes volumes, MetadataFiles files) {
        this.staging = staging;
        this.objects = objects;
        this.volumes = volumes;
        this.files = files;
    }

    /** Returns the name of the volume that the parameter EXTERNAL_VOLUME gives an object. */
    public Name inheritedVolume(CatalogObject<?> owner) {
        return Name.parse(InheritedParameter.of(ObjectParameter.EXTERNAL_VOLUME, owner, objects)
                .value());
    }

    /** Returns a new folder for an object's table, relative to its volume. */
    public String newFolder(CatalogObject<?> owner, Optional<String> baseLocation) {
        return NewTable.folder(
                owner.name(),
                baseLocation,
                InheritedParameter.of(ObjectParameter.BASE_LOCATION_PREFIX, owner, objects)
                        .value());
    }

    public Home home(CatalogObject<ExternalVolume> volume) {
        return new Home(volume.name(), volumes.open(volume.definition().active()), files.manifests());
    }

    CatalogObject<ExternalVolume> of(TablePointer pointer) {
        return objects.byId(Kinds.EXTERNAL_VOLUME, pointer.volumeId())
                .orElseThrow(() -> Conflicts.on("The volume of " + pointer.baseLocation()));
    }

    public static void checkWritable(CatalogObject<ExternalVolume> volume) {
        if (!volume.definition().allowWrites()) {
            throw volume.error(ErrorCode.INVALID_STATE, "does not allow writes")
                    .withRemedy("A managed table needs a volume with ALLOW_WRITES = TRUE.");
        }
    }

    /** Keeps a volume from being dropped while an object exists. */
    public void use(CatalogObject<ExternalVolume> volume, CatalogObject<?> owner) {
        objects.requireUnchanged(volume);
        staging.put(usesPrefix(volume.id()) + owner.id(), new Use(owner.id()), owner.title());
    }

    /** Undoes {@link #use}. */
    public void stopUsing(String volumeId, CatalogObject<?> object) {
        staging.delete(usesPrefix(volumeId) + object.id(), object.title());
    }

    /** Returns the objects whose tables are in a volume. */
    List<CatalogObject<?>> users(String volumeId) {
        return staging.scan(usesPrefix(volumeId), Use.class).stream()
                .<CatalogObject<?>>flatMap(use -> objects.byId(use.ownerId()).stream())
                .toList();
    }

    /** Tells whether any table has files in a volume, be it a dropped one. */
    public boolean holdsFiles(String volumeId) {
        return !staging.scan(usesPrefix(volumeId), Use.class).isEmpty();
    }

    /** As {@link #holdsFiles}, and makes the commit fail if another table has come to the volume meanwhile. */
    public boolean holdsFilesUntilCommit(CatalogObject<?> volume) {
        staging.requireNothingNewer(usesPrefix(volume.id()), volume.title());
        return holdsFiles(volume.id());
    }

    void checkUnused(CatalogObject<?> volume) {
        if (volume.name().equals(Kinds.DEFAULT_VOLUME)) {
            throw volume.error(ErrorCode.OBJECT_IN_USE, "is built in, and cannot be dropped or replaced");
        }
        List<CatalogObject<?>> users = users(volume.id());
        if (!users.isEmpty()) {
            String others = users.size() == 1 ? "" : " and " + (users.size() - 1) + " more";
            throw volume.error(
                            ErrorCode.OBJECT_IN_USE,
                            "is in use by " + users.get(0).name() + others)
                    .withRemedy("Drop its tables first.");
        }
        staging.requireNothingNewer(usesPrefix(volume.id()), volume.title());
    }

    private static String usesPrefix(String volumeId) {
        return "use/" + volumeId + "/";
    }
}
