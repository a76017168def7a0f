package dev.firn.catalog.spi;

import dev.firn.catalog.spi.metastore.Change;
import dev.firn.catalog.spi.metastore.Condition;
import dev.firn.catalog.spi.metastore.Metastore.Outcome;
import java.time.Instant;
import java.util.List;

/**
 * One attempt to commit a transaction, as it is worked out in one view of the metastore. Participants add to the lists.
 *
 * @param number 1 for the first attempt
 * @param time the time of the commit, which is the same for all its tables
 * @param changes what must take effect together with the rows, wherever the table lives
 * @param records what only tells of the commit, and may be lost if the commit itself goes to an external catalog
 */
public record CommitAttempt(
        int number, Instant time, List<Condition> conditions, List<Change> changes, List<Change> records) {
    /** The participant that sends an attempt. */
    public interface Sender {
        /** Returns REFUSED if nothing took effect, so that another attempt can be made. */
        Outcome send(CommitAttempt attempt);
    }
}
