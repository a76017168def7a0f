package dev.firn.sql.internal.value;

import dev.firn.api.ErrorCode;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Finds time zones by name, and writes out their offsets as SQL that DuckDB and Trino both read. A warehouse's own zone
 * rules may differ from Java's, so generated SQL carries Java's with it.
 */
public final class ZoneOffsets {
    private static final Instant FIRST = Instant.parse("1970-01-01T00:00:00Z");
    private static final Instant LAST = Instant.parse("2040-01-01T00:00:00Z");
    private static final long MICROS = 1_000_000;
    private static final Map<String, String> NAMES = names();

    private ZoneOffsets() {}

    private static Map<String, String> names() {
        Map<String, String> names = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        ZoneId.getAvailableZoneIds().forEach(name -> names.put(name, name));
        names.putAll(Map.of("Z", "Z", "EST", "-05:00", "MST", "-07:00", "HST", "-10:00"));
        return names;
    }

    /** Finds a zone by its IANA name, in any case, or by an offset such as {@code +02:00}. */
    public static ZoneId named(String name) {
        if (!NAMES.containsKey(name) && !name.matches("[-+](0\\d|1[0-7]):[0-5]\\d")) {
            throw ErrorCode.INVALID_ARGUMENT
                    .error("Unknown time zone '" + name + "'")
                    .withRemedy("Use a name such as 'Europe/Oslo'.");
        }
        return ZoneId.of(NAMES.getOrDefault(name, name));
    }

    /** Tells whether text is the name of a zone, and not an offset or a mistake. */
    public static boolean isName(String text) {
        return NAMES.containsKey(text);
    }

    /** Returns SQL that tells whether {@link #offset} is right for {@code t}, which it is from 1970 to 2039. */
    public static String covered() {
        long day = Duration.ofDays(1).toSeconds();
        return "t >= " + (FIRST.getEpochSecond() + day) * MICROS + " AND t <= "
                + (LAST.getEpochSecond() - day) * MICROS;
    }

    /**
     * Returns SQL for a zone's offset at {@code t}, both in microseconds.
     *
     * @param byInstant whether {@code t} is an instant, and not a wall clock
     */
    public static String offset(ZoneRules rules, boolean byInstant) {
        List<ZoneOffsetTransition> changes = Stream.iterate(
                        rules.nextTransition(FIRST),
                        change -> change != null && change.getInstant().isBefore(LAST),
                        change -> rules.nextTransition(change.getInstant()))
                .toList();
        return offset(rules.getOffset(FIRST), changes, byInstant);
    }

    /** Returns SQL that finds the offset at {@code t} by halving the changes. */
    private static String offset(ZoneOffset before, List<ZoneOffsetTransition> changes, boolean byInstant) {
        if (changes.isEmpty()) {
            return micros(before);
        }
        int half = changes.size() / 2;
        ZoneOffsetTransition change = changes.get(half);
        // A wall clock that was skipped, or shown twice, still has the earlier offset.
        int ahead = Math.max(
                change.getOffsetBefore().getTotalSeconds(),
                change.getOffsetAfter().getTotalSeconds());
        return "CASE WHEN t < " + (change.toEpochSecond() + (byInstant ? 0 : ahead)) * MICROS
                + " THEN " + offset(before, changes.subList(0, half), byInstant)
                + " ELSE " + offset(change.getOffsetAfter(), changes.subList(half + 1, changes.size()), byInstant)
                + " END";
    }

    private static String micros(ZoneOffset offset) {
        return Long.toString(offset.getTotalSeconds() * MICROS);
    }
}
