package dev.firn.external;

import dev.firn.api.Name;
import java.util.List;

/** A stored COPY that loads each file once. Each method is a statement of the session that the pipe came from. */
public interface Pipe {
    /** Returns the pipe's full name. */
    Name name();

    /** Returns the spec that would create the pipe as it is now. */
    PipeSpec spec();

    /** Returns what {@code SYSTEM$PIPE_STATUS} reports. */
    PipeStatus status();

    /** Stops the pipe from loading. */
    void pause();

    /** Lets the pipe load again, and carries out the refreshes that were asked for while it was paused. */
    void resume();

    /**
     * Loads the files that the pipe has not loaded, including those that were there before it. A paused pipe returns
     * nothing, and loads them when it is resumed.
     */
    default List<LoadedFile> refresh() {
        return refresh("");
    }

    /** As {@link #refresh()}, for the files whose paths below the pipe's location start with a prefix. */
    List<LoadedFile> refresh(String prefix);
}
