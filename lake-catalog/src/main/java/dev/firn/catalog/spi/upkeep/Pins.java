package dev.firn.catalog.spi.upkeep;

import dev.firn.catalog.spi.Participant;
import dev.firn.catalog.spi.Transaction;
import dev.firn.catalog.spi.metastore.Condition;
import dev.firn.catalog.spi.object.CatalogObject;
import dev.firn.catalog.spi.ownership.OwnedFolders;
import dev.firn.catalog.spi.staging.Conflicts;
import dev.firn.catalog.spi.staging.Staging;
import dev.firn.catalog.spi.table.Timelines;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Snapshots that something other than Time Travel needs, such as a dynamic table's frontier. Snapshot expiry respects a pin
 * without knowing what kind of object holds it.
 *
 * <p>A new pin and an expiry of its table exclude each other, so a pin that commits is on a snapshot that is there.
 * Ordinary writers of the table neither see pins nor conflict with them.
 */
public final class Pins implements Participant {
    private static final String PREFIX = "pin/";

    private final Staging staging;
    private final Transaction transaction;

    /**
     * Keeps a snapshot. The snapshots after it are kept too: until the pin's end if it has one, and else for the
     * table's MAX_DATA_EXTENSION_TIME_IN_DAYS.
     *
     * @param holder the id of an object; the pin ends when that object is gone for good
     * @param table the id of the object that owns the table
     * @param until when the pin ends at the latest
     */
    public record Pin(String holder, String table, long snapshot, Optional<Instant> until) {}

    public Pins(Transaction transaction) {
        this.transaction = transaction;
        this.staging = transaction.staging();
    }

    /** Returns the pins as a transaction sees them. */
    public static Pins of(Transaction transaction) {
        return transaction.participant(Pins.class);
    }

    /** Sets a pin, in place of any that its holder has on that table. */
    public void hold(Pin pin) {
        String key = key(pin.holder(), pin.table());
        if (!staging.get(key, Pin.class).equals(Optional.of(pin))) {
            staging.put(key, pin, subject(pin.holder()));
        }
    }

    /** Ends a holder's pin on a table, if it has one. */
    public void release(String holder, String table) {
        staging.delete(key(holder, table), subject(holder));
    }

    /** Returns every pin, those that have ended and are not yet released included. */
    public List<Pin> all() {
        return staging.scan(PREFIX, Pin.class);
    }

    /** Tells whether anything has a pin on a table. */
    public boolean isAnyOn(CatalogObject<?> table) {
        return !staging.scan(prefix(table.id()), Pin.class).isEmpty();
    }

    /** Tells whether a pin's time is up, or its holder or table can no longer be brought back. */
    public boolean hasEnded(Pin pin, Instant now) {
        return pin.until().filter(until -> !until.isAfter(now)).isPresent()
                || isGone(pin.holder())
                || isGone(pin.table());
    }

    private boolean isGone(String id) {
        return transaction.objects().liveOrDropped(id).isEmpty();
    }

    /** Returns the pins on a table as {@link #all} does, and makes the commit fail if another is set meanwhile. */
    public List<Pin> requireNoMoreOn(CatalogObject<?> table) {
        staging.requireNothingNewer(prefix(table.id()), table.title());
        return staging.scan(prefix(table.id()), Pin.class);
    }

    /**
     * Checks that the snapshots of the staged pins are there, and adds the condition that no expiry comes between. If
     * one does, the transaction only checks again.
     */
    @Override
    public void addConditions(List<Condition> conditions) {
        for (Pin pin : staging.written(PREFIX, Pin.class)) {
            transaction
                    .objects()
                    .byId(pin.table())
                    .flatMap(transaction.tables()::find)
                    .ifPresent(table -> {
                        if (pin.snapshot() != Timelines.EMPTY
                                && table.metadata().snapshot(pin.snapshot()) == null) {
                            throw Conflicts.on(table.owner().title());
                        }
                    });
            conditions.add(new Condition.NothingNewer(
                    OwnedFolders.retiredPrefix(pin.table()), staging.view().version()));
        }
    }

    private String subject(String holder) {
        return transaction.objects().byId(holder).map(CatalogObject::title).orElse("A pin");
    }

    private static String prefix(String table) {
        return PREFIX + table + "/";
    }

    private static String key(String holder, String table) {
        return prefix(table) + holder;
    }
}
