package dev.firn.catalog.internal.sync;

import dev.firn.api.ErrorCode;
import dev.firn.catalog.internal.integration.Connection;
import dev.firn.catalog.internal.integration.Proposal;
import dev.firn.catalog.internal.source.FolderCatalog;
import dev.firn.catalog.internal.staging.Conflicts;
import dev.firn.catalog.internal.table.IcebergTable;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.BaseMetastoreCatalog;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.RESTException;
import org.apache.iceberg.exceptions.ValidationException;

/** The entry of a managed table in another catalog. It shares the table's files, so it is never purged. */
final class Copy {
    private final Connection connection;
    private final TableIdentifier identifier;

    Copy(Connection connection, Proposal.Address address) {
        this.connection = connection;
        this.identifier = address.identifier();
    }

    void withdraw(String uuid) {
        if (connection
                .load(identifier)
                .filter(copy -> uuid.equals(copy.metadata().uuid()))
                .isPresent()) {
            drop();
        }
    }

    private void drop() {
        connection.call(catalog -> catalog.dropTable(identifier, false));
    }

    /** Makes the catalog show a table as it is, and returns the metadata file that was written for that, if one was. */
    Optional<String> publish(IcebergTable table) {
        TableMetadata source = table.metadata();
        Optional<Connection.Loaded> found = connection.load(identifier);
        if (found.isEmpty()) {
            createNamespace();
            return register(source);
        }
        Connection.Loaded copy = found.get();
        if (!source.uuid().equals(copy.metadata().uuid())) {
            throw ErrorCode.OBJECT_EXISTS
                    .error(table.name() + " cannot be published, as the catalog of " + connection.integration()
                            + " has another table named " + identifier)
                    .on(table.name());
        } else if (hasSameShape(copy.metadata(), source) && hasSameSnapshots(copy.metadata(), source)) {
            return Optional.empty();
        }
        return connection.call(catalog -> catalog instanceof BaseMetastoreCatalog)
                ? commit(copy, source)
                : repoint(copy, source);
    }

    private void createNamespace() {
        connection.call(catalog -> {
            if (catalog instanceof SupportsNamespaces namespaces
                    && !namespaces.namespaceExists(identifier.namespace())) {
                namespaces.createNamespace(identifier.namespace(), new HashMap<>());
            }
            return true;
        });
    }

    private Optional<String> register(TableMetadata source) {
        return connection.call(catalog -> written(
                catalog instanceof FolderCatalog folder
                        ? folder.register(identifier, source)
                        : ((HasTableOperations) catalog.registerTable(identifier, source.metadataFileLocation()))
                                .operations()));
    }

    private Optional<String> commit(Connection.Loaded copy, TableMetadata next) {
        return connection.call(catalog -> {
            try {
                copy.operations().commit(copy.metadata(), next);
            } catch (CommitFailedException e) {
                throw Conflicts.on("The synced table " + identifier).causedBy(e);
            }
            return written(copy.operations());
        });
    }

    private static Optional<String> written(TableOperations operations) {
        return Optional.of(operations.current().metadataFileLocation())
                .filter(file -> !file.endsWith(".firn.metadata.json"));
    }

    /**
     * A server takes no whole metadata. Best is one that registers over a table. Any takes new snapshots as a commit.
     * Only for other changes is the table dropped and registered again, so that readers miss it for a moment.
     */
    private Optional<String> repoint(Connection.Loaded copy, TableMetadata source) {
        if (overwrite(source)) {
            return Optional.empty();
        }
        Optional<TableMetadata> advanced = advanced(copy.metadata(), source);
        if (advanced.isPresent()) {
            // The server writes that metadata file, so it is not Firn's to delete.
            commit(copy, advanced.get());
            return Optional.empty();
        }
        drop();
        register(source);
        return Optional.empty();
    }

    /** Servers that cannot do this say so in many ways. One that is down fails the next request too. */
    private boolean overwrite(TableMetadata source) {
        return connection.call(catalog -> {
            try {
                catalog.registerTable(identifier, source.metadataFileLocation(), true);
                return true;
            } catch (AlreadyExistsException
                    | UnsupportedOperationException
                    | IllegalArgumentException
                    | RESTException e) {
                return false;
            }
        });
    }

    private static Optional<TableMetadata> advanced(TableMetadata copy, TableMetadata source) {
        if (!hasSameShape(copy, source)) {
            return Optional.empty();
        }
        try {
            TableMetadata.Builder next = TableMetadata.buildFrom(copy);
            source.snapshots().stream()
                    .filter(snapshot -> copy.snapshot(snapshot.snapshotId()) == null)
                    .sorted(Comparator.comparingLong(Snapshot::sequenceNumber))
                    .forEach(next::addSnapshot);
            copy.refs().keySet().stream().filter(ref -> source.ref(ref) == null).forEach(next::removeRef);
            source.refs().forEach(next::setRef);
            next.removeSnapshots(
                    ids(copy).stream().filter(id -> source.snapshot(id) == null).toList());
            return Optional.of(next.build());
        } catch (ValidationException e) {
            return Optional.empty();
        }
    }

    private static boolean hasSameShape(TableMetadata copy, TableMetadata source) {
        return copy.formatVersion() == source.formatVersion()
                && copy.currentSchemaId() == source.currentSchemaId()
                && copy.schema().sameSchema(source.schema())
                && copy.schemasById().keySet().containsAll(source.schemasById().keySet())
                && copy.specs().equals(source.specs())
                && copy.defaultSpecId() == source.defaultSpecId()
                && copy.defaultSortOrderId() == source.defaultSortOrderId()
                && copy.properties().entrySet().containsAll(source.properties().entrySet());
    }

    private static boolean hasSameSnapshots(TableMetadata copy, TableMetadata source) {
        return ids(copy).equals(ids(source)) && copy.refs().equals(source.refs());
    }

    private static Set<Long> ids(TableMetadata metadata) {
        return metadata.snapshots().stream().map(Snapshot::snapshotId).collect(Collectors.toSet());
    }
}
