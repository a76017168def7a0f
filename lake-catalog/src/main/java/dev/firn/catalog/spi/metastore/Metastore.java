package dev.firn.catalog.spi.metastore;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * A versioned map from keys to text, with one way to change it: an atomic, conditional commit. Safe for several threads
 * and processes.
 */
public interface Metastore extends AutoCloseable {
    /** Opens a view of everything committed so far. Later commits never show in it. */
    View view();

    /**
     * Applies all the changes if every condition holds, and otherwise none. An id that has landed is not applied again.
     * When this throws, the outcome is unknown, and {@link #landed} settles it.
     */
    Outcome commit(String id, List<Condition> conditions, List<Change> changes);

    /** Tells whether a recent commit, whose call has ended, took effect. The answer is final either way. */
    boolean landed(String id);

    /** Fails if commits have been lost, so that a view would show an earlier state. It may take several requests. */
    default void requireWhole() {}

    @Override
    void close();

    /** The known results of a commit. */
    enum Outcome {
        DONE,
        REFUSED
    }

    /**
     * A stored value.
     *
     * @param version the number of the commit that wrote it: positive, and greater for each later commit
     */
    record Entry(String key, long version, String value) {}

    /** The store at one instant. For one thread at a time. */
    interface View extends AutoCloseable {
        /** Returns the number of the last commit in the view, or 0 if there is none. */
        long version();

        Optional<Entry> get(String key);

        /** Returns the entries whose keys start with the prefix, in key order. */
        List<Entry> scan(String prefix);

        /** Returns the events, oldest first, whose topics start with the prefix and that are still kept at a time. Each has its topic as its key. */
        List<Entry> history(String topicPrefix, Instant now);

        @Override
        void close();
    }
}
