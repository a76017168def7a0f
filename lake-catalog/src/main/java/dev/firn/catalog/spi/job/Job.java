package dev.firn.catalog.spi.job;

import java.time.Instant;
import java.util.Optional;
import java.util.function.Consumer;

/** Work that comes due from time to time. Of all the processes on a lakehouse, one runs it at a time. */
public interface Job {
    /** Returns the name, which is stored, and is the same in every process. */
    String name();

    /**
     * Returns when the job is next due; nothing if it is not going to be.
     *
     * @param lastRun when the last run that came to an end began, whether or not it succeeded
     */
    Optional<Instant> nextDue(Optional<Instant> lastRun);

    /**
     * Does the work, renewing the lease between its steps. A lease only saves repeating work: a holder that stalls loses
     * it, so what a job commits must be right even beside a second run.
     */
    void run(Lease lease);

    /** Runs the job, and reports as warnings whatever it skips without failing. */
    default void run(Lease lease, Consumer<String> warnings) {
        run(lease);
    }

    /** Tells whether the process that holds the lease may start the job again beside a run that has not ended. */
    default boolean overlaps() {
        return false;
    }

    /** Returns the job as it is for a caller, such as cron, who runs what is due and comes back at an unknown time. */
    default Job once() {
        return this;
    }
}
