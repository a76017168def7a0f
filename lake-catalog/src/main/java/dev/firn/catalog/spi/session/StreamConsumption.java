package dev.firn.catalog.spi.session;

import dev.firn.catalog.spi.Participant;
import dev.firn.catalog.spi.Transaction;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What moves on if the running statement stores the rows that it reads: the offsets of streams. Binding a name cannot
 * tell, as a view or an EXPLAIN binds it too.
 */
public final class StreamConsumption implements Participant {
    private final Map<String, Runnable> pending = new LinkedHashMap<>();

    /** Returns what the transaction's running statement would consume. */
    public static StreamConsumption of(Transaction transaction) {
        return transaction.participant(StreamConsumption.class);
    }

    /** Each statement starts with nothing to consume. */
    @Override
    public Runnable savepoint() {
        decline();
        return () -> {};
    }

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
