package dev.firn.catalog.internal.sync;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Name;
import dev.firn.catalog.internal.Catalog;
import dev.firn.catalog.internal.Transaction;
import dev.firn.catalog.internal.integration.Connection;
import dev.firn.catalog.internal.integration.Integration;
import dev.firn.catalog.internal.integration.Proposal;
import dev.firn.catalog.internal.object.CatalogObject;
import dev.firn.catalog.internal.object.CatalogObjects;
import dev.firn.catalog.internal.object.Inherited;
import dev.firn.catalog.internal.object.Kinds;
import dev.firn.catalog.internal.object.ObjectParameter;
import dev.firn.catalog.internal.table.IcebergTable;
import dev.firn.catalog.internal.upkeep.Footprint;
import dev.firn.volume.internal.Urls;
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

/**
 * Publishes managed tables in the catalogs that their CATALOG_SYNC names. It compares states and keeps no queue, so one
 * run makes up for any number that failed. Thread-safe.
 */
public final class CatalogSync {
    private static final String PREFIX = "synced/";
    private static final int ATTEMPTS = 3;
    private static final int KEPT_COPIES = 20;

    /** After a failure, commits leave the catalog alone for so many times as long as it held them up. */
    private static final int REST_FACTOR = 20;

    private static final System.Logger LOG = System.getLogger(CatalogSync.class.getName());

    private final Catalog catalog;
    private final Map<Name, Instant> restUntil = new ConcurrentHashMap<>();

    /**
     * What a catalog was last given of a table.
     *
     * @param copies the metadata files that were written for the catalog alone, oldest first
     */
    private record Synced(
            String owner, Proposal.Address address, String uuid, String metadataLocation, List<String> copies) {}

    public CatalogSync(Catalog catalog) {
        this.catalog = catalog;
    }

    /** Publishes what a commit has changed of these objects. A failure is left for {@link #catchUp}. */
    public void afterCommit(Set<String> ids) {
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
            LOG.log(System.Logger.Level.WARNING, "CATALOG_SYNC is behind", e);
        }
    }

    /** What a container holds takes its name and its parameters from it. */
    private static boolean isContainer(String id, Transaction transaction) {
        return id.equals(CatalogObjects.ACCOUNT_ID)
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
            LOG.log(System.Logger.Level.WARNING, "CATALOG_SYNC is behind: " + e.problem());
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
        transaction.staging().scan(PREFIX, Synced.class).forEach(synced -> ids.add(synced.owner()));
        transaction.dropped().kept().forEach(table -> ids.add(table.owner().id()));
        return ids;
    }

    /** Returns the integration that an object's table is published in. */
    public static Optional<Name> integration(CatalogObject<?> owner, Transaction transaction) {
        boolean published = (owner.is(Kinds.TABLE) || owner.kind().equals("DYNAMIC TABLE")) && !owner.isTemporary();
        return Optional.of(owner)
                .filter(any -> published && transaction.outside().origin(owner).isEmpty())
                .map(any -> Inherited.of(ObjectParameter.CATALOG_SYNC, owner, transaction.objects())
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

    /** A dynamic table that was never computed would pass for one whose query gives no rows. */
    private static Optional<Proposal.Address> wanted(String id, Transaction transaction) {
        CatalogObjects objects = transaction.objects();
        return objects.byId(id)
                .flatMap(owner -> integration(owner, transaction)
                        .flatMap(name -> objects.find(Integration.KIND, name))
                        .flatMap(integration -> transaction
                                .tables()
                                .find(owner)
                                .filter(table -> owner.is(Kinds.TABLE)
                                        || table.snapshot().isPresent())
                                .map(table -> new Proposal.Address(
                                        integration.name(),
                                        table.root().volumeId(),
                                        namespace(owner.name(), integration.definition()),
                                        owner.name().last().toLowerCase(Locale.ROOT)))));
    }

    private static List<String> namespace(Name table, Integration integration) {
        List<String> parts = table.parts();
        String schema = parts.get(0).equals(Kinds.MAIN.last()) ? parts.get(1) : parts.get(0) + "_" + parts.get(1);
        return integration.namespace().isEmpty() ? List.of(schema.toLowerCase(Locale.ROOT)) : integration.namespace();
    }

    /** After a conflict, another publisher may have been overtaken by this one, so the catalog is checked again. */
    private void sync(String id, boolean verify, Predicate<Name> reachable) {
        for (int attempt = 1; attempt <= ATTEMPTS; attempt++) {
            try (Transaction transaction = catalog.begin(Kinds.SYSADMIN)) {
                sync(id, verify || attempt > 1, reachable, transaction);
                transaction.commit();
                return;
            } catch (FirnException e) {
                if (e.code() != ErrorCode.CONFLICT) {
                    throw e;
                }
            }
        }
    }

    private void sync(String id, boolean verify, Predicate<Name> reachable, Transaction transaction) {
        Optional<Synced> last = transaction.staging().get(PREFIX + id, Synced.class);
        Optional<Proposal.Address> wanted = wanted(id, transaction);
        if (last.isPresent() && !wanted.equals(Optional.of(last.get().address()))) {
            if (!reachable.test(last.get().address().integration())) {
                return;
            }
            withdraw(last.get(), transaction);
            last = Optional.empty();
        }
        if (wanted.isPresent()) {
            IcebergTable table =
                    transaction.tables().load(transaction.objects().byId(id).orElseThrow());
            boolean upToDate = last.map(Synced::metadataLocation).equals(Optional.of(table.metadataLocation()));
            if ((verify || !upToDate) && reachable.test(wanted.get().integration())) {
                publish(table, wanted.get(), last, transaction);
            }
        }
    }

    private static void withdraw(Synced synced, Transaction transaction) {
        Proposal.Address address = synced.address();
        if (transaction.objects().find(Integration.KIND, address.integration()).isPresent()
                && transaction.objects().byId(address.volumeId()).isPresent()) {
            new Copy(transaction.outside().connect(address), address).withdraw(synced.uuid());
        }
        transaction.staging().delete(PREFIX + synced.owner(), "A synced table");
        transaction.footprint().recall(synced.owner(), Footprint.Loan.SYNC);
    }

    private void publish(IcebergTable table, Proposal.Address address, Optional<Synced> last, Transaction transaction) {
        String id = table.owner().id();
        if (last.isEmpty()) {
            // The table that had the name before may have been dropped, replaced or renamed in the same commit.
            transaction.staging().scan(PREFIX, Synced.class).stream()
                    .filter(other -> other.address().integration().equals(address.integration())
                            && other.address().identifier().equals(address.identifier())
                            && !wanted(other.owner(), transaction).equals(Optional.of(other.address())))
                    .forEach(other -> withdraw(other, transaction));
        }
        Connection connection = transaction.outside().connect(address);
        Optional<String> written = new Copy(connection, address).publish(table);
        List<String> copies = new ArrayList<>(last.map(Synced::copies).orElse(List.of()));
        written.filter(file -> !copies.contains(file)).ifPresent(copies::add);
        while (copies.size() > KEPT_COPIES) {
            connection.volume(Urls.parent(copies.get(0))).delete(copies.remove(0));
        }
        Synced synced = new Synced(id, address, table.metadata().uuid(), table.metadataLocation(), copies);
        if (!last.equals(Optional.of(synced))) {
            transaction.staging().put(PREFIX + id, synced, table.owner().title());
            transaction.footprint().lend(id, Footprint.Loan.SYNC, table.root());
            transaction.tables().requireUnmoved(table);
        }
    }
}
