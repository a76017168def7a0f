package dev.firn.catalog.spi.ancestry;

import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.ancestry.Ancestry.Mark;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.staging.Staging;
import dev.firn.catalog.spi.table.FileChange;
import dev.firn.catalog.spi.table.IcebergTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Lets a write such as TRUNCATE clear a table's load history or deleted keys in a way that a rollback undoes. Each entry
 * carries the generation that it was made in, and counts only while that is the current one.
 *
 * @param name of what is remembered; it is stored, so it never changes
 */
public record Generations(String name, Transaction transaction) {
    /** The write that began a generation. Generation 0 has none. */
    private record Start(long generation, Mark mark) {}

    private record Starts(List<Start> starts) {}

    public long current(CatalogObject<?> owner, Ancestry ancestry) {
        return last(starts(owner), ancestry::holds);
    }

    /** Makes the commit fail if another has begun a generation. */
    public void requireCurrent(CatalogObject<?> owner) {
        transaction.staging().requireNothingNewer(key(owner), owner.title());
    }

    /** Begins a generation with the write that has just been staged, and returns the oldest that can be current again. */
    long advance(CatalogObject<?> owner) {
        IcebergTable table = transaction.tables().load(owner);
        Ancestries ancestries = Ancestries.of(transaction);
        if (table.committedMetadata().snapshot(table.version()) != null
                && !ancestries.ancestry(table).isWhole()) {
            // Snapshots that were taken back may descend from the current one, and must not count as cleared.
            table = transaction.tables().change(table, FileChange.nothing(Map.of()));
        }
        List<Start> starts = new ArrayList<>(starts(owner));
        long oldest = last(starts, ancestries.ancestry(table)::isSettled);
        starts.add(new Start(last(starts, any -> true) + 1, ancestries.mark(table)));
        starts.removeIf(start -> start.generation() < oldest);
        transaction.staging().put(key(owner), new Starts(starts), owner.title());
        return oldest;
    }

    /** Gives a clone the generations of its source. */
    void copy(CatalogObject<?> source, CatalogObject<?> clone) {
        Staging staging = transaction.staging();
        staging.get(key(source), Starts.class).ifPresent(starts -> staging.put(key(clone), starts, clone.title()));
    }

    private static long last(List<Start> starts, Predicate<Mark> test) {
        for (int i = starts.size() - 1; i >= 0; i--) {
            if (test.test(starts.get(i).mark())) {
                return starts.get(i).generation();
            }
        }
        return 0;
    }

    private List<Start> starts(CatalogObject<?> owner) {
        return transaction
                .staging()
                .get(key(owner), Starts.class)
                .map(Starts::starts)
                .orElse(List.of());
    }

    private String key(CatalogObject<?> owner) {
        return Ancestries.prefix(owner) + "generations/" + name;
    }
}
