package dev.firn.catalog.spi.ancestry;

import dev.firn.catalog.spi.CommitAttempt;
import dev.firn.catalog.spi.Participant;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.ancestry.Ancestry.Mark;
import dev.firn.catalog.spi.iceberg.TableChange;
import dev.firn.catalog.spi.metastore.Change;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.staging.Staging;
import dev.firn.catalog.spi.table.IcebergTable;
import dev.firn.catalog.spi.table.Rollback;
import dev.firn.catalog.spi.table.Timelines;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;

/**
 * Stores the parts of each table's {@link Ancestry} that snapshot expiry removes from its metadata. A record of a write,
 * such as a batch id, carries the write's {@link Mark}, so a rollback need not change any record. A table that is written in turn, and never
 * rolled back, has no entry here.
 */
public final class Ancestries implements Participant {
    private final Transaction transaction;
    private final Staging staging;
    private final Set<Staged> staged = new LinkedHashSet<>();

    /** A snapshot whose parent is not the one numbered before it. */
    private record Fork(long sequence, long parent) {}

    /** A staged snapshot that was made again on top of another commit. */
    private record Move(long snapshot, long sequence) {}

    /** A mark of a staged snapshot, and the last sequence number that had been committed when it was staged. */
    private record Staged(String ownerId, Mark mark, long base) {}

    /** Changes nothing, and survives only commits that build on the snapshot that was read. */
    private record NoRollback() implements TableChange {
        @Override
        public void applyTo(Table table) {}

        @Override
        public boolean survives(TableMetadata read, TableOperations now) {
            TableMetadata current = now.current();
            Long at = current.currentSnapshot() == null
                    ? null
                    : current.currentSnapshot().snapshotId();
            while (at != null && read.snapshot(at) == null && current.snapshot(at) != null) {
                at = current.snapshot(at).parentId();
            }
            return (at == null ? Timelines.EMPTY : at) == IcebergTable.version(read);
        }
    }

    public Ancestries(Transaction transaction) {
        this.transaction = transaction;
        this.staging = transaction.staging();
    }

    /** Returns the ancestries as a transaction sees them. */
    public static Ancestries of(Transaction transaction) {
        return transaction.participant(Ancestries.class);
    }

    /** Returns the ancestry of a state of a table. */
    public Ancestry ancestry(IcebergTable table) {
        NavigableMap<Long, Long> forks = knownForks(table);
        Map<Long, Long> moves = new HashMap<>();
        Ancestry ancestry = new Ancestry(table.metadata(), forks, moves);
        if (!ancestry.isWhole()) {
            Stream.concat(staging.scan(movesPrefix(table.owner()), Move.class).stream(), moves(table))
                    .forEach(move -> moves.put(move.snapshot(), move.sequence()));
        }
        return ancestry;
    }

    /** Returns the mark of the write that has just left a table in this state. */
    public Mark mark(IcebergTable table) {
        Mark mark = Mark.of(table.metadata().currentSnapshot());
        long base = table.committedMetadata().lastSequenceNumber();
        if (mark.sequence() > base) {
            staged.add(new Staged(table.owner().id(), mark, base));
        }
        return mark;
    }

    /** Returns the snapshot that a write made, unless it has expired. */
    public Optional<Snapshot> snapshot(IcebergTable table, Mark write) {
        long sequence = staging.get(movesPrefix(table.owner()) + write.snapshot(), Move.class)
                .map(Move::sequence)
                .orElse(write.sequence());
        return table.metadata().snapshots().stream()
                .filter(snapshot -> snapshot.sequenceNumber() == sequence)
                .findFirst();
    }

    /** Makes the commit fail if another rolls the table back. A writer that repeats a rolled-back write needs this. */
    public void requireNoRollback(CatalogObject<?> owner) {
        IcebergTable table = transaction.tables().load(owner);
        if (!table.changes().contains(new NoRollback())) {
            transaction.tables().change(table, new NoRollback());
        }
    }

    /** Returns marks by the number of the commit that made them current, for writes that were stored without one. */
    public NavigableMap<Long, Mark> byCommit(IcebergTable table) {
        NavigableMap<Long, Mark> marks = new TreeMap<>();
        if (table.origin().isEmpty()) {
            transaction.tables().timelines().since(table.owner(), Instant.MIN).stream()
                    .filter(state -> table.has(state.snapshot()))
                    .forEach(state ->
                            marks.put(state.commit(), Mark.of(table.metadata().snapshot(state.snapshot()))));
        }
        return marks;
    }

    /** Adds what a commit must store of the tables that it changes, as they are in the view of this attempt. */
    @Override
    public void addChanges(CommitAttempt attempt) {
        List<Change> changes = attempt.changes();
        for (IcebergTable table : transaction.tables().staged()) {
            CatalogObject<?> owner = table.owner();
            moves(table).forEach(move -> changes.add(put(movesPrefix(owner) + move.snapshot(), move)));
            NavigableMap<Long, Long> forks = forks(table.committedMetadata());
            forks.putAll(forks(table.metadata()));
            if (new Ancestry(table.metadata(), forks, Map.of()).isWhole()) {
                continue;
            }
            List<Fork> stored = staging.scan(forksPrefix(owner), Fork.class);
            stored.forEach(fork -> forks.remove(fork.sequence()));
            forks.forEach(
                    (sequence, parent) -> changes.add(put(forksPrefix(owner) + sequence, new Fork(sequence, parent))));
            if (stored.isEmpty() && table.origin().isEmpty()) {
                changes.addAll(BatchIds.of(transaction).markAll(table));
            }
        }
    }

    private Change put(String key, Object value) {
        return new Change.Put(key, staging.json().write(value));
    }

    private Stream<Move> moves(IcebergTable table) {
        long base = table.committedMetadata().lastSequenceNumber();
        return staged.stream()
                .filter(each -> each.ownerId().equals(table.owner().id()) && each.base() != base)
                .map(each -> new Move(each.mark().snapshot(), each.mark().sequence() + base - each.base()));
    }

    /** Returns the forks that a table's metadata still shows, and those that were stored before it forgot them. */
    private NavigableMap<Long, Long> knownForks(IcebergTable table) {
        NavigableMap<Long, Long> forks = forks(table.metadata());
        staging.scan(forksPrefix(table.owner()), Fork.class).forEach(fork -> forks.put(fork.sequence(), fork.parent()));
        return forks;
    }

    private static NavigableMap<Long, Long> forks(TableMetadata metadata) {
        NavigableMap<Long, Long> forks = new TreeMap<>();
        for (Snapshot snapshot : metadata.snapshots()) {
            Optional<Long> parent = Rollback.isToEmpty(snapshot)
                    ? Optional.of(0L)
                    : Optional.ofNullable(snapshot.parentId())
                            .map(metadata::snapshot)
                            .map(Snapshot::sequenceNumber);
            parent.filter(sequence -> sequence < snapshot.sequenceNumber() - 1)
                    .ifPresent(sequence -> forks.put(snapshot.sequenceNumber(), sequence));
        }
        return forks;
    }

    /** Makes the marks of a table mean the same in its clone. */
    void copy(IcebergTable source, CatalogObject<?> clone) {
        Map<Long, Long> forks = knownForks(source);
        if (transaction.tables().load(clone).snapshot().isEmpty()) {
            // Its first snapshot will have no parent to show that it descends from none of the source's.
            forks.put(source.metadata().lastSequenceNumber() + 1, 0L);
        }
        forks.forEach((sequence, parent) ->
                staging.put(forksPrefix(clone) + sequence, new Fork(sequence, parent), clone.title()));
        staging.scan(movesPrefix(source.owner()), Move.class)
                .forEach(move -> staging.put(movesPrefix(clone) + move.snapshot(), move, clone.title()));
    }

    /** Forgets all that is remembered of the writes to an object's table. */
    @Override
    public void forgotten(CatalogObject<?> owner) {
        Stream.of(prefix(owner), BatchIds.prefix(owner), LoadedFiles.prefix(owner), LoadedFiles.slotsPrefix(owner))
                .flatMap(prefix -> staging.view().scan(prefix).stream())
                .forEach(entry -> staging.delete(entry.key(), owner.title()));
    }

    private static String forksPrefix(CatalogObject<?> owner) {
        return prefix(owner) + "fork/";
    }

    private static String movesPrefix(CatalogObject<?> owner) {
        return prefix(owner) + "move/";
    }

    static String prefix(CatalogObject<?> owner) {
        return "ancestry/" + owner.id() + "/";
    }
}
