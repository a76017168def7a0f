package dev.firn.sql.internal.function.datetime;

import static dev.firn.sql.spi.function.DuckDbTemplates.when;
import static dev.firn.sql.spi.function.SqlFunction.scalar;

import dev.firn.api.ErrorCode;
import dev.firn.api.SqlType;
import dev.firn.sql.internal.convert.TimeZones;
import dev.firn.sql.internal.trino.TrinoTimes;
import dev.firn.sql.internal.value.ZoneOffsets;
import dev.firn.sql.spi.function.Invocation;
import dev.firn.sql.spi.function.SqlFunction;
import dev.firn.sql.spi.plan.Arguments;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.trino.TrinoTemplates;
import dev.firn.sql.spi.value.Times;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Making dates and times from numbers, and moving them between time zones. Parts out of range roll over. */
public final class DateConstruction {
    private static final String PARTS = "year, month, day, hour, minute, second [, nanosecond";
    private static final String DATE_ON_TRINO = "IF(greatest(abs(#1), abs(#2) / 12, abs(#3) / 366) > 20000, "
            + TrinoTemplates.refuse("A step of over 20,000 years")
            + ", date_add('day', #3 - 1, date_add('month', (#1 - 1970) * 12 + #2 - 1, DATE '1970-01-01')))";

    public static final List<SqlFunction> ALL = List.of(
            scalar(
                            "DATE_FROM_PARTS/DATEFROMPARTS(year, month, day)",
                            "A DATE. Here and below, a part out of range rolls over: day 0 is the last of the month before.",
                            c -> c.java(
                                    SqlType.DATE,
                                    a -> Times.as(date(a), SqlType.DATE, ZoneOffset.UTC),
                                    when(
                                            "#1 BETWEEN 1 AND 9999 AND #2 BETWEEN 1 AND 12 AND #3 BETWEEN -9999 AND 9999",
                                            "make_date(#1, #2, 1) + CAST(#3 - 1 AS INTEGER)"),
                                    integers(c, 3).toArray(Expr[]::new)))
                    .onTrino(DATE_ON_TRINO),
            scalar(
                            "TIME_FROM_PARTS/TIMEFROMPARTS(hour, minute, second [, nanosecond])",
                            "A TIME.",
                            c -> c.java(
                                    SqlType.TIME,
                                    a -> Times.as(LocalTime.MIDNIGHT.plus(clock(a, 0)), SqlType.TIME, ZoneOffset.UTC),
                                    integers(c, 4).toArray(Expr[]::new)))
                    .onTrino(TrinoTimes.clock(TrinoTimes.ofMicros(clockOnTrino(1) + " % 86400000000"))),
            scalar(
                            "TIMESTAMP_FROM_PARTS/TIMESTAMP_NTZ_FROM_PARTS/TIMESTAMPFROMPARTS/TIMESTAMPNTZFROMPARTS"
                                    + "(year, month [, day, hour, minute, second [, nanosecond]])",
                            "A TIMESTAMP_NTZ from six or seven numbers, or from two arguments, a date and a time.",
                            DateConstruction::wallClock)
                    .onTrino(TrinoTimes.ofMicros(
                            TrinoTimes.seconds(DATE_ON_TRINO, SqlType.DATE) + " * 1000000 + " + clockOnTrino(4))),
            scalar(
                    "TIMESTAMP_LTZ_FROM_PARTS/TIMESTAMPLTZFROMPARTS(" + PARTS + "])",
                    "A TIMESTAMP_LTZ, from the session's wall clock.",
                    c -> timestamp(c, SqlType.TIMESTAMP_LTZ)),
            scalar(
                    "TIMESTAMP_TZ_FROM_PARTS/TIMESTAMPTZFROMPARTS(" + PARTS + " [, zone]])",
                    "A TIMESTAMP_TZ, by default in the session's time zone.",
                    c -> timestamp(c, SqlType.TIMESTAMP_TZ)),
            scalar(
                            "CONVERT_TIMEZONE(zone, time_or_zone [, time])",
                            "`(to, time)` gives the instant as a TIMESTAMP_TZ in that zone. `(from, to, time)` moves a wall"
                                    + " clock, and gives a TIMESTAMP_NTZ.",
                            DateConstruction::convert)
                    .limitedOnTrino("from one constant zone to another"));

    private DateConstruction() {}

    private static Stream<Expr> integers(Invocation c, int count) {
        return IntStream.range(0, count).mapToObj(i -> c.or(i, Exprs.of(0)));
    }

    private static LocalDate date(Arguments a) {
        return LocalDate.of(0, 1, 1)
                .plusYears(a.integer(0))
                .plusMonths(Math.subtractExact(a.integer(1), 1))
                .plusDays(Math.subtractExact(a.integer(2), 1));
    }

    private static Duration clock(Arguments a, int first) {
        return Duration.ofHours(a.integer(first))
                .plusMinutes(a.integer(first + 1))
                .plusSeconds(a.integer(first + 2))
                .plusNanos(a.integer(first + 3));
    }

    /** Returns Trino's SQL for the microseconds in the hour, minute, second and nanosecond from this argument on. */
    private static String clockOnTrino(int first) {
        return "((#%s * 3600 + #%s * 60 + #%s) * 1000000 + %s)"
                .formatted(first, first + 1, first + 2, TrinoTemplates.floorDiv("#" + (first + 3), 1000));
    }

    private static Expr wallClock(Invocation c) {
        if (c.count() == 2) {
            return TrinoTemplates.translated(
                    c.sql(SqlType.TIMESTAMP_NTZ, "#1 + #2", c.as(0, SqlType.DATE), c.as(1, SqlType.TIME)),
                    TrinoTimes.ofMicros(
                            TrinoTimes.micros("#1", SqlType.DATE) + " + " + TrinoTimes.micros("#2", SqlType.TIME)));
        }
        c.refuse(c.count() < 6, "takes a date and a time, or six or seven numbers");
        return timestamp(c, SqlType.TIMESTAMP_NTZ);
    }

    private static Expr timestamp(Invocation c, SqlType type) {
        return c.java(
                type,
                a -> Times.as(date(a).atStartOfDay().plus(clock(a, 3)), a.resultType(), ZoneOffsets.named(a.text(7))),
                Stream.concat(integers(c, 7), Stream.of(c.or(7, c.zone()))).toArray(Expr[]::new));
    }

    private static Expr convert(Invocation c) {
        if (c.count() == 2) {
            return TimeZones.withOffset(c, c.as(1, SqlType.TIMESTAMP_LTZ), c.text(0));
        }
        if (c.type(2).kind() == SqlType.Kind.TIMESTAMP_TZ) {
            throw c.error(ErrorCode.TYPE_MISMATCH, c.name() + " with two zones takes no TIMESTAMP_TZ")
                    .withRemedy("Leave out the first zone, as this time has its own.");
        }
        return TimeZones.wall(c, TimeZones.instant(c, c.as(2, SqlType.TIMESTAMP_NTZ), c.text(0)), c.text(1));
    }
}
