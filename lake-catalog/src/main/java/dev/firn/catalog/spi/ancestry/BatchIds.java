package dev.firn.catalog.spi.ancestry;

import dev.firn.api.ErrorCode;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.metastore.Change;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.staging.Staging;
import dev.firn.catalog.spi.table.IcebergTable;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;

/**
 * The ids of the batches that have been written to each table. An id commits with its rows and counts for as long as no
 * rollback takes them back. It is kept outside the table's snapshots, so their expiry does not forget it.
 */
public final class BatchIds {
    private static final int MAX_ID_LENGTH = 256;

    private final Staging staging;
    private final Ancestries ancestries;

    /** Format 1 stored an operation and no writes. */
    private record Batch(String id, Optional<String> operation, List<Write> writes) {}

    private record Write(String operation, Ancestry.Mark mark) {}

    private BatchIds(Transaction transaction) {
        this.staging = transaction.staging();
        this.ancestries = Ancestries.of(transaction);
    }

    /** Returns the batch ids as a transaction sees them. */
    public static BatchIds of(Transaction transaction) {
        return new BatchIds(transaction);
    }

    public boolean contains(IcebergTable table, String id) {
        return inEffect(table, id).isPresent();
    }

    /**
     * Tells whether a write would repeat a batch.
     *
     * @param operation the kind of write, which a repeat must share
     */
    public boolean isRepeat(IcebergTable table, String id, String operation) {
        Optional<Write> earlier = inEffect(table, id);
        if (earlier.isPresent() && !earlier.get().operation().equals(operation)) {
            throw ErrorCode.INVALID_ARGUMENT
                    .error("Batch '" + id + "' of " + table.name() + " was written by "
                            + earlier.get().operation() + ", so this " + operation + " is no repeat of it")
                    .on(table.name())
                    .withRemedy("Give each write a batch id of its own.");
        }
        return earlier.isPresent();
    }

    /** Records a batch id for the write that has just been staged. Of two transactions that record one id, the second conflicts. */
    public void add(IcebergTable table, String id, String operation) {
        List<Write> writes = new ArrayList<>(writes(table, id));
        if (!writes.isEmpty()) {
            ancestries.requireNoRollback(table.owner());
        }
        writes.add(new Write(operation, ancestries.mark(table)));
        staging.put(
                key(table.owner(), id),
                new Batch(id, Optional.empty(), writes),
                "Batch '" + id + "' of " + table.name());
    }

    private Optional<Write> inEffect(IcebergTable table, String id) {
        List<Write> writes = writes(table, id);
        if (writes.isEmpty()) {
            return Optional.empty();
        }
        Ancestry ancestry = ancestries.ancestry(table);
        return writes.stream().filter(write -> ancestry.holds(write.mark())).findFirst();
    }

    private List<Write> writes(IcebergTable table, String id) {
        return staging.versioned(key(table.owner(), id), Batch.class)
                .map(read -> read.value().operation().isEmpty()
                        ? read.value()
                        : marked(read.value(), read.version(), ancestries.byCommit(table)))
                .map(Batch::writes)
                .orElse(List.of());
    }

    /** Adds marks to the batches of storage format 1, while the table's timeline still has their commits. */
    List<Change> markAll(IcebergTable table) {
        NavigableMap<Long, Ancestry.Mark> marks = ancestries.byCommit(table);
        Set<String> written = Set.copyOf(staging.writtenKeys());
        List<Change> changes = new ArrayList<>();
        staging.view().scan(prefix(table.owner())).forEach(entry -> {
            Batch batch = staging.json().read(entry.value(), Batch.class);
            if (batch.operation().isPresent() && !written.contains(entry.key())) {
                changes.add(new Change.Put(entry.key(), staging.json().write(marked(batch, entry.version(), marks))));
            }
        });
        return changes;
    }

    private static Batch marked(Batch batch, long commit, NavigableMap<Long, Ancestry.Mark> marks) {
        Ancestry.Mark mark = Optional.ofNullable(marks.floorEntry(commit))
                .map(Map.Entry::getValue)
                .orElse(Ancestry.Mark.FIRST);
        return new Batch(
                batch.id(),
                Optional.empty(),
                List.of(new Write(batch.operation().orElseThrow(), mark)));
    }

    private static String key(CatalogObject<?> table, String id) {
        // A lone surrogate is encoded as '?', so two such ids would be one.
        if (id.isBlank()
                || id.length() > MAX_ID_LENGTH
                || !StandardCharsets.UTF_8.newEncoder().canEncode(id)) {
            throw ErrorCode.INVALID_ARGUMENT.error(
                    "A batch id must be text of 1 to " + MAX_ID_LENGTH + " characters, and not blank");
        }
        return prefix(table) + URLEncoder.encode(id, StandardCharsets.UTF_8);
    }

    static String prefix(CatalogObject<?> table) {
        return "batch/" + table.id() + "/";
    }
}
