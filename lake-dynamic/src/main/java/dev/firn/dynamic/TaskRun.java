package dev.firn.dynamic;

import dev.firn.api.FirnException;
import dev.firn.api.Name;
import java.time.Instant;
import java.util.Optional;

/** One run of one task. This interface is for calling, not for implementing: it will gain methods. */
public interface TaskRun {
    /** How far a run has come. New constants may be added. */
    enum State {
        /** It has not begun. Only TASK_HISTORY lists such runs. */
        SCHEDULED,
        /** It is under way. */
        EXECUTING,
        /** Its body ran to the end. */
        SUCCEEDED,
        /** Its body or its condition failed, or it timed out. */
        FAILED,
        /** It failed, and that suspended the root. */
        FAILED_AND_AUTO_SUSPENDED,
        /** It was stopped, or its process died. */
        CANCELLED,
        /** Its condition was not true. */
        SKIPPED
    }

    /** Returns the task's full name. */
    Name task();

    /** Returns how far the run has come. */
    State state();

    /** Returns an id that the tasks and the retries of one run of a graph share. */
    String graphRunId();

    /** Returns 1 for the first try at that run of the graph, and one more for each retry. */
    int attempt();

    /** Returns when the task began. */
    Instant started();

    /** Returns when the task ended. */
    Optional<Instant> completed();

    /** Returns what the body gave to SYSTEM$SET_RETURN_VALUE. */
    Optional<String> returnValue();

    /** Returns why the run failed. */
    Optional<FirnException> failure();
}
