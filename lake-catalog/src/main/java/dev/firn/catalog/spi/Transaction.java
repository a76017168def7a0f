package dev.firn.catalog.spi;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.catalog.spi.access.Actor;
import dev.firn.catalog.spi.access.Grants;
import dev.firn.catalog.spi.access.Rights;
import dev.firn.catalog.spi.access.Roles;
import dev.firn.catalog.spi.ancestry.Ancestries;
import dev.firn.catalog.spi.ancestry.BatchIds;
import dev.firn.catalog.spi.ancestry.DeletedKeyTables;
import dev.firn.catalog.spi.ancestry.LoadedFiles;
import dev.firn.catalog.spi.external.CommitIntents;
import dev.firn.catalog.spi.external.ExternallyManagedTables;
import dev.firn.catalog.spi.external.LinkedDatabases;
import dev.firn.catalog.spi.external.TableRegistrations;
import dev.firn.catalog.spi.history.History;
import dev.firn.catalog.spi.history.HistoryPoint;
import dev.firn.catalog.spi.integration.CatalogIntegration;
import dev.firn.catalog.spi.metastore.Change;
import dev.firn.catalog.spi.metastore.Condition;
import dev.firn.catalog.spi.metastore.Metastore.Outcome;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.CatalogObjects;
import dev.firn.catalog.spi.object.Notes;
import dev.firn.catalog.spi.object.Owners;
import dev.firn.catalog.spi.object.PastNames;
import dev.firn.catalog.spi.ownership.OwnedFolders;
import dev.firn.catalog.spi.session.QueryIds;
import dev.firn.catalog.spi.session.StreamConsumption;
import dev.firn.catalog.spi.staging.Conflicts;
import dev.firn.catalog.spi.staging.Staging;
import dev.firn.catalog.spi.staging.WriterTurn;
import dev.firn.catalog.spi.table.DroppedTables;
import dev.firn.catalog.spi.table.IcebergTables;
import dev.firn.catalog.spi.table.TableClones;
import dev.firn.catalog.spi.table.Timelines;
import dev.firn.catalog.spi.upkeep.OrphanGracePeriod;
import dev.firn.catalog.spi.upkeep.Pins;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Staged changes to objects, tables and history, which commit together or not at all. It reads its own writes, over a
 * view of the lakehouse that is fixed by its first read. For one thread at a time; always close it.
 */
public final class Transaction implements AutoCloseable {
    private static final int MAX_ATTEMPTS = 200;
    private static final long MAX_PAUSE_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final Catalog catalog;
    private final WriterTurn turn;
    private final TurnUse turnUse;
    private final Staging staging;
    private final CatalogObjects objects;
    private final IcebergTables tables;
    private final ExternallyManagedTables outside;
    private final LinkedDatabases links;
    private final History history;
    private final QueryIds statements;
    private final Pins pins;
    private final OrphanGracePeriod grace;
    private final Ancestries ancestries;
    private final List<Runnable> afterCommit = new ArrayList<>();
    private final StreamConsumption consumption = new StreamConsumption();
    private @Nullable HistoryPoint start;
    private boolean ended;

    /** What a transaction is to the work that its turn serves. */
    enum TurnUse {
        /** All of it, so the turn ends with the transaction. */
        OWN,
        /** One of its runs. */
        RUN,
        /** A part of one run, which commits by itself. */
        PART
    }

    Transaction(Catalog catalog, String role, WriterTurn turn, TurnUse turnUse) {
        this.catalog = catalog;
        this.turn = turn;
        this.turnUse = turnUse;
        this.staging = new Staging(catalog.metastore(), catalog.json());
        this.links = new LinkedDatabases(this, staging, catalog);
        this.outside = new ExternallyManagedTables(this, staging, catalog);
        this.objects = new CatalogObjects(staging, catalog.kinds(), catalog.clock(), role, this::beforeDrop, links);
        this.tables = new IcebergTables(staging, objects, catalog.volumes(), catalog.metadataFiles(), outside);
        this.history = new History(staging, catalog.clock());
        this.statements = new QueryIds(staging, catalog.clock(), catalog.id());
        this.pins = new Pins(staging, objects, tables);
        this.grace = new OrphanGracePeriod(staging, catalog.clock());
        this.ancestries = new Ancestries(this, staging);
    }

    private void beforeDrop(CatalogObject<?> object) {
        tables.beforeDrop(object);
        notes().forget(object);
    }

    public CatalogObjects objects() {
        checkOpen();
        return objects;
    }

    /** Returns what an actor may do. {@link #objects} itself checks nothing: it is for Firn's own bookkeeping. */
    public Rights rights(Actor actor) {
        return new Rights(actor, objects(), grants(), roles());
    }

    public Grants grants() {
        checkOpen();
        return new Grants(staging, catalog.kinds());
    }

    public Roles roles() {
        checkOpen();
        return new Roles(staging);
    }

    public Owners owners() {
        checkOpen();
        return new Owners(staging);
    }

    public IcebergTables tables() {
        checkOpen();
        return tables;
    }

    public Notes notes() {
        checkOpen();
        return new Notes(staging, objects);
    }

    public ExternallyManagedTables outside() {
        return outside;
    }

    public TableRegistrations registrations() {
        return new TableRegistrations(this, staging, catalog.volumes());
    }

    public LinkedDatabases links() {
        return links;
    }

    public CommitIntents intents() {
        return new CommitIntents(this, staging);
    }

    public Ancestries ancestries() {
        checkOpen();
        return ancestries;
    }

    public BatchIds batches() {
        return new BatchIds(staging, ancestries());
    }

    public DeletedKeyTables deletedKeys() {
        checkOpen();
        return new DeletedKeyTables(this);
    }

    public LoadedFiles loadedFiles() {
        checkOpen();
        return new LoadedFiles(this);
    }

    public Timelines timelines() {
        checkOpen();
        return new Timelines(staging, objects, outside, catalog.clock());
    }

    public DroppedTables dropped() {
        return new DroppedTables(staging, objects, tables, timelines(), catalog.clock());
    }

    public TableClones clones() {
        return new TableClones(staging, tables, dropped());
    }

    public PastNames pastNames() {
        checkOpen();
        return new PastNames(staging, catalog.clock());
    }

    public QueryIds statements() {
        checkOpen();
        return statements;
    }

    public StreamConsumption consumption() {
        checkOpen();
        return consumption;
    }

    /** Returns the point of the first view that the transaction read, which this call takes if there was none. */
    public HistoryPoint start() {
        checkOpen();
        if (start == null) {
            start = new HistoryPoint(
                    catalog.clock().instant(),
                    OptionalLong.of(Math.min(staging.view().version(), staging.firstVersion())));
        }
        return start;
    }

    public History history() {
        checkOpen();
        return history;
    }

    public Pins pins() {
        checkOpen();
        return pins;
    }

    public OrphanGracePeriod grace() {
        checkOpen();
        return grace;
    }

    public OwnedFolders footprint() {
        checkOpen();
        return new OwnedFolders(staging, catalog.clock());
    }

    public Staging staging() {
        return staging;
    }

    /**
     * Starts a transaction for a part of this one's work that commits by itself, and whose conflict has all of the work
     * run again. They share a turn. Any thread may call this.
     */
    public Transaction beginPart(String role) {
        return new Transaction(catalog, role, turn, TurnUse.PART);
    }

    /** Hands back the turn of work that has failed, which would hold up the record of that. Any thread may call this. */
    public void giveUpTurn() {
        turn.close();
    }

    /** Runs one statement of several. It sees all that was committed before it, and if it throws, it alone is undone. */
    public <T> T statement(Supplier<T> work) {
        checkOpen();
        staging.releaseView();
        consumption.decline();
        Runnable undoObjects = staging.savepoint();
        Runnable undoTables = tables.savepoint();
        int actions = afterCommit.size();
        try {
            return work.get();
        } catch (RuntimeException | Error e) {
            undoObjects.run();
            undoTables.run();
            afterCommit.subList(actions, afterCommit.size()).clear();
            if (links.wasBehind()) {
                return statement(work);
            }
            noteConflict(e);
            throw e;
        } finally {
            staging.releaseView();
        }
    }

    /**
     * Commits, and ends the transaction whatever the outcome. Table changes that another commit overtook are applied
     * again where they are still right.
     *
     * @throws FirnException with CONFLICT if what this transaction depends on has changed, and with COMMIT_UNKNOWN if
     *     the outcome cannot be learnt; with any other code, nothing was committed
     */
    public void commit() {
        commit(() -> {});
    }

    /** As the other. {@code cancellation} throws if the commit should not go on waiting for another writer's turn to end. */
    public void commit(Runnable cancellation) {
        checkOpen();
        try {
            if (staging.changes().isEmpty() && !tables.hasChanges()) {
                return;
            }
            if (objects.anyOf(CatalogIntegration.KIND)) {
                Set<String> changed = changedObjects();
                afterCommit(() -> catalog.sync().afterCommit(changed));
            }
            WriterTurn.Writes writes = new WriterTurn.Writes(
                    with(staging.writtenKeys(), tables.changedKeys(true)),
                    with(staging.writtenKeys(), tables.changedKeys(false)));
            attemptUntilDone(writes, cancellation);
            if (turnUse == TurnUse.PART) {
                turn.wonPart(writes.all());
            } else {
                turn.won();
            }
        } catch (FirnException e) {
            noteConflict(e);
            throw e;
        } finally {
            close();
        }
        afterCommit.forEach(Runnable::run);
    }

    private void attemptUntilDone(WriterTurn.Writes writes, Runnable cancellation) {
        for (int attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
            turn.await(staging, writes, cancellation);
            long started = System.nanoTime();
            if (attempt(attempt) == Outcome.DONE) {
                return;
            }
            staging.releaseView();
            if (!turn.refused(attempt, tables.changedKeys(true))) {
                // An attempt takes a millisecond or a second, as the storage goes, and rivals collide unless they are
                // that far apart.
                long longest = Math.min((System.nanoTime() - started) * Math.min(4 * attempt, 12), MAX_PAUSE_NANOS);
                LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(longest + 1));
            }
        }
        throw Conflicts.on("A table of this transaction");
    }

    private void noteConflict(Throwable failure) {
        if (failure instanceof FirnException e && e.code() == ErrorCode.CONFLICT) {
            turn.lost(with(staging.overtakenKeys(), tables.changedKeys(true)));
        }
    }

    private static Set<String> with(List<String> keys, List<String> more) {
        return Stream.concat(keys.stream(), more.stream()).collect(Collectors.toSet());
    }

    /** Runs an action, which must not throw, if and when the staged changes have committed. */
    public void afterCommit(Runnable action) {
        afterCommit.add(action);
    }

    private Set<String> changedObjects() {
        Set<String> ids = new TreeSet<>(objects.changedIds());
        ids.addAll(tables.changedIds());
        return ids;
    }

    private Outcome attempt(int number) {
        Optional<String> broken = staging.brokenCondition();
        if (broken.isPresent()) {
            throw Conflicts.on(broken.get());
        }
        List<Condition> conditions = new ArrayList<>(staging.conditions());
        List<Change> changes = new ArrayList<>(staging.changes());
        grace.prepare(conditions);
        pins.prepare(conditions);
        Instant time = tables.prepare(conditions, changes, catalog.clock());
        List<Change> records = new ArrayList<>(statements.events(time));
        changes.addAll(pastNames().events(time));
        changes.addAll(ancestries.prepare());
        turn.prepare(staging, conditions, records, turnUse != TurnUse.PART);
        return intents().commit(conditions, changes, records, number, time);
    }

    private void checkOpen() {
        if (ended) {
            throw ErrorCode.INVALID_TRANSACTION_STATE.error("The transaction has ended");
        }
    }

    /** Ends the transaction, discarding whatever was not committed. */
    @Override
    public void close() {
        ended = true;
        staging.close();
        if (turnUse == TurnUse.OWN) {
            turn.close();
        }
    }
}
