package dev.firn.catalog.spi.sync;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.catalog.internal.connection.CatalogConnection;
import dev.firn.catalog.internal.connection.NameChange;
import dev.firn.catalog.internal.source.CheckedDrop;
import dev.firn.catalog.internal.source.FolderCatalog;
import dev.firn.catalog.internal.source.VersionFiles;
import dev.firn.catalog.spi.staging.Conflicts;
import dev.firn.volume.spi.DeletionGuard;
import dev.firn.volume.spi.DeletionProof;
import dev.firn.volume.spi.Volume;
import dev.firn.volume.spi.location.Urls;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.BaseMetastoreCatalog;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitFailedException;

/**
 * The entry of a managed table in another catalog. It shares the table's files, so it is never purged. It is changed
 * or dropped only while it shows a state of the table's own, and only by requests that fail if it has moved.
 */
final class PublishedEntry {
    private static final int KEPT_COPIES = 20;
    private static final DeletionProof IS_COPY = DeletionProof.that(
            file -> file.endsWith(".metadata.json") && !file.endsWith(".firn.metadata.json"), "it is not a copy");

    private final CatalogConnection connection;
    private final SyncRecord last;
    private final TableIdentifier identifier;
    private final Volume volume;
    private final Optional<TableMetadata> source;
    private final EntryComparison comparison;

    /** The last argument is the table's newest state, unless that is gone for good. */
    PublishedEntry(CatalogConnection connection, SyncRecord last, Volume volume, Optional<TableMetadata> source) {
        this.connection = connection;
        this.last = last;
        this.identifier = last.address().identifier();
        this.volume = volume;
        this.source = source;
        this.comparison = new EntryComparison(last.catalogProperties());
    }

    /** Takes the entry away. If another engine has changed it, it stays, and this returns what to record. */
    Optional<SyncRecord> withdraw() {
        return entry().flatMap(entry -> isOwn(entry.metadata()) ? drop(entry) : Optional.of(entry))
                .map(this::stopped);
    }

    /** Takes the entry away, whatever has been committed to it. */
    void discard() {
        entry().ifPresent(any -> new NameChange(NameChange.Kind.DROP_TABLE, last.address()).send(connection));
    }

    private Optional<CatalogConnection.Loaded> entry() {
        return connection
                .load(identifier)
                .filter(entry -> last.uuid().equals(entry.metadata().uuid()));
    }

    private Optional<CatalogConnection.Loaded> drop(CatalogConnection.Loaded entry) {
        Optional<CatalogConnection.Loaded> left = CheckedDrop.run(connection, last.address(), entry, this::isOwn);
        if (left.filter(later -> isOwn(later.metadata())).isPresent()) {
            throw conflict();
        }
        return left;
    }

    private SyncRecord stopped(CatalogConnection.Loaded entry) {
        return last.stoppedAt(entry.metadata().metadataFileLocation());
    }

    /** A publisher may have died, or lost the catalog's answer, before it recorded a later state than the last. */
    private boolean isOwn(TableMetadata entry) {
        if (last.isShownAs(entry)) {
            return !last.stopped();
        } else if (source.filter(state -> comparison.shows(entry, state) || comparison.precedes(entry, state))
                .isPresent()) {
            return true;
        }
        List<String> since = source.stream()
                .flatMap(state -> state.previousFiles().stream())
                .map(TableMetadata.MetadataLogEntry::file)
                .toList();
        return Stream.concat(
                        Stream.of(last.metadataLocation()).filter(file -> !file.isEmpty()),
                        since.stream().skip(since.indexOf(last.metadataLocation()) + 1L))
                .anyMatch(file -> VersionFiles.read(volume, file)
                        .filter(state -> comparison.shows(entry, state))
                        .isPresent());
    }

    /** Makes the catalog show the table as it is, unless another engine has changed the entry. Returns what to record. */
    SyncRecord publish(Name name) {
        TableMetadata state = source.orElseThrow();
        Optional<CatalogConnection.Loaded> found = connection.load(identifier);
        if (found.isEmpty()) {
            createNamespace();
            return register(state);
        }
        CatalogConnection.Loaded entry = found.get();
        if (!state.uuid().equals(entry.metadata().uuid())) {
            throw ErrorCode.OBJECT_EXISTS
                    .error(name + " cannot be published, as the catalog of " + connection.integration()
                            + " has another table named " + identifier)
                    .on(name);
        } else if (!isOwn(entry.metadata())) {
            return stopped(entry);
        } else if (comparison.shows(entry.metadata(), state)) {
            return published(entry.metadata(), last.catalogProperties(), last.copies());
        } else if (last.isShownAs(entry.metadata()) && last.metadataLocation().equals(state.metadataFileLocation())) {
            return last;
        } else if (takesWholeMetadata()) {
            TableMetadata shown = commit(entry, state);
            return published(shown, last.catalogProperties(), withCopy(last.copies(), shown));
        }
        // A server takes updates, and writes the metadata file itself. To register over a table would take no
        // condition.
        return comparison
                .updated(entry.metadata(), state)
                .map(next -> published(commit(entry, next), last.catalogProperties(), last.copies()))
                .orElseGet(() -> drop(entry).map(this::stopped).orElseGet(() -> register(state)));
    }

    private boolean takesWholeMetadata() {
        return connection.call(catalog -> catalog instanceof BaseMetastoreCatalog);
    }

    private SyncRecord published(TableMetadata shown, Optional<List<String>> catalogProperties, List<String> copies) {
        TableMetadata state = source.orElseThrow();
        return new SyncRecord(
                last.owner(),
                last.address(),
                state.uuid(),
                state.metadataFileLocation(),
                copies,
                Optional.of(shown.metadataFileLocation()),
                catalogProperties.or(() -> Optional.of(EntryComparison.differences(shown, state))),
                false);
    }

    /** Adds the file that was written for the catalog, and deletes those of Firn's that it has long left behind. */
    private List<String> withCopy(List<String> older, TableMetadata shown) {
        String file = shown.metadataFileLocation();
        List<String> copies = new ArrayList<>(older);
        copies.remove(file);
        if (IS_COPY.doubt(file).isEmpty()) {
            copies.add(file);
        }
        while (copies.size() > KEPT_COPIES) {
            String oldest = copies.remove(0);
            DeletionGuard.delete(connection.volume(Urls.parent(oldest)), List.of(oldest), IS_COPY);
        }
        return copies;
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

    private SyncRecord register(TableMetadata state) {
        TableMetadata shown = connection.call(catalog -> (catalog instanceof FolderCatalog folder
                        ? folder.register(identifier, state)
                        : ((HasTableOperations) catalog.registerTable(identifier, state.metadataFileLocation()))
                                .operations())
                .current());
        // A server answers with what it made of the table. Any other catalog was asked again, and may have moved on.
        if (!takesWholeMetadata()) {
            return published(shown, Optional.empty(), List.of());
        } else if (!new EntryComparison(Optional.empty()).shows(shown, state)) {
            throw conflict();
        }
        return published(shown, Optional.empty(), withCopy(List.of(), shown));
    }

    /** Returns what the catalog shows afterwards. If that is not just the table, the entry must be judged again. */
    private TableMetadata commit(CatalogConnection.Loaded entry, TableMetadata next) {
        TableMetadata shown = connection.call(catalog -> {
            try {
                entry.operations().commit(entry.metadata(), next);
            } catch (CommitFailedException e) {
                throw conflict().causedBy(e);
            }
            return entry.operations().current();
        });
        if (!comparison.shows(shown, source.orElseThrow())) {
            throw conflict();
        }
        return shown;
    }

    private FirnException conflict() {
        return Conflicts.on("The synced table " + identifier);
    }
}
