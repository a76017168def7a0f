package dev.firn.dynamic.internal.definition;

import java.time.Instant;
import java.util.Optional;

/**
 * The last time that a dynamic table itself was taken off its schedule. The tables that read it are suspended with it,
 * which is worked out and not stored, so they come back when it does.
 *
 * @param resumedOn absent while it lasts
 */
public record Suspension(Reason reason, Instant suspendedOn, Optional<Instant> resumedOn) {
    /** Why a table was suspended. Downstream of it, the reason code is this with UPSTREAM_ before it. */
    public enum Reason {
        USER_SUSPENDED,
        SUSPENDED_DUE_TO_ERRORS,
        CLONED_AUTO_SUSPENDED
    }

    public static Suspension since(Instant now, Reason reason) {
        return new Suspension(reason, now, Optional.empty());
    }

    public boolean lasts() {
        return resumedOn.isEmpty();
    }

    public Suspension ended(Instant now) {
        return new Suspension(reason, suspendedOn, Optional.of(now));
    }
}
