package dev.firn.catalog.spi.served;

import dev.firn.api.Name;
import dev.firn.catalog.internal.connection.CommitMarkers;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.access.Rights;
import dev.firn.catalog.spi.external.ExternallyManagedTables;
import dev.firn.catalog.spi.external.LinkedDatabases;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.CatalogObjects;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.object.Privilege;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.catalog.spi.table.IcebergTables;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.BaseMetastoreCatalog;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.UpdateRequirement;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.jspecify.annotations.Nullable;

/**
 * One database as an Iceberg catalog, within one transaction: what is committed to it is staged there. It shows the
 * tables that DML writes, and for reading only those that Firn derives.
 */
public final class ServedCatalog extends BaseMetastoreCatalog {
    private final CatalogObjects objects;
    private final Rights rights;
    private final Transaction transaction;
    private final IcebergTables tables;
    private final Name database;

    private final ClientCommits commits;
    private final ServedSchemas schemas;
    private final Map<TableIdentifier, IcebergTable> seen = new HashMap<>();

    ServedCatalog(Transaction transaction, Rights rights, Name database, List<String> allowedFolders) {
        this.rights = rights;
        this.objects = transaction.objects().guardedBy(rights);
        this.transaction = transaction;
        this.tables = transaction.tables();
        this.database = database;

        this.commits = new ClientCommits(transaction, allowedFolders);
        this.schemas = new ServedSchemas(transaction.objects(), rights, database, commits);
    }

    /** Returns the name of the database, as it is stored. */
    @Override
    public String name() {
        return database.last();
    }

    public SupportsNamespaces namespaces() {
        return schemas;
    }

    /** Once the transaction has committed, returns the metadata file in which it left a table that it used. */
    public TableMetadata committed(TableIdentifier identifier) {
        IcebergTable table = Objects.requireNonNull(seen.get(identifier));
        return tables.written(table.owner()).orElse(table.committedMetadata());
    }

    /** Fails if the database is catalog-linked, as its changes belong in its external catalog. */
    public void checkWritable() {
        if (LinkedDatabases.of(transaction).find(database).isPresent()) {
            throw new ForbiddenException(
                    "Database %s is catalog-linked: write to it through its own catalog.", database);
        }
    }

    /** Stages a client's commit, which may create the table. */
    public void update(TableIdentifier identifier, List<UpdateRequirement> requirements, List<MetadataUpdate> updates) {
        if (requirements.stream().anyMatch(UpdateRequirement.AssertTableDoesNotExist.class::isInstance)) {
            requireCreate(identifier);
        } else {
            writable(find(identifier).orElseThrow(() -> noSuchTable(identifier)));
        }
        TableOperations operations = newTableOps(identifier);
        TableMetadata next = ClientUpdates.apply(operations.current(), requirements, updates);
        if (!next.changes().isEmpty()) {
            operations.commit(operations.current(), next);
        }
    }

    @Override
    public List<TableIdentifier> listTables(Namespace namespace) {
        return ServedNames.of(shown(schemas.require(namespace))).stream()
                .map(name -> TableIdentifier.of(namespace, name))
                .toList();
    }

    @Override
    public boolean tableExists(TableIdentifier identifier) {
        return find(identifier).isPresent();
    }

    /** Drops a table as DROP TABLE does, so that it can be undropped, whether or not a purge is asked for. */
    @Override
    public boolean dropTable(TableIdentifier identifier, boolean purge) {
        Optional<CatalogObject<?>> table = find(identifier);
        table.map(this::writable).ifPresent(objects::drop);
        return table.isPresent();
    }

    @Override
    public void renameTable(TableIdentifier from, TableIdentifier to) {
        CatalogObject<?> table = find(from).orElseThrow(() -> noSuchTable(from));
        objects.rename(writable(table), freeName(to));
    }

    @Override
    protected TableOperations newTableOps(TableIdentifier identifier) {
        return new Operations(identifier);
    }

    @Override
    protected String defaultWarehouseLocation(TableIdentifier identifier) {
        return commits.newLocation(schemas.require(identifier.namespace()), requireCreate(identifier));
    }

    private Name requireCreate(TableIdentifier identifier) {
        Name name = schemas.require(identifier.namespace()).name().child(ServedNames.stored(identifier.name()));
        rights.requireCreate(Kinds.ICEBERG_TABLE, name, false);
        return name;
    }

    private Name freeName(TableIdentifier identifier) {
        Name name = schemas.require(identifier.namespace()).name().child(ServedNames.stored(identifier.name()));
        if (tableExists(identifier)) {
            throw new AlreadyExistsException("Table already exists: %s", identifier);
        }
        return name;
    }

    private Optional<CatalogObject<?>> find(TableIdentifier identifier) {
        return schemas.find(identifier.namespace())
                .flatMap(schema -> ServedNames.find(
                        identifier.name(),
                        name -> objects.findAny(Kinds.TABLE, schema.name().child(name))
                                .filter(this::isShown),
                        () -> shown(schema)));
    }

    private List<CatalogObject<?>> shown(CatalogObject<?> schema) {
        return objects.children(schema).stream().filter(this::isShown).toList();
    }

    /** A derived table that was never computed would pass for one whose query gives no rows. */
    private boolean isShown(CatalogObject<?> object) {
        return !object.isTemporary()
                && rights.sees(object)
                && (object.is(Kinds.TABLE)
                        || (objects.kinds().has(object, ObjectKind.Flag.STORED_ROWS)
                                && tables.load(object).snapshot().isPresent()));
    }

    private CatalogObject<?> writable(CatalogObject<?> table) {
        if (ExternallyManagedTables.of(transaction).origin(table).isPresent()) {
            throw new ForbiddenException(
                    "%s is externally managed: write to it through its own catalog.", table.title());
        }
        if (!table.is(Kinds.TABLE)) {
            throw new ForbiddenException("%s is read-only to other engines.", table.title());
        }
        return table;
    }

    /** A snapshot can do anything to the rows, whatever it says of itself. Any other change is as an ALTER TABLE. */
    private void checkChange(CatalogObject<?> table, TableMetadata next) {
        Set<Long> added = new HashSet<>();
        boolean onlyRows = true;
        for (MetadataUpdate change : next.changes()) {
            if (change instanceof MetadataUpdate.AddSnapshot add) {
                added.add(add.snapshot().snapshotId());
            } else if (!CommitMarkers.isUpdate(change)) {
                onlyRows &= change instanceof MetadataUpdate.SetSnapshotRef ref
                        && ref.name().equals(SnapshotRef.MAIN_BRANCH)
                        && added.contains(ref.snapshotId());
            }
        }
        (onlyRows ? List.of(Privilege.INSERT, Privilege.UPDATE, Privilege.DELETE) : List.of(Privilege.OWNERSHIP))
                .forEach(needed -> rights.require(table, needed));
    }

    private static NoSuchTableException noSuchTable(TableIdentifier identifier) {
        return new NoSuchTableException("Table does not exist: %s", identifier);
    }

    /** The table under one name. It never reports a failed commit, so only the transaction retries. */
    private final class Operations implements TableOperations {
        private final TableIdentifier identifier;

        Operations(TableIdentifier identifier) {
            this.identifier = identifier;
            find(identifier).ifPresent(owner -> {
                rights.require(owner, Privilege.SELECT);
                seen.put(identifier, tables.load(owner));
            });
        }

        private IcebergTable table() {
            return Objects.requireNonNull(seen.get(identifier));
        }

        @Override
        public @Nullable TableMetadata current() {
            return seen.containsKey(identifier) ? table().metadata() : null;
        }

        @Override
        public @Nullable TableMetadata refresh() {
            return current();
        }

        @Override
        public void commit(@Nullable TableMetadata base, TableMetadata metadata) {
            if (base == null) {
                CatalogObject<?> owner = objects.create(Kinds.TABLE, freeName(identifier), new Kinds.Table(true));
                seen.put(identifier, commits.create(owner, schemas.require(identifier.namespace()), metadata));
            } else {
                checkChange(writable(table().owner()), metadata);
                seen.put(identifier, commits.change(table(), metadata));
            }
        }

        @Override
        public FileIO io() {
            return table().io();
        }

        @Override
        public String metadataFileLocation(String fileName) {
            throw new UnsupportedOperationException("Other engines write their own manifests");
        }

        @Override
        public LocationProvider locationProvider() {
            throw new UnsupportedOperationException("Other engines write their own data files");
        }
    }
}
