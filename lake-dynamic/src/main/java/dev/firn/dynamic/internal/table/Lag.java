package dev.firn.dynamic.internal.table;

import dev.firn.sql.internal.syntax.Options;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How stale a table may be.
 *
 * @param seconds absent for DOWNSTREAM
 */
public record Lag(Optional<Long> seconds) {
    private static final String OPTION = "TARGET_LAG";
    private static final long LEAST_SECONDS = 60;
    private static final Pattern SPAN = Pattern.compile("\\s*(\\d{1,9})\\s*(SECOND|MINUTE|HOUR|DAY)S?\\s*");
    private static final Map<String, Long> UNITS = Map.of("SECOND", 1L, "MINUTE", 60L, "HOUR", 3600L, "DAY", 86_400L);

    public static Optional<Lag> read(Options options) {
        return options.keyword(OPTION).map(text -> {
            if (text.equals("DOWNSTREAM")) {
                return new Lag(Optional.empty());
            }
            Matcher span = SPAN.matcher(text);
            if (!span.matches()) {
                throw options.invalid(OPTION, "must be DOWNSTREAM, or a time such as '5 minutes'");
            }
            long seconds = Long.parseLong(span.group(1)) * UNITS.getOrDefault(span.group(2), 1L);
            if (seconds < LEAST_SECONDS) {
                throw options.invalid(OPTION, "must be at least " + LEAST_SECONDS + " seconds");
            }
            return new Lag(Optional.of(seconds));
        });
    }

    /** Tells whether both are times, and this is the shorter. */
    public boolean isShorterThan(Lag other) {
        return seconds.isPresent() && other.seconds.isPresent() && seconds.get() < other.seconds.get();
    }

    /** Returns the lag in the largest unit that divides it. */
    @Override
    public String toString() {
        return seconds.map(total -> {
                    Map.Entry<String, Long> unit = UNITS.entrySet().stream()
                            .filter(each -> total % each.getValue() == 0)
                            .max(Map.Entry.comparingByValue())
                            .orElseThrow();
                    long count = total / unit.getValue();
                    return count + " " + unit.getKey().toLowerCase(Locale.ROOT) + (count == 1 ? "" : "s");
                })
                .orElse("DOWNSTREAM");
    }
}
