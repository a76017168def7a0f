package dev.firn.dynamic.internal.task;

import dev.firn.dynamic.SchedulingState;
import java.time.Instant;
import java.util.Optional;

/**
 * Whether a task is resumed, and how far its schedule has come.
 *
 * @param resumedOn absent while it is suspended
 * @param settledTo no run falls due up to this instant; storing it is what claims a run
 * @param failures how many runs of its graph have failed in a row
 * @param version of a root's graph, which every change to a member raises
 */
record TaskState(
        Optional<Instant> resumedOn,
        Optional<Suspended> suspended,
        Optional<Instant> settledTo,
        int failures,
        int version) {
    static final TaskState NEW = new TaskState(Optional.empty(), Optional.empty(), Optional.empty(), 0, 1);

    enum Reason {
        USER_SUSPENDED,
        SUSPENDED_DUE_TO_ERRORS,
        CHILD_BECAME_ROOT
    }

    record Suspended(Instant on, Reason reason) {}

    boolean isStarted() {
        return resumedOn.isPresent();
    }

    SchedulingState scheduling() {
        if (isStarted()) {
            return SchedulingState.RUNNING;
        }
        return suspended.map(Suspended::reason).equals(Optional.of(Reason.SUSPENDED_DUE_TO_ERRORS))
                ? SchedulingState.SUSPENDED_BY_FAILURES
                : SchedulingState.SUSPENDED;
    }

    /** Returns the state for a new schedule, whose ticks count from now. Those that it would have had are not made up for. */
    TaskState rescheduled(Instant now) {
        return isStarted()
                ? new TaskState(Optional.of(now), suspended, settledTo.filter(now::isBefore), failures, version)
                : this;
    }

    TaskState resumed(Instant now) {
        return isStarted() ? this : new TaskState(Optional.of(now), suspended, Optional.empty(), 0, version);
    }

    TaskState suspended(Instant now, Reason reason) {
        return isStarted()
                ? new TaskState(Optional.empty(), Optional.of(new Suspended(now, reason)), settledTo, failures, version)
                : this;
    }

    TaskState settled(Instant to) {
        return new TaskState(resumedOn, suspended, Optional.of(to), failures, version);
    }

    TaskState withFailures(int count) {
        return new TaskState(resumedOn, suspended, settledTo, count, version);
    }

    TaskState nextVersion() {
        return new TaskState(resumedOn, suspended, settledTo, failures, version + 1);
    }
}
