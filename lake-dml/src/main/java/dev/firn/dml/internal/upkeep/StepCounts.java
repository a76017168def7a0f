package dev.firn.dml.internal.upkeep;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.dml.Upkeep.Step;
import dev.firn.dml.UpkeepResult;
import dev.firn.statement.spi.Failures;
import java.util.Optional;

/** Counts what one step of upkeep has done to one table so far, and holds its note or failure. */
public final class StepCounts {
    private final String target;
    private final Step step;
    private long removed;
    private long added;
    private long bytes;
    private Optional<String> note = Optional.empty();
    private Optional<FirnException> failure = Optional.empty();

    StepCounts(String target, Step step) {
        this.target = target;
        this.step = step;
    }

    void count(long moreRemoved, long moreAdded, long moreBytes) {
        removed += moreRemoved;
        added += moreAdded;
        bytes += moreBytes;
    }

    void note(String text) {
        note = Optional.of(text);
    }

    /** Runs work, keeps its failure, and tells whether there was none. Only a cancellation is thrown. */
    boolean attempt(Runnable work) {
        try {
            work.run();
            return true;
        } catch (RuntimeException e) {
            FirnException known = Failures.of(e);
            if (known.code() == ErrorCode.CANCELLED) {
                throw known;
            }
            failure = Optional.of(known.on(target));
            return false;
        }
    }

    boolean isBlank() {
        return removed == 0 && note.isEmpty() && failure.isEmpty();
    }

    public UpkeepResult result() {
        return new UpkeepResult(target, step, removed, added, bytes, note, failure);
    }
}
