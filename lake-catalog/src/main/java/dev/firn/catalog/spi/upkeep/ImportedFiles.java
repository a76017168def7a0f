package dev.firn.catalog.spi.upkeep;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.external.ExternallyManagedTables;
import dev.firn.catalog.spi.iceberg.FileNames;
import dev.firn.catalog.spi.integration.CatalogIntegration;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.ownership.OwnedFolders;
import dev.firn.catalog.spi.staging.Staging;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.catalog.spi.table.TableOrigin;
import dev.firn.catalog.spi.table.TablePointer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The tables that may hold files outside any table's folder, as after Spark's {@code add_files}: the externally managed
 * ones, and the managed ones that have taken files from elsewhere, which are marked. Only their metadata names those files.
 */
public final class ImportedFiles {
    private static final Logger LOG = LoggerFactory.getLogger(ImportedFiles.class);

    private ImportedFiles() {}

    /** Returns the metadata files of the tables, dropped ones too, that are given by such a file. */
    public static List<OwnedFolders.Root> givenByFile(Staging staging) {
        return Stream.of(TablePointer.key(""), TablePointer.droppedKey(""))
                .flatMap(prefix -> staging.scan(prefix, TablePointer.class).stream())
                .filter(pointer -> pointer.origin().filter(TableOrigin::isFile).isPresent())
                .map(pointer -> new OwnedFolders.Root(pointer.volumeId(), pointer.metadataLocation()))
                .toList();
    }

    /**
     * Returns the tables of external catalogs that lie in a folder which this lakehouse made, as when another engine has
     * registered a managed table's metadata file. A catalog that cannot be asked is passed over, so that its outage stops
     * no upkeep.
     */
    public static List<IcebergTable> inOwnFolders(Transaction transaction, Runnable carryOn) {
        Set<String> folders = transaction.tables().folders().folders().stream()
                .map(folder -> FileNames.name(folder.location()))
                .collect(Collectors.toSet());
        List<IcebergTable> tables = new ArrayList<>();
        for (CatalogObject<CatalogIntegration> integration :
                transaction.objects().list(CatalogIntegration.KIND)) {
            try {
                for (CatalogObject<?> owner :
                        ExternallyManagedTables.of(transaction).users(integration.name())) {
                    carryOn.run();
                    table(owner, transaction)
                            .filter(table -> folders.contains(
                                    FileNames.name(table.metadata().location())))
                            .ifPresent(tables::add);
                }
            } catch (FirnException e) {
                carryOn.run();
                LOG.info("Upkeep passes over the tables of {}", integration.name(), e);
            }
        }
        return tables;
    }

    /** Reports each file of these tables, and throws if one of them cannot be read. */
    static void walk(Transaction transaction, Consumer<String> reach) {
        ReachableFiles files = new ReachableFiles(reach);
        for (CatalogObject<?> owner : owners(transaction)) {
            table(owner, transaction).ifPresent(table -> files.walkWhatIsLeft(table.metadata(), table.io()));
        }
    }

    private static Optional<IcebergTable> table(CatalogObject<?> owner, Transaction transaction) {
        try {
            return transaction.tables().dropped().tableOf(owner);
        } catch (FirnException e) {
            // A table that its catalog has dropped holds no file.
            if (e.code() == ErrorCode.OBJECT_NOT_FOUND) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private static List<CatalogObject<?>> owners(Transaction transaction) {
        List<CatalogObject<?>> owners = new ArrayList<>();
        transaction
                .objects()
                .list(CatalogIntegration.KIND)
                .forEach(integration ->
                        owners.addAll(ExternallyManagedTables.of(transaction).users(integration.name())));
        transaction
                .tables()
                .imports()
                .all()
                .forEach(id -> transaction.objects().liveOrDropped(id).ifPresent(owners::add));
        return owners;
    }
}
