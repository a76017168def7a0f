package dev.firn.external;

import java.time.Instant;
import java.util.Optional;

/**
 * The state of a pipe.
 *
 * @param pendingFiles how many files events have announced that the pipe has yet to look at
 * @param lastListed when the pipe last listed its location by itself
 * @param fault why the pipe is stalled
 * @param lastError what was last reported of a file that was not wholly loaded
 */
public record PipeStatus(
        State state,
        int pendingFiles,
        Optional<Instant> lastListed,
        Optional<String> fault,
        Optional<String> lastError) {
    /** Whether a pipe loads. */
    public enum State {
        /** It loads. */
        RUNNING,
        /** It has been paused. */
        PAUSED,
        /** Its COPY is not valid as things stand, as when its table has been dropped. */
        STALLED_COMPILATION_ERROR,
        /** Its last run failed, and will be tried again. */
        STALLED_EXECUTION_ERROR
    }
}
