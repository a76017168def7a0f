package dev.firn.dynamic;

import dev.firn.api.FirnException;
import dev.firn.api.Name;
import java.util.List;

/**
 * SQL that runs on a schedule, when a condition holds, or after other tasks. Each call looks the name up anew, and works as a
 * statement of the session that made this handle. This interface is for calling, not for implementing: it will gain methods.
 */
public interface Task {
    /** Returns the task's full name. */
    Name name();

    /** Returns the spec that would create the task as it is now, with its secrets masked. */
    TaskSpec spec();

    /** Returns whether the task is on its schedule. */
    SchedulingState state();

    /** Takes the task off its schedule. A task that is not a root needs its root suspended first. */
    void suspend();

    /**
     * Puts the task on its schedule, which only a process that runs a scheduler keeps. A task that is not a root needs its root
     * suspended. It does nothing if the task is resumed already.
     */
    void resume();

    /** Resumes this task and all that come after it, with its finalizer, in one commit. */
    void resumeWithDependents();

    /**
     * Runs the graph of this root now, suspended or not, after any run that is under way.
     *
     * @return the root's run, which has succeeded or was skipped
     * @throws FirnException with the error of the first task that failed
     */
    TaskRun execute();

    /** As {@link #execute()}, with the members of a JSON object in the place of those of the graph's configuration. */
    TaskRun execute(String config);

    /** As {@link #execute()}, for the tasks that failed in the last run and those after them. */
    TaskRun retryLast();

    /** Returns this task's runs of the last seven days, oldest first. It takes the privilege MONITOR on the root. */
    List<TaskRun> history();
}
