package dev.firn.catalog.spi.served;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.iceberg.FileNames;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.InheritedParameter;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.Kinds.ExternalVolume;
import dev.firn.catalog.spi.object.ObjectParameter;
import dev.firn.catalog.spi.schema.NewTable;
import dev.firn.catalog.spi.schema.UuidPartitions;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.catalog.spi.table.IcebergTables;
import dev.firn.catalog.spi.table.TableVolumes;
import dev.firn.volume.spi.Volume;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.jspecify.annotations.Nullable;

/** Stages table metadata that another engine has worked out, after checking that it is valid for a managed table. */
public final class ClientCommits {
    private final Transaction transaction;
    private final IcebergTables tables;
    private final List<String> allowedFolders;

    /** The last argument has the folders, beside a table's own, in which data files may be. */
    public ClientCommits(Transaction transaction, List<String> allowedFolders) {
        this.transaction = transaction;
        this.tables = transaction.tables();
        this.allowedFolders = allowedFolders;
    }

    /** Returns the location of the volume that takes a schema's new tables. */
    String volumeLocation(CatalogObject<?> schema) {
        return tables.volumes().home(volume(schema)).volume().root();
    }

    /** Returns a location that a new table with this name may have. Nothing is recorded until it is created. */
    String newLocation(CatalogObject<?> schema, Name table) {
        return volumeLocation(schema) + newFolder(schema, table);
    }

    /** Gives an object its table, whose location must be one of {@link #newLocation}. */
    IcebergTable create(CatalogObject<?> owner, CatalogObject<?> schema, TableMetadata metadata) {
        CatalogObject<ExternalVolume> volume = volume(schema);
        TableVolumes.checkWritable(volume);
        Volume store = tables.volumes().home(volume).volume();
        String folder = freeFolder(metadata.location(), store, newFolder(schema, owner.name()));
        ClientMetadataCheck.checkNew(metadata);
        UuidPartitions.refuseNew(metadata.spec(), List.of());
        new ClientFileCheck(metadata, store.io(), allowedFolders).check(metadata.snapshots());
        noteImports(owner);
        Map<String, String> defaults = new HashMap<>(NewTable.DEFAULTS);
        defaults.keySet().removeAll(metadata.properties().keySet());
        return tables.adopt(
                owner,
                volume,
                folder,
                TableMetadata.buildFrom(metadata).setProperties(defaults).build());
    }

    /** Stages the next state of a table. It conflicts with any other commit. */
    public IcebergTable change(IcebergTable table, TableMetadata next) {
        TableMetadata base = table.metadata();
        ClientMetadataCheck.checkChange(base, next);
        UuidPartitions.refuseNew(next.spec(), base.spec().fields());
        new ClientFileCheck(next, table.volume().io(), allowedFolders)
                .check(next.snapshots().stream()
                        .filter(snapshot -> base.snapshot(snapshot.snapshotId()) == null)
                        .toList());
        noteImports(table.owner());
        TableMetadata complete = TableMetadata.buildFrom(next)
                .removeProperties(ClientMetadataCheck.outdatedProperties(base, next))
                .build();
        return tables.change(table, iceberg -> {
            TableOperations operations = ((HasTableOperations) iceberg).operations();
            operations.commit(operations.current(), complete);
        });
    }

    private void noteImports(CatalogObject<?> owner) {
        if (!allowedFolders.isEmpty()) {
            tables.imports().mark(owner.id());
        }
    }

    private CatalogObject<ExternalVolume> volume(CatalogObject<?> schema) {
        return transaction
                .objects()
                .require(Kinds.EXTERNAL_VOLUME, tables.volumes().inheritedVolume(schema));
    }

    private String newFolder(CatalogObject<?> schema, Name table) {
        InheritedParameter prefix =
                InheritedParameter.of(ObjectParameter.BASE_LOCATION_PREFIX, schema, transaction.objects());
        return NewTable.folder(table, Optional.empty(), prefix.value());
    }

    /** Upkeep sweeps a table's folder, so it must not be that of another table, be it of another lakehouse. */
    private static String freeFolder(@Nullable String location, Volume store, String example) {
        if (location == null
                || !NewTable.isLike(store.resolve(example), location)
                || holdsOwnFiles(store, location + "/")) {
            throw ErrorCode.INVALID_OPTION
                    .error("A new table cannot be at " + location)
                    .withRemedy("Stage its creation, and use the location that Firn gives.");
        }
        return location.substring(store.root().length());
    }

    private static boolean holdsOwnFiles(Volume store, String folder) {
        return store.list(folder).stream()
                .anyMatch(file -> FileNames.isOwn(file.location().substring(folder.length())));
    }
}
