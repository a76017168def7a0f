package dev.firn.statement.internal.catalog;

import dev.firn.api.ErrorCode;
import dev.firn.sql.spi.syntax.Options;
import java.time.Duration;
import java.util.Optional;

/** How often Firn may ask an external catalog for changes. */
public final class PollInterval {
    private static final int LEAST = 30;
    private static final int MOST = 86_400;

    private PollInterval() {}

    public static Optional<Duration> read(Options options, String option) {
        return options.integer(option, LEAST, MOST).map(Duration::ofSeconds);
    }

    public static int seconds(String option, Duration interval) {
        if (interval.toNanosPart() != 0 || interval.toSeconds() < LEAST || interval.toSeconds() > MOST) {
            throw ErrorCode.INVALID_OPTION.error(
                    "Option " + option + " must be a whole number from " + LEAST + " to " + MOST);
        }
        return (int) interval.toSeconds();
    }
}
