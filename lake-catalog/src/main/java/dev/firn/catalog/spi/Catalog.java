package dev.firn.catalog.spi;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.catalog.internal.connection.CatalogConnections;
import dev.firn.catalog.internal.site.MetastoreSite;
import dev.firn.catalog.internal.upgrade.Bootstrap;
import dev.firn.catalog.spi.access.Roles;
import dev.firn.catalog.spi.access.User;
import dev.firn.catalog.spi.integration.CatalogIntegration;
import dev.firn.catalog.spi.job.Jobs;
import dev.firn.catalog.spi.metastore.Metastore;
import dev.firn.catalog.spi.object.Kinds;
import dev.firn.catalog.spi.object.ObjectKind;
import dev.firn.catalog.spi.object.ObjectKinds;
import dev.firn.catalog.spi.session.SessionLeases;
import dev.firn.catalog.spi.staging.Secrets;
import dev.firn.catalog.spi.staging.StoredJson;
import dev.firn.catalog.spi.staging.WriterTurn;
import dev.firn.catalog.spi.sync.CatalogSync;
import dev.firn.catalog.spi.table.MetadataFiles;
import dev.firn.volume.spi.OpenVolumes;
import dev.firn.volume.spi.location.StorageLocation;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.Stream;

/** The names and tables of one lakehouse. Thread-safe. Whoever opened the metastore and the volumes closes them. */
public final class Catalog {
    private static final int MAX_RUNS = 100;
    private static final int MAX_PAUSE_MILLIS = 500;

    private static final List<ObjectKind<?>> BUILT_IN = List.of(
            Kinds.DATABASE,
            Kinds.SCHEMA,
            Kinds.WAREHOUSE,
            Kinds.EXTERNAL_VOLUME,
            Kinds.TABLE,
            Kinds.ICEBERG_TABLE,
            Kinds.VIEW,
            CatalogIntegration.KIND,
            Roles.KIND,
            User.KIND);

    private final ObjectKinds kinds;
    private final Metastore metastore;
    private final OpenVolumes volumes;
    private final Clock clock;
    private final StoredJson json;
    private final CatalogConnections connections;
    private final CatalogSync sync = new CatalogSync(this);
    private final Jobs jobs;
    private volatile MetadataFiles metadataFiles = new MetadataFiles("");
    private volatile String id = "";
    private volatile String identity = "";

    private Catalog(Metastore metastore, OpenVolumes volumes, Clock clock, Secrets secrets, List<ObjectKind<?>> kinds) {
        this.kinds =
                new ObjectKinds(Stream.concat(BUILT_IN.stream(), kinds.stream()).toList());
        this.metastore = metastore;
        this.volumes = volumes;
        this.connections = new CatalogConnections(volumes);
        this.clock = clock;
        this.json = new StoredJson(secrets);
        this.jobs = new Jobs(metastore, json, clock);
    }

    /**
     * Opens a lakehouse, and gives an empty one its first objects.
     *
     * @param defaultVolume where new tables go that have no volume; tables that exist stay where they are
     */
    public static Catalog open(
            Metastore metastore, OpenVolumes volumes, Clock clock, Secrets secrets, StorageLocation defaultVolume) {
        return open(metastore, volumes, clock, secrets, previous -> defaultVolume, MetastoreSite.FIXED, List.of());
    }

    /**
     * As the other, with a default volume that may depend on the one that the lakehouse has had so far.
     *
     * @param site where the metastore is, which tells it from its copies
     */
    public static Catalog open(
            Metastore metastore,
            OpenVolumes volumes,
            Clock clock,
            Secrets secrets,
            Function<Optional<StorageLocation>, StorageLocation> defaultVolume,
            MetastoreSite site,
            List<ObjectKind<?>> kinds) {
        Catalog catalog = new Catalog(metastore, volumes, clock, secrets, kinds);
        Bootstrap.Opened opened = catalog.autocommit(
                Kinds.SYSADMIN, transaction -> Bootstrap.run(transaction, catalog, defaultVolume, site));
        catalog.id = opened.id();
        catalog.identity = opened.identity().id();
        catalog.metadataFiles = new MetadataFiles(catalog.identity);
        return catalog;
    }

    /** Starts a transaction. The role owns what it creates. */
    public Transaction begin(String role) {
        return new Transaction(this, role, newTurn(), Transaction.TurnUse.OWN);
    }

    /** Starts one of the runs of some work, whose turn the caller closes. */
    public Transaction begin(String role, WriterTurn turn) {
        return new Transaction(this, role, turn, Transaction.TurnUse.RUN);
    }

    /** Returns the turn for a piece of work that runs again after a conflict. */
    public WriterTurn newTurn() {
        return new WriterTurn(metastore, json, clock);
    }

    /** Runs work in a transaction of its own and commits it. After a conflict it runs again, from the start. */
    public <T> T autocommit(String role, Function<Transaction, T> work) {
        return autocommit(role, () -> {}, work);
    }

    /** As the other. {@code cancellation} throws if the work should not go on waiting for another writer's turn to end. */
    public <T> T autocommit(String role, Runnable cancellation, Function<Transaction, T> work) {
        try (WriterTurn turn = newTurn()) {
            for (int run = 1; ; run++) {
                turn.beforeRun(cancellation);
                try (Transaction transaction = begin(role, turn)) {
                    T result = work.apply(transaction);
                    transaction.commit(cancellation);
                    return result;
                } catch (FirnException e) {
                    if (e.code() != ErrorCode.CONFLICT || run == MAX_RUNS) {
                        throw e;
                    }
                }
                long pause = ThreadLocalRandom.current().nextLong(Math.min(10 * run, MAX_PAUSE_MILLIS));
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(pause));
            }
        }
    }

    public ObjectKinds kinds() {
        return kinds;
    }

    public Jobs jobs() {
        return jobs;
    }

    public SessionLeases sessionLeases() {
        return new SessionLeases(metastore, json, clock);
    }

    public Clock clock() {
        return clock;
    }

    public OpenVolumes volumes() {
        return volumes;
    }

    /** Returns the open outside catalogs, which whoever opened this closes. */
    public CatalogConnections connections() {
        return connections;
    }

    public CatalogSync sync() {
        return sync;
    }

    /** Returns the id of the lakehouse's identity, which its copies do not share. */
    public String identity() {
        return identity;
    }

    String id() {
        return id;
    }

    /** Fails if the metastore has lost commits. What deletes files asks first, as an earlier state reaches fewer. */
    public void requireWholeMetastore() {
        metastore.requireWhole();
    }

    Metastore metastore() {
        return metastore;
    }

    StoredJson json() {
        return json;
    }

    public MetadataFiles metadataFiles() {
        return metadataFiles;
    }
}
