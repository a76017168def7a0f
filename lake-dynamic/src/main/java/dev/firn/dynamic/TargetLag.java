package dev.firn.dynamic;

import dev.firn.api.ErrorCode;
import dev.firn.api.spi.annotation.Internal;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * How stale a dynamic table may get. It is not a schedule: Firn chooses when to refresh.
 *
 * @param seconds absent for {@link #DOWNSTREAM} and {@link #MANUAL}
 * @param manual whether this is {@link #MANUAL}
 */
public record TargetLag(Optional<Long> seconds, boolean manual) {
    // The metastore holds this record, so its components keep their names.

    /** The table is refreshed only when a dynamic table that reads it is. */
    public static final TargetLag DOWNSTREAM = new TargetLag(Optional.empty(), false);

    /** SCHEDULER = DISABLE: the table is refreshed only by a call or a statement that names it. */
    public static final TargetLag MANUAL = new TargetLag(Optional.empty(), true);

    private static final long MOST_OF_A_UNIT = 999_999_999;
    private static final List<ChronoUnit> UNITS =
            List.of(ChronoUnit.DAYS, ChronoUnit.HOURS, ChronoUnit.MINUTES, ChronoUnit.SECONDS);

    /** Checks that a manual table has no time. */
    public TargetLag {
        if (manual && seconds.isPresent()) {
            throw ErrorCode.INVALID_OPTION.error("Option TARGET_LAG cannot be given with SCHEDULER = DISABLE");
        }
    }

    /** Returns a lag of whole seconds. */
    public static TargetLag of(Duration lag) {
        long seconds = lag.toSeconds();
        if (lag.isNegative() || lag.toNanosPart() != 0 || seconds / length(unitOf(seconds)) > MOST_OF_A_UNIT) {
            throw ErrorCode.INVALID_OPTION
                    .error("A target lag cannot be " + lag)
                    .withRemedy("Give a positive whole number of seconds, minutes, hours or days.");
        }
        return new TargetLag(Optional.of(seconds), false);
    }

    /** Returns the lag, if it is a time. */
    public Optional<Duration> duration() {
        return seconds.map(Duration::ofSeconds);
    }

    /** Tells whether both lags are times, and this is the shorter. */
    @Internal
    public boolean isShorterThan(TargetLag other) {
        return seconds.isPresent() && other.seconds.isPresent() && seconds.get() < other.seconds.get();
    }

    /** Returns the lag as SQL shows it: a time in the largest unit that divides it, such as "5 minutes". */
    @Override
    public String toString() {
        return seconds.map(total -> {
                    ChronoUnit unit = unitOf(total);
                    long count = total / length(unit);
                    String plural = unit.name().toLowerCase(Locale.ROOT);
                    return count + " " + (count == 1 ? plural.substring(0, plural.length() - 1) : plural);
                })
                .orElse(manual ? "none" : "DOWNSTREAM");
    }

    private static ChronoUnit unitOf(long seconds) {
        return UNITS.stream()
                .filter(unit -> seconds % length(unit) == 0)
                .findFirst()
                .orElseThrow();
    }

    private static long length(ChronoUnit unit) {
        return unit.getDuration().toSeconds();
    }
}
