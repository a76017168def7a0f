package dev.firn.catalog.spi.session;

import dev.firn.catalog.spi.Participant;
import dev.firn.catalog.spi.Transaction;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The stream offsets that advance if the running statement stores the rows that it reads. They cannot advance when the
 * stream is bound, because CREATE VIEW and EXPLAIN bind it too.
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

    /** Registers what advances a stream that is being read. The stream advances once, however often it is read. */
    public void offer(String objectId, Runnable move) {
        pending.putIfAbsent(objectId, move);
    }

    /** Advances the streams, after a statement has stored its rows. */
    public void accept() {
        List.copyOf(pending.values()).forEach(Runnable::run);
        decline();
    }

    /** Leaves the streams where they are. */
    public void decline() {
        pending.clear();
    }
}
