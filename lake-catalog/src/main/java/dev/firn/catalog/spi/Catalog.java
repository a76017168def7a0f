package dev.firn.catalog.spi;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.catalog.internal.connection.CatalogConnections;
import dev.firn.catalog.spi.job.Jobs;
import dev.firn.catalog.spi.metastore.Metastore;
import dev.firn.catalog.spi.object.ObjectKinds;
import dev.firn.catalog.spi.staging.Secrets;
import dev.firn.catalog.spi.staging.Staging;
import dev.firn.catalog.spi.staging.StoredJson;
import dev.firn.catalog.spi.staging.WriterTurn;
import dev.firn.catalog.spi.table.MetadataFiles;
import dev.firn.volume.spi.OpenVolumes;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** The names and tables of one lakehouse. Thread-safe. Closing it leaves the metastore and the volumes open. */
public final class Catalog implements AutoCloseable {
    private static final int MAX_RUNS = 100;
    private static final Duration PAUSE_STEP = Duration.ofMillis(10);
    private static final Duration MAX_PAUSE = Duration.ofMillis(500);

    private final Metastore metastore;
    private final OpenVolumes volumes;
    private final Clock clock;
    private final StoredJson json;
    private final ObjectKinds kinds;
    private final Function<Transaction, List<Participant>> participants;
    private final CatalogConnections connections;
    private final Jobs jobs;
    private final Map<Class<?>, Object> shared = new ConcurrentHashMap<>();
    private volatile MetadataFiles metadataFiles = new MetadataFiles("");
    private volatile String id = "";
    private volatile String identity = "";

    /**
     * Makes a catalog that has read nothing yet. Other modules get theirs from {@code CatalogOpener}.
     *
     * @param participants makes those of a new transaction, which has only its catalog and its staging at that time
     */
    public Catalog(
            Metastore metastore,
            OpenVolumes volumes,
            Clock clock,
            Secrets secrets,
            ObjectKinds kinds,
            Function<Transaction, List<Participant>> participants) {
        this.metastore = metastore;
        this.volumes = volumes;
        this.clock = clock;
        this.json = new StoredJson(secrets);
        this.kinds = kinds;
        this.participants = participants;
        this.connections = new CatalogConnections(volumes);
        this.jobs = new Jobs(metastore, json, clock);
    }

    /** Takes the ids that the opening transaction has read or made. No table can be written before this call. */
    public void identify(String lakehouseId, String identityId) {
        id = lakehouseId;
        identity = identityId;
        metadataFiles = new MetadataFiles(identityId);
    }

    /** Starts a transaction. The role owns what it creates. */
    public Transaction begin(String role) {
        return new Transaction(this, role, newTurn(), Transaction.TurnUse.OWN);
    }

    /** Starts a transaction for one run of work that is retried. The caller closes the turn after the last run. */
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

    /**
     * Runs work as {@link #autocommit(String, Function)} does.
     *
     * @param cancellation throws if the work should stop waiting for another writer's turn to end
     */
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
                Backoff.pause(run, PAUSE_STEP, MAX_PAUSE);
            }
        }
    }

    public ObjectKinds kinds() {
        return kinds;
    }

    public Jobs jobs() {
        return jobs;
    }

    public Clock clock() {
        return clock;
    }

    public OpenVolumes volumes() {
        return volumes;
    }

    /** Returns the open external catalogs. */
    public CatalogConnections connections() {
        return connections;
    }

    /** Fails if the metastore has lost commits. Call it before deleting files: an earlier state refers to fewer of them. */
    public void requireWholeMetastore() {
        metastore.requireWhole();
    }

    public MetadataFiles metadataFiles() {
        return metadataFiles;
    }

    /** Returns the id of the lakehouse, which its copies share. */
    public String id() {
        return id;
    }

    /** Returns the id of the lakehouse's identity, which its copies do not share. */
    public String identity() {
        return identity;
    }

    /** Returns a staging on the metastore, which the caller closes. Bookkeeping outside a transaction commits through it. */
    public Staging newStaging() {
        return new Staging(metastore, json);
    }

    /** Returns the thread-safe object of a type that a feature keeps while the lakehouse is open, and makes it at first use. */
    public <T> T shared(Class<T> type, Function<Catalog, T> make) {
        return type.cast(shared.computeIfAbsent(type, unused -> make.apply(this)));
    }

    List<Participant> participants(Transaction transaction) {
        return participants.apply(transaction);
    }

    /** Closes the connections to external catalogs. */
    @Override
    public void close() {
        connections.close();
    }
}
