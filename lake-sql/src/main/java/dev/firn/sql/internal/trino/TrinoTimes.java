package dev.firn.sql.internal.trino;

import dev.firn.api.SqlType;
import dev.firn.sql.internal.value.ZoneOffsets;
import dev.firn.sql.spi.trino.TrinoTemplates;
import java.time.ZoneOffset;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Trino's SQL for the steps of date arithmetic. Its own functions stop at milliseconds, and some of them round. */
public final class TrinoTimes {
    private static final String EPOCH = "TIMESTAMP '1970-01-01 00:00:00.000000'";

    private static final long MICROS_PER_SECOND = 1_000_000;

    private TrinoTimes() {}

    /** Returns the wall clock of an instant in UTC. */
    public static String utc(String instant) {
        return "CAST(at_timezone(" + instant + ", 'UTC') AS TIMESTAMP(6))";
    }

    /** Undoes {@link #utc}. */
    public static String instant(String utc) {
        return "with_timezone(" + utc + ", 'UTC')";
    }

    /** Returns the days from 1970 to a DATE or a wall clock. */
    public static String days(String time) {
        return "date_diff('day', DATE '1970-01-01', CAST(" + time + " AS DATE))";
    }

    /** Returns the whole seconds since 1970, or for a TIME since midnight. */
    public static String seconds(String time, SqlType type) {
        return switch (type.kind()) {
            case DATE -> "(" + days(time) + " * 86400)";
            case TIME -> "(hour(%s) * 3600 + minute(%1$s) * 60 + second(%1$s))".formatted(time);
            case TIMESTAMP_NTZ -> "date_diff('second', " + EPOCH + ", date_trunc('second', " + time + "))";
            default -> seconds(utc(time), SqlType.TIMESTAMP_NTZ);
        };
    }

    /** Returns the TIME of a wall clock. Trino's cast is a second out before 1970. */
    public static String clock(String wall) {
        return "CAST(substr(CAST(" + wall + " AS VARCHAR), -15) AS TIME(6))";
    }

    /** Returns the six digits after the second of a TIME or a wall clock, as text. */
    static String digits(String time) {
        return "substr(CAST(" + time + " AS VARCHAR), -6)";
    }

    /** Returns the microseconds within the second. */
    public static String fraction(String time, SqlType type) {
        return switch (type.kind()) {
            case DATE -> "(0 * day(" + time + "))";
            case TIME, TIMESTAMP_NTZ -> "CAST(" + digits(time) + " AS BIGINT)";
            default -> fraction(utc(time), SqlType.TIMESTAMP_NTZ);
        };
    }

    /** As {@link #seconds}, in microseconds. */
    public static String micros(String time, SqlType type) {
        return "(" + seconds(time, type) + " * 1000000 + " + fraction(time, type) + ")";
    }

    /** Returns the wall clock so many microseconds after the start of 1970. */
    public static String ofMicros(String micros) {
        String fraction = "lpad(CAST((m % 1000000 + 1000000) % 1000000 AS VARCHAR), 6, '0')";
        return TrinoTemplates.let(
                "m",
                micros,
                "date_add('second', " + TrinoTemplates.floorDiv("m", 1_000_000) + ", CAST('1970-01-01 00:00:00.' || "
                        + fraction + " AS TIMESTAMP(6)))");
    }

    /** Returns a wall clock as text, by a format of C's strftime with {@code %g} for milliseconds. */
    public static String formatted(String wall, String strftime) {
        List<String> pieces = new ArrayList<>(List.of("''"));
        Pattern.compile("%[fg]|(?:%[^fg]|[^%])+")
                .matcher(strftime)
                .results()
                .map(MatchResult::group)
                .forEach(piece -> pieces.add(
                        switch (piece) {
                            case "%f" -> digits(wall);
                            case "%g" -> "substr(" + digits(wall) + ", 1, 3)";
                            default -> "date_format(date_trunc('second', " + wall + "), " + format(piece) + ")";
                        }));
        return "IF(" + TrinoTemplates.outside("year(" + wall + ")", 1000, 9999) + ", "
                + TrinoTemplates.refuse("The text of a year without four digits") + ", " + String.join(" || ", pieces)
                + ")";
    }

    /** Returns a format of strftime's, without fractions, as a literal in Trino's notation. */
    public static String format(String strftime) {
        return TrinoTemplates.text(
                Pattern.compile("%.").matcher(strftime).replaceAll(element -> switch (element.group()) {
                    case "%M" -> "%i";
                    case "%B" -> "%M";
                    default -> element.group();
                }));
    }

    /** Returns Trino's SQL that moves a wall clock from UTC into a zone, or back. */
    public static String inZone(String wall, String zone, boolean toWall) {
        ZoneRules rules = ZoneOffsets.named(zone).getRules();
        if (rules.equals(ZoneOffset.UTC.getRules())) {
            return wall;
        }
        String micros = rules.isFixedOffset()
                ? ZoneOffsets.offset(rules, toWall)
                : TrinoTemplates.let(
                        "t",
                        seconds("w", SqlType.TIMESTAMP_NTZ) + " * " + MICROS_PER_SECOND,
                        "CASE WHEN " + ZoneOffsets.covered() + " THEN " + ZoneOffsets.offset(rules, toWall)
                                + " WHEN t IS NOT NULL THEN "
                                + TrinoTemplates.refuse("The time zone " + zone + " outside the years 1970 to 2039")
                                + " END");
        return TrinoTemplates.let(
                "w",
                wall,
                "date_add('second', (" + micros + ") / " + (toWall ? MICROS_PER_SECOND : -MICROS_PER_SECOND) + ", w)");
    }
}
