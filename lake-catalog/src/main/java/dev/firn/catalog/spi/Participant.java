package dev.firn.catalog.spi;

import dev.firn.catalog.spi.metastore.Condition;
import dev.firn.catalog.spi.object.DropListener;
import java.util.List;

/**
 * A feature's part in one transaction. A participant keeps its state here or in the transaction's staging, and is
 * reached by {@link Transaction#participant}. Participants are always called in the order in which they joined.
 *
 * <p>A commit may take several attempts, each in a newer view of the metastore. Each attempt checks the staged
 * conditions, calls every {@link #addConditions}, writes the tables' metadata files, calls every {@link #addChanges},
 * and is then sent.
 */
public interface Participant extends DropListener {
    /** Comes before each statement, and returns what undoes this participant's part of the statement if that fails. */
    default Runnable savepoint() {
        return () -> {};
    }

    /** Tells whether the statement that has just been undone failed only so that it can start again from a newer view. */
    default boolean repeatsStatement() {
        return false;
    }

    /** Comes once, before the first attempt to commit a transaction that has changes. */
    default void beforeCommit() {}

    /** Adds what must hold for an attempt to commit, or throws if the transaction cannot commit. */
    default void addConditions(List<Condition> conditions) {}

    /** Adds what an attempt must store besides the staged changes. */
    default void addChanges(CommitAttempt attempt) {}
}
