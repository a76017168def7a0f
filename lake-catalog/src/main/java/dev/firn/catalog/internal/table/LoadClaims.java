package dev.firn.catalog.internal.table;

import dev.firn.catalog.internal.object.CatalogObject;
import dev.firn.catalog.internal.staging.Staging;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * What makes a file load into a table once. The loads themselves are history, which cannot conflict; so each also
 * claims one of a fixed number of slots, chosen by the file's name. Of two transactions that load one file the second
 * to commit conflicts, while loads of different files seldom meet.
 */
public final class LoadClaims {
    private static final int SLOTS = 1024;

    private final Staging staging;

    /**
     * A slot that has been claimed.
     *
     * @param generation only the loads that carry it count, as the table has not been truncated since
     * @param since when the first of them was made
     */
    public record Slot(int number, String generation, Instant since) {}

    public LoadClaims(Staging staging) {
        this.staging = staging;
    }

    /** Returns a table's slots, by number. */
    public Map<Integer, Slot> slots(CatalogObject<?> table) {
        return staging.scan(prefix(table), Slot.class).stream().collect(Collectors.toMap(Slot::number, slot -> slot));
    }

    public static int slotOf(String file) {
        return Math.floorMod(file.hashCode(), SLOTS);
    }

    /** Claims a file's slot, in the view in which its history was read. */
    public Slot claim(CatalogObject<?> table, String file, Instant now) {
        int number = slotOf(file);
        String key = prefix(table) + number;
        Slot slot = staging.get(key, Slot.class)
                .orElseGet(() -> new Slot(number, UUID.randomUUID().toString(), now));
        staging.put(key, slot, "The load history of " + table.name());
        return slot;
    }

    /** Makes every file count as never loaded. */
    public void forget(CatalogObject<?> table) {
        slots(table).keySet().forEach(number -> staging.delete(prefix(table) + number, table.title()));
    }

    private static String prefix(CatalogObject<?> table) {
        return "load/" + table.id() + "/";
    }
}
