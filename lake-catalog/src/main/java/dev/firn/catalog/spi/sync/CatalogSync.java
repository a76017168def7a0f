package dev.firn.catalog.spi.sync;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.catalog.spi.Catalog;
import dev.firn.catalog.spi.Participant;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.external.ExternallyManagedTables;
import dev.firn.catalog.spi.integration.CatalogIntegration;
import dev.firn.catalog.spi.integration.TableAddress;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.InheritedParameter;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.object.ObjectParameter;
import dev.firn.catalog.spi.object.UncheckedObjects;
import dev.firn.catalog.spi.ownership.LakehouseIdentity;
import dev.firn.catalog.spi.ownership.OwnedFolders;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.volume.spi.Volume;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Publishes managed tables in the catalogs that their CATALOG_SYNC names. It compares states and keeps no queue, so one
 * run makes up for any number that failed. Thread-safe.
 */
public final class CatalogSync {
    /** The name of the procedure that calls {@link #reset}. */
    public static final String PROCEDURE = "SYSTEM$RESET_CATALOG_SYNC";

    private static final String PREFIX = "synced/";
    private static final String SUBJECT = "A synced table";
    private static final int ATTEMPTS = 3;

    /** After a failure, commits leave the catalog alone for so many times as long as it held them up. */
    private static final int REST_FACTOR = 20;

    private static final Logger LOG = LoggerFactory.getLogger(CatalogSync.class);

    private final Catalog catalog;
    private final Map<Name, Instant> restUntil = new ConcurrentHashMap<>();

    private CatalogSync(Catalog catalog) {
        this.catalog = catalog;
    }

    /** Returns the publisher of an open lakehouse. */
    public static CatalogSync of(Catalog catalog) {
        return catalog.shared(CatalogSync.class, CatalogSync::new);
    }

    /** Returns the participant that publishes what a transaction has changed, once it has committed. */
    public static Participant participant(Transaction transaction) {
        return new Participant() {
            @Override
            public void beforeCommit() {
                if (transaction.objects().anyOf(CatalogIntegration.KIND)) {
                    Set<String> changed = new TreeSet<>(transaction.objects().changedIds());
                    changed.addAll(transaction.tables().changedIds());
                    transaction.afterCommit(() -> of(transaction.catalog()).afterCommit(changed));
                }
            }
        };
    }

    /** Publishes what a commit has changed of these objects. A failure is left for {@link #catchUp}. */
    private void afterCommit(Set<String> ids) {
        if (ids.isEmpty()) {
            return;
        }
        try {
            boolean all = catalog.autocommit(
                    Kinds.SYSADMIN, transaction -> ids.stream().anyMatch(id -> isContainer(id, transaction)));
            for (String id : all ? catalog.autocommit(Kinds.SYSADMIN, CatalogSync::candidates) : ids) {
                syncQuietly(id);
            }
        } catch (RuntimeException e) {
            LOG.warn("CATALOG_SYNC is behind", e);
        }
    }

    /** A change to a container can change the names and the parameters of all the tables in it. */
    private static boolean isContainer(String id, Transaction transaction) {
        return id.equals(UncheckedObjects.ACCOUNT_ID)
                || transaction
                        .objects()
                        .byId(id)
                        .filter(object -> object.name().parts().size() < 3)
                        .isPresent();
    }

    private void syncQuietly(String id) {
        Instant began = catalog.clock().instant();
        Set<Name> asked = new HashSet<>();
        try {
            sync(id, false, integration -> {
                asked.add(integration);
                return !began.isBefore(restUntil.getOrDefault(integration, began));
            });
        } catch (FirnException e) {
            Instant now = catalog.clock().instant();
            Duration lost = Duration.between(began, now);
            if (lost.toSeconds() > 1) {
                asked.forEach(integration -> restUntil.put(integration, now.plus(lost.multipliedBy(REST_FACTOR))));
            }
            LOG.warn("CATALOG_SYNC is behind: {}", e.problem());
        }
    }

    /** Checks every table of an integration against its catalog, and throws the first failure once all were tried. */
    public void catchUp(Name integration) {
        List<FirnException> failures = new ArrayList<>();
        for (String id : catalog.autocommit(Kinds.SYSADMIN, CatalogSync::candidates)) {
            try {
                sync(id, true, integration::equals);
            } catch (FirnException e) {
                failures.add(e);
            }
        }
        if (!failures.isEmpty()) {
            throw failures.get(0);
        }
        restUntil.remove(integration);
    }

    private static Set<String> candidates(Transaction transaction) {
        Set<String> ids = new TreeSet<>();
        transaction.staging().scan(PREFIX, SyncRecord.class).forEach(synced -> ids.add(synced.owner()));
        transaction
                .tables()
                .dropped()
                .kept()
                .forEach(table -> ids.add(table.owner().id()));
        return ids;
    }

    /** Returns the integration that an object's table is published in. */
    public static Optional<Name> integration(CatalogObject<?> owner, Transaction transaction) {
        boolean published =
                transaction.objects().kinds().has(owner, ObjectKind.Flag.STORED_ROWS) && !owner.isTemporary();
        return Optional.of(owner)
                .filter(any -> published
                        && ExternallyManagedTables.of(transaction).origin(owner).isEmpty())
                .map(any -> InheritedParameter.of(ObjectParameter.CATALOG_SYNC, owner, transaction.objects())
                        .value())
                .filter(name -> !name.isEmpty())
                .map(Name::parse);
    }

    /** Returns the objects whose tables are to be published in an integration. */
    public static List<CatalogObject<?>> users(Name integration, Transaction transaction) {
        return candidates(transaction).stream()
                .<CatalogObject<?>>flatMap(id -> transaction.objects().byId(id).stream())
                .filter(owner -> integration(owner, transaction).equals(Optional.of(integration)))
                .toList();
    }

    /** Returns the entries in an integration's catalog that another engine has changed. */
    public static List<TableAddress> stopped(Name integration, Transaction transaction) {
        return stoppedIn(integration, transaction).map(SyncRecord::address).toList();
    }

    private static Stream<SyncRecord> stoppedIn(Name integration, Transaction transaction) {
        return transaction.staging().scan(PREFIX, SyncRecord.class).stream()
                .filter(synced ->
                        synced.stopped() && synced.address().integration().equals(integration));
    }

    /** Discards what other engines have committed to an entry, so that its table can be published again. */
    public static void reset(Name integration, String entry, Transaction transaction) {
        SyncRecord synced = stoppedIn(integration, transaction)
                .filter(found -> found.address().toString().equalsIgnoreCase(entry))
                .findFirst()
                .orElseThrow(() -> ErrorCode.OBJECT_NOT_FOUND
                        .error("CATALOG_SYNC has not stopped for " + entry + " in the catalog of " + integration)
                        .withRemedy("DESCRIBE CATALOG INTEGRATION lists the tables for which it has."));
        copy(synced, transaction).discard();
        forget(synced, transaction);
        // The table gets a new metadata file, from which no discarded state descends.
        transaction
                .objects()
                .byId(synced.owner())
                .flatMap(transaction.tables()::find)
                .ifPresent(table -> transaction.tables().change(table, iceberg -> {}));
    }

    /** A dynamic table that was never computed would pass for one whose query gives no rows. */
    private static Optional<TableAddress> wanted(String id, Transaction transaction) {
        UncheckedObjects objects = transaction.objects();
        return objects.byId(id)
                .flatMap(owner -> integration(owner, transaction)
                        .flatMap(name -> objects.find(CatalogIntegration.KIND, name))
                        .flatMap(integration -> transaction
                                .tables()
                                .find(owner)
                                .filter(table -> owner.is(Kinds.TABLE)
                                        || table.snapshot().isPresent())
                                .map(table -> new TableAddress(
                                        integration.name(),
                                        table.root().volumeId(),
                                        namespace(owner.name(), integration.definition()),
                                        owner.name().last().toLowerCase(Locale.ROOT)))));
    }

    private static List<String> namespace(Name table, CatalogIntegration integration) {
        List<String> parts = table.parts();
        String schema = parts.get(0).equals(Kinds.MAIN.last()) ? parts.get(1) : parts.get(0) + "_" + parts.get(1);
        return integration.namespace().isEmpty() ? List.of(schema.toLowerCase(Locale.ROOT)) : integration.namespace();
    }

    /** After a conflict, another publisher may have been overtaken by this one, so the catalog is checked again. */
    private void sync(String id, boolean verify, Predicate<Name> reachable) {
        Optional<SyncRecord> stopped = Optional.empty();
        for (int attempt = 1; attempt <= ATTEMPTS; attempt++) {
            try (Transaction transaction = catalog.begin(Kinds.SYSADMIN)) {
                Optional<SyncRecord> found = sync(id, verify || attempt > 1, reachable, transaction);
                transaction.commit();
                stopped = found;
                break;
            } catch (FirnException e) {
                if (e.code() != ErrorCode.CONFLICT) {
                    throw e;
                }
            }
        }
        stopped.map(SyncRecord::address).ifPresent(address -> {
            throw ErrorCode.INVALID_STATE
                    .error("Another engine has committed to " + address + " in the catalog of " + address.integration()
                            + ", so CATALOG_SYNC has stopped for it, and leaves it as it is")
                    .on(address.integration())
                    .withRemedy("Copy what you need from there. Then SELECT " + PROCEDURE + "('" + address.integration()
                            + "', '" + address + "') discards that engine's changes.");
        });
    }

    /** Returns the record of the entry that is in the way, if another engine has changed one. */
    private static Optional<SyncRecord> sync(
            String id, boolean verify, Predicate<Name> reachable, Transaction transaction) {
        Optional<SyncRecord> last = transaction.staging().get(PREFIX + id, SyncRecord.class);
        Optional<TableAddress> wanted = wanted(id, transaction);
        if (last.isPresent() && !wanted.equals(Optional.of(last.get().address()))) {
            if (!reachable.test(last.get().address().integration())) {
                return Optional.empty();
            }
            Optional<SyncRecord> stays = withdraw(last.get(), transaction);
            if (stays.isPresent()) {
                return stays;
            }
            last = Optional.empty();
        }
        if (wanted.isPresent()) {
            IcebergTable table =
                    transaction.tables().load(transaction.objects().byId(id).orElseThrow());
            boolean upToDate = last.map(SyncRecord::metadataLocation).equals(Optional.of(table.metadataLocation()));
            if ((verify || !upToDate) && reachable.test(wanted.get().integration())) {
                return publish(table, wanted.get(), last, transaction);
            }
        }
        return Optional.empty();
    }

    private static Optional<SyncRecord> withdraw(SyncRecord synced, Transaction transaction) {
        TableAddress address = synced.address();
        boolean exists = transaction
                        .objects()
                        .find(CatalogIntegration.KIND, address.integration())
                        .isPresent()
                && transaction.objects().byId(address.volumeId()).isPresent();
        Optional<SyncRecord> stays = exists ? copy(synced, transaction).withdraw() : Optional.empty();
        stays.ifPresentOrElse(
                stopped -> record(Optional.of(synced), stopped, transaction), () -> forget(synced, transaction));
        return stays;
    }

    private static Optional<SyncRecord> publish(
            IcebergTable table, TableAddress address, Optional<SyncRecord> last, Transaction transaction) {
        if (last.isEmpty()) {
            // The table that had the name before may have been dropped, replaced or renamed in the same commit.
            Optional<SyncRecord> stays = transaction.staging().scan(PREFIX, SyncRecord.class).stream()
                    .filter(other -> other.address().integration().equals(address.integration())
                            && other.address().identifier().equals(address.identifier())
                            && !wanted(other.owner(), transaction).equals(Optional.of(other.address())))
                    .findFirst()
                    .flatMap(other -> withdraw(other, transaction));
            if (stays.isPresent()) {
                return stays;
            }
        }
        SyncRecord synced = copy(last.orElse(SyncRecord.unpublished(table, address)), transaction)
                .publish(table.name());
        record(last, synced, transaction);
        return Optional.of(synced).filter(SyncRecord::stopped);
    }

    /** A copy of the lakehouse leaves the original's entries alone. */
    private static PublishedEntry copy(SyncRecord synced, Transaction transaction) {
        LakehouseIdentity.of(transaction.staging())
                .requireOwn(transaction
                        .objects()
                        .require(CatalogIntegration.KIND, synced.address().integration()));
        Optional<CatalogObject<?>> owner = transaction.objects().liveOrDropped(synced.owner());
        return new PublishedEntry(
                ExternallyManagedTables.of(transaction).connect(synced.address()),
                synced,
                ExternallyManagedTables.of(transaction).files(synced.address().volumeId()),
                owner.flatMap(transaction.tables().dropped()::tableOf).map(IcebergTable::metadata));
    }

    /** Upkeep keeps the files of the state that the catalog shows, be it another engine's. */
    private static void record(Optional<SyncRecord> last, SyncRecord synced, Transaction transaction) {
        if (last.equals(Optional.of(synced))) {
            return;
        }
        String volumeId = synced.address().volumeId();
        Volume volume = ExternallyManagedTables.of(transaction).files(volumeId);
        Optional<String> kept = synced.stopped()
                ? synced.shownAt()
                        .filter(file -> file.startsWith(volume.root())
                                && volume.find(file).isPresent())
                : Optional.of(synced.metadataLocation());
        transaction.staging().put(PREFIX + synced.owner(), synced, SUBJECT);
        kept.ifPresent(file -> transaction
                .tables()
                .folders()
                .lend(synced.owner(), OwnedFolders.Loan.SYNC, new OwnedFolders.Root(volumeId, file)));
        // What looks like another engine's commit may be a later one of the table's own.
        transaction
                .objects()
                .byId(synced.owner())
                .flatMap(transaction.tables()::find)
                .ifPresent(transaction.tables()::requireUnmoved);
    }

    private static void forget(SyncRecord synced, Transaction transaction) {
        transaction.staging().delete(PREFIX + synced.owner(), SUBJECT);
        transaction.tables().folders().recall(synced.owner(), OwnedFolders.Loan.SYNC);
    }
}
