package dev.firn.catalog.spi.session;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What moves on if the running statement stores the rows that it reads: the offsets of streams. Binding a name cannot
 * tell, as a view or an EXPLAIN binds it too.
 */
public final class StreamConsumption {
    private final Map<String, Runnable> pending = new LinkedHashMap<>();

    /** Notes how to stage the move of an object that is being read. It moves once, however often it is read. */
    public void offer(String objectId, Runnable move) {
        pending.putIfAbsent(objectId, move);
    }

    /** Stages the moves, for a statement that has stored its rows. */
    public void accept() {
        List.copyOf(pending.values()).forEach(Runnable::run);
        decline();
    }

    /** Forgets the moves. */
    public void decline() {
        pending.clear();
    }
}
