package dev.firn.sql.internal.convert;

import static dev.firn.sql.spi.function.DuckDbTemplates.always;

import dev.firn.api.ErrorCode;
import dev.firn.api.SqlType;
import dev.firn.sql.internal.trino.TrinoTimes;
import dev.firn.sql.spi.function.CallSite;
import dev.firn.sql.spi.function.DuckDbTemplates;
import dev.firn.sql.spi.plan.Arguments;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.trino.TrinoTemplates;
import dev.firn.sql.spi.value.Times;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Time zones by name, and the steps between an instant and a wall clock. The warehouse has zone rules of its own, which
 * may differ from Java's, so a shortcut carries Java's clock changes with it.
 */
public final class TimeZones {
    private static final Instant FIRST = Instant.parse("1970-01-01T00:00:00Z");
    private static final Instant LAST = Instant.parse("2040-01-01T00:00:00Z");
    private static final long MICROS = 1_000_000;
    private static final Map<String, String> NAMES = names();

    private static final Operation WALL = Operation.java(
                    "WALL CLOCK", a -> LocalDateTime.from(Times.shown((Temporal) a.value(0), a.type(0), zone(a))))
            .withShortcut(TimeZones::wallShortcut)
            .onTrino(call -> onTrino(TrinoTimes.utc("#1"), constantName(call), true));
    private static final Operation INSTANT = Operation.java(
                    "INSTANT", a -> Times.as(a.wall(0), a.resultType(), zone(a)))
            .withShortcut(TimeZones::instantShortcut)
            .onTrino(call -> TrinoTimes.instant(onTrino("#1", constantName(call), false)));
    private static final Operation WITH_OFFSET = Operation.java(
                    "WITH OFFSET", a -> Times.shown((Temporal) a.value(0), a.type(0), zone(a)))
            .onTrino(TrinoTemplates.refusing("Function CONVERT_TIMEZONE with two arguments"));

    private TimeZones() {}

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

    private static ZoneId zone(Arguments a) {
        return a.prepared(a.text(1), ZoneId.class, TimeZones::named);
    }

    /** Returns the wall clock of a TIMESTAMP_LTZ in a zone. */
    public static Expr wall(CallSite site, Expr instant, Expr zone) {
        return site.apply(WALL, SqlType.TIMESTAMP_NTZ, instant, zone);
    }

    /** Returns the TIMESTAMP_LTZ of a wall clock in a zone: the earlier one, where the clock was put back. */
    public static Expr instant(CallSite site, Expr wall, Expr zone) {
        return site.apply(INSTANT, SqlType.TIMESTAMP_LTZ, wall, zone);
    }

    /** Returns a TIMESTAMP_LTZ as a TIMESTAMP_TZ in a zone. */
    public static Expr withOffset(CallSite site, Expr instant, Expr zone) {
        return site.apply(WITH_OFFSET, SqlType.TIMESTAMP_TZ, instant, zone);
    }

    /** Where a value's wall clock is all that counts, a TIMESTAMP_TZ that was only just made need not be. */
    static Optional<Expr> wallOf(Expr value) {
        return value instanceof Expr.Call call && call.operation().equals(WITH_OFFSET)
                ? Optional.of(new Expr.Call(WALL, call.arguments(), SqlType.TIMESTAMP_NTZ, call.position()))
                : Optional.empty();
    }

    /** For a call whose arguments are an instant and a zone, and whose result is part of the wall clock. */
    static Expr wallShortcut(Expr.Call call, Operation kernel) {
        return shift(call, kernel, true, "CAST(make_timestamp(%s) AS #T)");
    }

    /** For a call whose arguments are a wall clock and a zone, and whose result is the instant. */
    static Expr instantShortcut(Expr.Call call, Operation kernel) {
        return shift(call, kernel, false, "make_timestamptz(%s)");
    }

    private static Expr shift(Expr.Call call, Operation kernel, boolean toWall, String result) {
        if (!(call.arguments().get(1) instanceof Expr.Constant constant
                && constant.value() instanceof String name
                && NAMES.containsKey(name))) {
            return DuckDbTemplates.none(call, kernel);
        }
        ZoneRules rules = named(name).getRules();
        String sign = toWall ? " + " : " - ";
        if (rules.isFixedOffset()) {
            return always(result.formatted("epoch_us(#1)" + sign + micros(rules.getOffset(FIRST))))
                    .apply(call, kernel);
        }
        String shifted = "list_transform([epoch_us(#1)], lambda t: CASE WHEN " + covered() + " THEN t" + sign
                + offset(rules, toWall) + " END)[1]";
        return DuckDbTemplates.unlessNull(result.formatted(shifted)).apply(call, kernel);
    }

    private static String constantName(Expr.Call call) {
        return TrinoTemplates.constant(call, 1, String.class)
                .orElseThrow(
                        () -> TrinoTemplates.refusal("Function CONVERT_TIMEZONE with a zone that is not a constant"));
    }

    /** Returns Trino's SQL that moves a wall clock from UTC into a zone, or back. */
    public static String onTrino(String wall, String zone, boolean toWall) {
        ZoneRules rules = named(zone).getRules();
        if (rules.equals(ZoneOffset.UTC.getRules())) {
            return wall;
        }
        String micros = rules.isFixedOffset()
                ? micros(rules.getOffset(FIRST))
                : TrinoTemplates.let(
                        "t",
                        TrinoTimes.seconds("w", SqlType.TIMESTAMP_NTZ) + " * " + MICROS,
                        "CASE WHEN " + covered() + " THEN " + offset(rules, toWall) + " WHEN t IS NOT NULL THEN "
                                + TrinoTemplates.refuse("The time zone " + zone + " outside the years 1970 to 2039")
                                + " END");
        return TrinoTemplates.let(
                "w", wall, "date_add('second', (" + micros + ") / " + (toWall ? MICROS : -MICROS) + ", w)");
    }

    /** Returns SQL that tells whether the changes round {@code t} are spelled out. */
    private static String covered() {
        long day = Duration.ofDays(1).toSeconds();
        return "t >= " + (FIRST.getEpochSecond() + day) * MICROS + " AND t <= "
                + (LAST.getEpochSecond() - day) * MICROS;
    }

    private static String offset(ZoneRules rules, boolean byInstant) {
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
