package dev.firn.dynamic;

import dev.firn.api.FirnException;
import dev.firn.api.Name;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * One attempt to refresh one table, as a listener hears of it or a history lists it. This interface is for calling, not
 * for implementing.
 */
public interface RefreshReport {
    /** Returns the table's full name. */
    Name table();

    /** Returns what started the refresh. */
    RefreshTrigger trigger();

    /** Returns how the attempt ended. */
    RefreshState state();

    /** Returns when the table's own work began, after that of the tables upstream. */
    Instant started();

    /** Returns when the attempt ended. */
    Instant ended();

    /** Returns how long the table's own work took. */
    Duration duration();

    /** Returns what was committed; nothing if the refresh failed. */
    Optional<RefreshResult> result();

    /** Returns why the refresh failed. It names the table at fault, which may be one upstream. */
    Optional<FirnException> failure();
}
