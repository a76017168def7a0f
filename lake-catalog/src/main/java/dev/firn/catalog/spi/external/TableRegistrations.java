package dev.firn.catalog.spi.external;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.catalog.internal.connection.CatalogStorage;
import dev.firn.catalog.internal.source.VersionFiles;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.access.Rights;
import dev.firn.catalog.spi.integration.CatalogIntegration;
import dev.firn.catalog.spi.integration.TableAddress;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.Kinds.ExternalVolume;
import dev.firn.catalog.spi.object.UncheckedObjects;
import dev.firn.catalog.spi.ownership.OwnedFolders;
import dev.firn.catalog.spi.staging.Staging;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.catalog.spi.table.IcebergTable.Base;
import dev.firn.catalog.spi.table.IcebergTables;
import dev.firn.catalog.spi.table.TableOrigin;
import dev.firn.catalog.spi.table.TablePointer;
import dev.firn.catalog.spi.table.TableVolumes;
import dev.firn.volume.spi.OpenVolumes;
import dev.firn.volume.spi.Volume;
import dev.firn.volume.spi.location.Urls;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;

/** Gives an object a table that exists elsewhere, moves it to another metadata file, or takes it over. */
public final class TableRegistrations {
    private final Transaction transaction;
    private final Staging staging;
    private final OpenVolumes volumes;
    private final IcebergTables tables;
    private final ExternallyManagedTables external;

    private TableRegistrations(Transaction transaction) {
        this.transaction = transaction;
        this.staging = transaction.staging();
        this.volumes = transaction.catalog().volumes();
        this.tables = transaction.tables();
        this.external = ExternallyManagedTables.of(transaction);
    }

    /** Returns what registers tables in a transaction. */
    public static TableRegistrations of(Transaction transaction) {
        return new TableRegistrations(transaction);
    }

    /** Points an object at a table of a catalog, without looking at the table. */
    public void register(CatalogObject<?> owner, Optional<Name> volume, TableOrigin origin) {
        store(owner, pointer(owner, volume, origin));
    }

    TablePointer pointer(CatalogObject<?> owner, Optional<Name> volumeName, TableOrigin origin) {
        UncheckedObjects objects = transaction.objects();
        CatalogObject<CatalogIntegration> integration = CatalogIntegration.enabled(origin.integration(), objects);
        objects.requireUnchanged(integration);
        Optional<CatalogObject<ExternalVolume>> own = integration
                .definition()
                .volumeId()
                .filter(id -> !origin.isFile())
                .map(external::volume);
        CatalogObject<ExternalVolume> volume = volumeName
                .map(name -> objects.require(Kinds.EXTERNAL_VOLUME, name))
                .or(() -> own)
                .orElseGet(() ->
                        objects.require(Kinds.EXTERNAL_VOLUME, tables.volumes().inheritedVolume(owner)));
        if (own.isPresent() && !own.get().id().equals(volume.id())) {
            throw ErrorCode.INVALID_OPTION.error("The tables of " + integration.name() + " are in the volume "
                    + own.get().name());
        }
        tables.volumes().use(volume, owner);
        return TablePointer.unwritten(volume.id(), "").from(origin);
    }

    /** Points an object at a metadata file, whose path is relative to the volume. */
    public void registerFile(
            CatalogObject<?> owner, Optional<Name> volume, Name integration, String path, Rights rights) {
        TablePointer pointer = pointer(owner, volume, new TableOrigin(integration, List.of(), "", "", false, false));
        authorizePath(pointer, rights);
        TableMetadata metadata = read(pointer, storage(pointer).volume().resolve(path));
        TableOrigin origin = new TableOrigin(integration, List.of(), "", String.valueOf(metadata.uuid()), false, false);
        store(owner, pointer.from(origin).at(metadata.metadataFileLocation(), Instant.EPOCH));
    }

    /** Fails unless a statement may name a metadata file for a table. */
    public void authorizePath(CatalogObject<?> owner, Rights rights) {
        authorizePath(external.pointer(owner).orElseThrow(), rights);
    }

    /** USAGE on a volume is not enough to name a file in it, which may be another table's, or lead to any other. */
    private void authorizePath(TablePointer pointer, Rights rights) {
        rights.process().requireProvider(storage(pointer).location().provider());
    }

    /** Moves a table that is given by a metadata file to another: the one at a path, or else the newest version. */
    public void refreshFile(CatalogObject<?> owner, Optional<String> path) {
        TablePointer pointer = external.pointer(owner).orElseThrow();
        Volume volume = storage(pointer).volume();
        String location = path.map(volume::resolve)
                .orElseGet(() -> versions(owner, pointer).newest().orElse(pointer.metadataLocation()));
        if (location.equals(pointer.metadataLocation())) {
            return;
        }
        if (!String.valueOf(read(pointer, location).uuid())
                .equals(pointer.origin().orElseThrow().uuid())) {
            throw ErrorCode.INVALID_ARGUMENT
                    .error(location + " belongs to another table than " + owner.name() + ": their UUIDs differ")
                    .on(owner.name())
                    .withRemedy("Use CREATE OR REPLACE ICEBERG TABLE.");
        }
        store(owner, pointer.at(location, Instant.EPOCH));
    }

    public void setAutoRefresh(CatalogObject<?> owner, boolean on) {
        TablePointer pointer = external.pointer(owner).orElseThrow();
        TableOrigin origin = pointer.origin().orElseThrow();
        if (on && origin.isFile()) {
            versions(owner, pointer);
        }
        store(owner, pointer.from(origin.withAutoRefresh(on)));
    }

    /** Only files named vN.metadata.json show which is the newest; for other names, only their catalog knows. */
    private VersionFiles versions(CatalogObject<?> owner, TablePointer pointer) {
        if (VersionFiles.number(pointer.metadataLocation()).isEmpty()) {
            throw ErrorCode.INVALID_STATE
                    .error(
                            "The newest metadata file of " + owner.name()
                                    + " cannot be told, as its files are not named v1.metadata.json, v2.metadata.json and so on")
                    .on(owner.name())
                    .withRemedy("Give the path: ALTER ICEBERG TABLE ... REFRESH 'path'.");
        }
        return new VersionFiles(storage(pointer).volume(), Urls.parent(pointer.metadataLocation()));
    }

    private TableMetadata read(TablePointer pointer, String location) {
        CatalogStorage storage = storage(pointer);
        TableMetadata metadata = external.readFile(storage.volume(), location);
        storage.at(metadata.location(), Map.of());
        return metadata;
    }

    private CatalogStorage storage(TablePointer pointer) {
        return CatalogStorage.of(
                volumes,
                external.volume(pointer.volumeId()),
                CatalogIntegration.enabled(pointer.origin().orElseThrow().integration(), transaction.objects())
                        .definition());
    }

    /** A metadata file may be that of a managed table here, whose upkeep must then leave what it leads to. */
    void store(CatalogObject<?> owner, TablePointer pointer) {
        transaction.objects().requireExists(owner);
        staging.put(TablePointer.key(owner.id()), pointer, owner.title());
        if (pointer.metadataLocation().endsWith(".firn.metadata.json")) {
            transaction
                    .tables()
                    .folders()
                    .lend(
                            owner.id(),
                            OwnedFolders.Loan.FILE,
                            new OwnedFolders.Root(pointer.volumeId(), pointer.metadataLocation()));
        }
    }

    /** Follows a table to its new name in its catalog. */
    void rename(CatalogObject<?> owner, TableOrigin origin) {
        store(owner, external.pointer(owner).orElseThrow().from(origin));
    }

    /** Returns the address of an object's table in its external catalog. */
    TableAddress address(CatalogObject<?> owner) {
        TablePointer pointer = external.pointer(owner).orElseThrow();
        return pointer.origin().orElseThrow().address(pointer.volumeId());
    }

    /** Makes a table managed. Its files stay where they are, and new ones go to a folder of the same volume. */
    public void convert(CatalogObject<?> owner, String baseLocation) {
        IcebergTable table = tables.load(owner);
        TablePointer old = table.base().pointer();
        CatalogObject<ExternalVolume> volume = external.volume(old.volumeId());
        checkConvertible(table, storage(old));
        TableVolumes.checkWritable(volume);
        IcebergTable.Home home = tables.volumes().home(volume);
        String folder = tables.volumes().newFolder(owner, Optional.of(baseLocation));
        String location = home.volume().resolve(folder);
        TableMetadata metadata = table.metadata();
        TableMetadata managed = TableMetadata.buildFrom(metadata)
                .upgradeFormatVersion(Math.max(metadata.formatVersion(), 2))
                .setLocation(location)
                .removeProperties(metadata.properties().keySet().stream()
                        .filter(key -> key.matches("write\\.(.*\\.path|location-provider.*|object-storage.*)"))
                        .collect(Collectors.toSet()))
                .setProperties(Map.of(TableProperties.GC_ENABLED, "false"))
                .build();
        tables.claimFolder(volume, location);
        tables.imports().mark(owner.id());
        transaction.tables().folders().recall(owner.id(), OwnedFolders.Loan.FILE);
        staging.requireVersion(TablePointer.key(owner.id()), table.base().version(), owner.title());
        tables.stage(new IcebergTable(
                owner,
                home,
                new Base(
                        TablePointer.unwritten(volume.id(), folder),
                        table.base().version(),
                        managed)));
    }

    private static void checkConvertible(IcebergTable table, CatalogStorage storage) {
        String problem = "";
        if (table.origin().orElseThrow().linked()) {
            problem = "it is in a catalog-linked database";
        } else if (!storage.holds(table.metadata().location())) {
            problem = "its files are outside its external volume";
        } else if (table.snapshot()
                .map(Snapshot::summary)
                .map(summary -> summary.get(SnapshotSummary.TOTAL_POS_DELETES_PROP))
                .filter(count -> !count.equals("0"))
                .isPresent()) {
            problem = "it has position deletes, which must be compacted away first";
        }
        if (!problem.isEmpty()) {
            throw ErrorCode.INVALID_STATE
                    .error(table.owner().title() + " cannot be converted, as " + problem)
                    .on(table.name());
        }
    }
}
