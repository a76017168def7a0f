package dev.firn.catalog.spi;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.catalog.spi.history.History;
import dev.firn.catalog.spi.history.HistoryPoint;
import dev.firn.catalog.spi.metastore.Change;
import dev.firn.catalog.spi.metastore.Condition;
import dev.firn.catalog.spi.metastore.Metastore.Outcome;
import dev.firn.catalog.spi.object.CatalogMirror;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.object.DropListener;
import dev.firn.catalog.spi.object.UncheckedObjects;
import dev.firn.catalog.spi.staging.Conflicts;
import dev.firn.catalog.spi.staging.Staging;
import dev.firn.catalog.spi.staging.WriterTurn;
import dev.firn.catalog.spi.table.IcebergTables;
import dev.firn.catalog.spi.table.UnmanagedTables;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Staged changes to objects, tables and history, which commit together or not at all. It reads its own writes, over a
 * view of the lakehouse that is fixed by its first read. For one thread at a time; always close it.
 *
 * <p>Every other feature is a {@link Participant}, and is reached from its own class: {@code Pins.of(transaction)}.
 */
public final class Transaction implements AutoCloseable {
    private static final int MAX_ATTEMPTS = 200;
    private static final Duration MAX_PAUSE = Duration.ofSeconds(10);

    private final Catalog catalog;
    private final WriterTurn turn;
    private final TurnUse turnUse;
    private final Staging staging;
    private final UncheckedObjects objects;
    private final IcebergTables tables;

    private final History history;
    private final List<Participant> participants;

    private final List<Runnable> afterCommit = new ArrayList<>();

    private @Nullable HistoryPoint start;
    private boolean ended;

    /** How a transaction relates to the work that holds its {@link WriterTurn}. */
    enum TurnUse {
        /** The transaction is all of the work, so the turn ends with the transaction. */
        OWN,
        /** The transaction is one run of work that may be retried. */
        RUN,
        /** The transaction is a part of one run, and commits by itself. */
        PART
    }

    Transaction(Catalog catalog, String role, WriterTurn turn, TurnUse turnUse) {
        this.catalog = catalog;
        this.turn = turn;
        this.turnUse = turnUse;
        this.staging = catalog.newStaging();
        this.participants = catalog.participants(this);
        this.objects = new UncheckedObjects(
                staging, catalog.kinds(), catalog.clock(), role, participant(CatalogMirror.class), new Drops());
        this.tables = new IcebergTables(
                staging,
                objects,
                catalog.volumes(),
                catalog.metadataFiles(),
                participant(UnmanagedTables.class),
                catalog.clock());
        this.history = new History(staging, catalog.clock());
    }

    public Catalog catalog() {
        return catalog;
    }

    /** Returns the participant of a type. Each feature wraps this call in a static {@code of(transaction)}. */
    public <T> T participant(Class<T> type) {
        checkOpen();
        for (Participant participant : participants) {
            if (type.isInstance(participant)) {
                return type.cast(participant);
            }
        }
        throw new IllegalStateException(type.getSimpleName() + " takes no part in transactions");
    }

    /** Returns all the objects, with no check of privileges. */
    public UncheckedObjects objects() {
        checkOpen();
        return objects;
    }

    public IcebergTables tables() {
        checkOpen();
        return tables;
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

    /** Releases the turn after a failure, so that recording the failure need not wait. Any thread may call this. */
    public void giveUpTurn() {
        turn.close();
    }

    /** Runs one statement of several. It sees all that was committed before it, and if it throws, it alone is undone. */
    public <T> T statement(Supplier<T> work) {
        checkOpen();
        staging.releaseView();
        List<Runnable> undo = new ArrayList<>(List.of(staging.savepoint(), tables.savepoint()));
        participants.forEach(participant -> undo.add(participant.savepoint()));
        int actions = afterCommit.size();
        try {
            return work.get();
        } catch (RuntimeException | Error e) {
            undo.forEach(Runnable::run);
            afterCommit.subList(actions, afterCommit.size()).clear();
            if (participants.stream().anyMatch(Participant::repeatsStatement)) {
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

    /**
     * Commits as {@link #commit()} does.
     *
     * @param cancellation throws if the commit should stop waiting for another writer's turn to end
     */
    public void commit(Runnable cancellation) {
        checkOpen();
        try {
            if (staging.changes().isEmpty() && !tables.hasChanges()) {
                return;
            }
            participants.forEach(Participant::beforeCommit);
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
                Backoff.pause(Math.min(attempt, 3), Duration.ofNanos(4 * (System.nanoTime() - started)), MAX_PAUSE);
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

    private Outcome attempt(int number) {
        Optional<String> broken = staging.brokenCondition();
        if (broken.isPresent()) {
            throw Conflicts.on(broken.get());
        }
        List<Condition> conditions = new ArrayList<>(staging.conditions());
        List<Change> changes = new ArrayList<>(staging.changes());
        participants.forEach(participant -> participant.addConditions(conditions));
        Instant time = tables.prepare(conditions, changes);
        changes.addAll(objects.pastNames().events(time));
        CommitAttempt attempt = new CommitAttempt(number, time, conditions, changes, new ArrayList<>());
        participants.forEach(participant -> participant.addChanges(attempt));
        turn.prepare(staging, conditions, attempt.records(), turnUse != TurnUse.PART);
        return participant(CommitAttempt.Sender.class).send(attempt);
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

    private final class Drops implements DropListener {
        @Override
        public void beforeDrop(CatalogObject<?> object) {
            tables.beforeDrop(object);
            objects.notes().forget(object);
            participants.forEach(participant -> participant.beforeDrop(object));
        }

        @Override
        public void forgotten(CatalogObject<?> object) {
            participants.forEach(participant -> participant.forgotten(object));
        }
    }
}
