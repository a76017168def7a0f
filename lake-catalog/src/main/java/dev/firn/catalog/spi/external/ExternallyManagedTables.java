package dev.firn.catalog.spi.external;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.catalog.internal.connection.CatalogConnection;
import dev.firn.catalog.internal.connection.CommitProposal;
import dev.firn.catalog.internal.source.VersionFiles;
import dev.firn.catalog.spi.Catalog;
import dev.firn.catalog.spi.Participant;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.integration.CatalogIntegration;
import dev.firn.catalog.spi.integration.TableAddress;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.Kinds.ExternalVolume;
import dev.firn.catalog.spi.schema.NewTable;
import dev.firn.catalog.spi.schema.TableLayout;
import dev.firn.catalog.spi.staging.Conflicts;
import dev.firn.catalog.spi.staging.Staging;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.catalog.spi.table.IcebergTable.Base;
import dev.firn.catalog.spi.table.IcebergTable.Home;
import dev.firn.catalog.spi.table.TableOrigin;
import dev.firn.catalog.spi.table.TablePointer;
import dev.firn.catalog.spi.table.UnmanagedTables;
import dev.firn.volume.spi.Volume;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.iceberg.TableMetadata;

/** Loads the tables that another catalog manages, once for each view, and works out the commit to one of them. */
public final class ExternallyManagedTables implements Participant, UnmanagedTables {
    private final Transaction transaction;
    private final Staging staging;
    private final Catalog catalog;
    private final Map<TableAddress, Optional<CatalogConnection.Loaded>> loaded = new HashMap<>();
    private final Map<Name, FirnException> silent = new HashMap<>();
    private final List<IcebergTable> unmoved = new ArrayList<>();
    private long loadedIn;

    /** A commit that is ready to be sent, with the table as it was seen just now. */
    public record Prepared(
            CommitProposal proposal, CatalogConnection connection, Optional<CatalogConnection.Loaded> seen) {}

    public ExternallyManagedTables(Transaction transaction) {
        this.transaction = transaction;
        this.staging = transaction.staging();
        this.catalog = transaction.catalog();
    }

    /** Returns the externally managed tables as a transaction sees them. */
    public static ExternallyManagedTables of(Transaction transaction) {
        return transaction.participant(ExternallyManagedTables.class);
    }

    @Override
    public Optional<TableOrigin> origin(CatalogObject<?> owner) {
        return pointer(owner).flatMap(TablePointer::origin);
    }

    /** Returns the objects whose tables come from an integration. */
    public List<CatalogObject<?>> users(Name integration) {
        String prefix = TablePointer.key("");
        return staging.view().scan(prefix).stream()
                .filter(entry -> staging.json()
                        .read(entry.value(), TablePointer.class)
                        .origin()
                        .filter(origin -> origin.integration().equals(integration))
                        .isPresent())
                .<CatalogObject<?>>flatMap(
                        entry -> transaction.objects().byId(entry.key().substring(prefix.length())).stream())
                .toList();
    }

    /** Returns the name of the volume of an object's table, without loading it. */
    public Optional<Name> volumeName(CatalogObject<?> owner) {
        return pointer(owner)
                .flatMap(pointer -> transaction.objects().byId(pointer.volumeId()))
                .map(CatalogObject::name);
    }

    Optional<TablePointer> pointer(CatalogObject<?> owner) {
        return staging.get(TablePointer.key(owner.id()), TablePointer.class)
                .or(() -> staging.get(TablePointer.droppedKey(owner.id()), TablePointer.class));
    }

    /** Returns the catalog at an address. */
    public CatalogConnection connect(TableAddress address) {
        return connect(address.integration(), address.volumeId());
    }

    /** Returns the catalog of an integration, for files in a volume unless it has a volume of its own. */
    private CatalogConnection connect(Name name, String volumeId) {
        CatalogObject<CatalogIntegration> integration = CatalogIntegration.enabled(name, transaction.objects());
        return catalog.connections()
                .open(integration, volume(integration.definition().volumeId().orElse(volumeId)));
    }

    /** Opens the volume with an id. */
    public Volume files(String volumeId) {
        return transaction.tables().volumes().home(volume(volumeId)).volume();
    }

    CatalogObject<ExternalVolume> volume(String id) {
        return transaction
                .objects()
                .byId(Kinds.EXTERNAL_VOLUME, id)
                .orElseThrow(() -> ErrorCode.INVALID_STATE.error("The external volume of the table has been dropped"));
    }

    Optional<CatalogConnection.Loaded> look(TableAddress address) {
        if (staging.viewNumber() != loadedIn) {
            loaded.clear();
            silent.clear();
            loadedIn = staging.viewNumber();
        }
        return loaded.computeIfAbsent(address, this::load);
    }

    /** A catalog that hangs is waited for once in a view, however many of its tables are read. */
    private Optional<CatalogConnection.Loaded> load(TableAddress address) {
        FirnException known = silent.get(address.integration());
        if (known != null) {
            // Each table has an error of its own, as its reader adds to it.
            throw known.reworded(known.problem()).causedBy(known);
        }
        try {
            return connect(address).load(address.identifier());
        } catch (FirnException e) {
            if (CatalogConnection.isSilence(e)) {
                silent.put(address.integration(), e);
            }
            throw e;
        }
    }

    @Override
    public Optional<IcebergTable> create(CatalogObject<?> owner, NewTable table, TableLayout layout) {
        Optional<TableOrigin> origin = LinkedDatabases.of(transaction).origin(owner.name());
        Name home = origin.map(TableOrigin::integration).orElse(CatalogIntegration.OWN);
        layout.catalog().filter(asked -> !asked.equals(home)).ifPresent(asked -> {
            throw ErrorCode.INVALID_OPTION
                    .error("A new table of this database is in the catalog " + home + ", not in " + asked)
                    .withRemedy("To create tables in another catalog, link a database to it.");
        });
        return origin.map(found -> new LinkedTableCreation(transaction, owner, layout).stage(table, found));
    }

    @Override
    public void refuseInLinked(CatalogObject<?> owner) {
        LinkedDatabases.of(transaction).refuse(owner.name(), "a table that is not made by CREATE TABLE");
    }

    @Override
    public Optional<TableMetadata> metadata(CatalogObject<?> owner) {
        return origin(owner)
                .map(any -> transaction.tables().dropped().load(owner).committedMetadata());
    }

    @Override
    public IcebergTable open(
            CatalogObject<?> owner, CatalogObject<ExternalVolume> volume, TablePointer pointer, long version) {
        TableOrigin origin = pointer.origin().orElseThrow();
        if (origin.isFile()) {
            CatalogIntegration.enabled(origin.integration(), transaction.objects());
            Home home = transaction.tables().volumes().home(volume);
            TableMetadata metadata = catalog.metadataFiles()
                    .remembered(pointer.metadataLocation())
                    .filter(known -> String.valueOf(known.uuid()).equals(origin.uuid()))
                    .orElseGet(() -> readFile(home.volume(), pointer.metadataLocation()));
            return new IcebergTable(owner, home, new Base(pointer, version, metadata));
        }
        TableAddress address = origin.address(pointer.volumeId());
        CatalogConnection.Loaded table = look(address).orElseThrow(() -> missing(owner, origin, address));
        return at(owner, volume, pointer, version, table);
    }

    IcebergTable at(
            CatalogObject<?> owner,
            CatalogObject<ExternalVolume> volume,
            TablePointer pointer,
            long version,
            CatalogConnection.Loaded table) {
        CatalogConnection connection = connect(pointer.origin().orElseThrow().address(pointer.volumeId()));
        String location = Objects.requireNonNullElse(table.metadata().metadataFileLocation(), "");
        return new IcebergTable(
                owner,
                new Home(
                        volume.name(),
                        connection.volume(table),
                        catalog.metadataFiles().manifests()),
                new Base(pointer.at(location, Instant.EPOCH), version, table.metadata()));
    }

    TableMetadata readFile(Volume volume, String location) {
        return catalog.metadataFiles()
                .remember(VersionFiles.read(volume, location)
                        .orElseThrow(() -> ErrorCode.OBJECT_NOT_FOUND
                                .error("The metadata file " + location + " does not exist")
                                .on(location)));
    }

    private FirnException missing(CatalogObject<?> owner, TableOrigin origin, TableAddress address) {
        if (origin.linked()) {
            LinkedDatabases.of(transaction).catchUp(owner.name());
        }
        return ErrorCode.OBJECT_NOT_FOUND
                .error("The catalog of " + origin.integration() + " has no table " + address + ", which " + owner.name()
                        + " stands for")
                .on(owner.name());
    }

    @Override
    public void checkWritable(IcebergTable table) {
        if (table.origin().orElseThrow().isFile()) {
            throw ErrorCode.INVALID_STATE
                    .error(table.owner().title() + " is given by a metadata file, and is read-only")
                    .on(table.name())
                    .withRemedy("ALTER ICEBERG TABLE ... CONVERT TO MANAGED makes it writable.");
        }
        LinkedDatabases.of(transaction).checkWritable(table.name());
    }

    @Override
    public void requireUnmoved(IcebergTable table) {
        unmoved.add(table);
    }

    /** Returns the commit to the one externally managed table among those that are staged, once it is known to be up to date. */
    Optional<Prepared> prepare() {
        unmoved.stream().filter(table -> !table.origin().orElseThrow().isFile()).forEach(this::checkUnmoved);
        return transaction.tables().stagedUnmanaged().flatMap(table -> {
            checkUnmoved(table);
            TableAddress address = address(table);
            boolean exists = !table.metadataLocation().isEmpty();
            CommitProposal proposal = CommitProposal.of(address, table.committedMetadata(), table.metadata(), exists);
            return exists && proposal.updates().isEmpty()
                    ? Optional.empty()
                    : Optional.of(new Prepared(proposal, connect(address), look(address)));
        });
    }

    private void checkUnmoved(IcebergTable table) {
        String now = look(address(table))
                .map(seen -> seen.metadata().metadataFileLocation())
                .orElse("");
        if (!now.equals(table.metadataLocation())) {
            throw Conflicts.on(table.owner().title());
        }
    }

    private static TableAddress address(IcebergTable table) {
        return table.origin().orElseThrow().address(table.base().pointer().volumeId());
    }
}
