package dev.firn.catalog.spi.ancestry;

import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.ancestry.Ancestry.Mark;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.staging.Staging;
import dev.firn.catalog.spi.table.IcebergTable;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * The files that have been loaded into each table, an entry each, for as long as the table exists. Of two transactions
 * that load one file, the second to commit conflicts.
 */
public final class LoadedFiles {
    /** PostgreSQL indexes no key of more than 2,700 bytes. */
    private static final int LONGEST_LOCATION = 600;

    private final Staging staging;
    private final Generations generations;

    /**
     * One load of a file.
     *
     * @param local what else is known of a file on the local disk
     * @param records how many it had, the bad ones included
     * @param truncated the TRUNCATE that cleared it, if that was stored in format 1, which has no {@link Generations}
     */
    public record Load(
            long size,
            String etag,
            Optional<Local> local,
            long records,
            long errors,
            long generation,
            Mark mark,
            Optional<Mark> truncated) {}

    /**
     * A local file, whose ETag tells only its size and the time of modification that it claims.
     *
     * @param changed when the file system last saw it change
     * @param open whether a program had it open for writing
     */
    public record Local(String checksum, Instant changed, boolean open) {}

    /** The loads of one location, oldest first. */
    public record Entry(String location, List<Load> loads) {}

    /** A pointer of storage format 1 into its load history. Only the events with a slot's generation count. */
    public record Slot(int number, String generation, Instant since) {}

    /**
     * Records that the load history of storage format 1 has been turned into entries.
     *
     * @param expiredBefore the time before which a part of it had been lost by then
     */
    public record Converted(Optional<Instant> expiredBefore) {}

    private LoadedFiles(Transaction transaction) {
        this.staging = transaction.staging();
        this.generations = new Generations("loads", transaction);
    }

    /** Returns the load histories as a transaction sees them. */
    public static LoadedFiles of(Transaction transaction) {
        return new LoadedFiles(transaction);
    }

    public Generations generations() {
        return generations;
    }

    public Optional<Entry> find(CatalogObject<?> table, String location) {
        return staging.get(key(table, location), Entry.class);
    }

    /** Returns at least the entries whose locations start with a prefix. */
    public List<Entry> below(CatalogObject<?> table, String prefix) {
        int end = Math.min(prefix.length(), LONGEST_LOCATION);
        return staging.scan(filesPrefix(table) + head(prefix, end), Entry.class);
    }

    public void put(CatalogObject<?> table, Entry entry) {
        staging.put(key(table, entry.location()), entry, subject(table));
    }

    /** Makes every file count as never loaded, starting with the write that has just emptied the table. */
    public void clear(IcebergTable emptied) {
        CatalogObject<?> table = emptied.owner();
        staging.requireNothingNewer(prefix(table), subject(table));
        List<Entry> entries = below(table, "");
        if (entries.isEmpty() && slots(table).isEmpty() && converted(table).isEmpty()) {
            return;
        }
        long oldest = generations.advance(table);
        Ancestry ancestry = Ancestries.of(generations.transaction()).ancestry(emptied);
        // The entry of a file that was taken back stays, as a pipe goes by it.
        entries.stream()
                .filter(entry -> entry.loads().stream().allMatch(load -> load.generation() < oldest)
                        && entry.loads().stream().anyMatch(load -> ancestry.holds(load.mark())))
                .forEach(entry -> staging.delete(key(table, entry.location()), subject(table)));
    }

    public List<Slot> slots(CatalogObject<?> table) {
        return staging.scan(slotsPrefix(table), Slot.class);
    }

    public Optional<Converted> converted(CatalogObject<?> table) {
        return staging.get(prefix(table) + "converted", Converted.class);
    }

    /** Puts entries in the place of the slots. */
    public void convert(CatalogObject<?> table, Iterable<Entry> entries, Converted converted) {
        entries.forEach(entry -> put(table, entry));
        slots(table).forEach(slot -> staging.delete(slotsPrefix(table) + slot.number(), subject(table)));
        staging.put(prefix(table) + "converted", converted, subject(table));
    }

    private static String subject(CatalogObject<?> table) {
        return "The load history of " + table.name();
    }

    private static String key(CatalogObject<?> table, String location) {
        return filesPrefix(table)
                + (location.length() <= LONGEST_LOCATION
                        ? location
                        : head(location, LONGEST_LOCATION)
                                + UUID.nameUUIDFromBytes(location.getBytes(StandardCharsets.UTF_8)));
    }

    /** Cuts text, but not within a character. */
    private static String head(String text, int end) {
        return text.substring(0, end > 0 && Character.isHighSurrogate(text.charAt(end - 1)) ? end - 1 : end);
    }

    private static String filesPrefix(CatalogObject<?> table) {
        return prefix(table) + "file/";
    }

    static String prefix(CatalogObject<?> table) {
        return "loaded/" + table.id() + "/";
    }

    static String slotsPrefix(CatalogObject<?> table) {
        return "load/" + table.id() + "/";
    }
}
