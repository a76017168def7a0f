package dev.firn.sql.internal.function.datetime;

import static dev.firn.api.SqlType.BIGINT;
import static dev.firn.sql.spi.function.DuckDbTemplates.always;
import static dev.firn.sql.spi.function.SqlFunction.scalar;

import dev.firn.api.SqlType;
import dev.firn.api.SqlType.Kind;
import dev.firn.sql.internal.value.CastErrors;
import dev.firn.sql.spi.function.DuckDbTemplates;
import dev.firn.sql.spi.function.Invocation;
import dev.firn.sql.spi.function.SqlFunction;
import dev.firn.sql.spi.plan.Arguments;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.trino.TrinoTemplates;
import dev.firn.sql.spi.value.Times;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.TemporalAdjusters;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Functions that find the start or the end of a period. */
public final class DateTruncation {
    public static final List<SqlFunction> ALL = List.of(
            scalar(
                            "DATE_TRUNC(part, time)",
                            "The start of the part, in the type of the argument. Weeks start on Monday, or on WEEK_START.",
                            c -> WallClocks.change(c, WallClocks.temporal(c, 1), time -> truncate(c, time)))
                    .onTrino(DateTruncation::truncatedOnTrino)
                    .limitedOnTrino("an instant only in UTC"),
            scalar(
                    "LAST_DAY(time [, part])",
                    "The last DATE of the month, or of the year, quarter or week.",
                    DateTruncation::lastDay),
            scalar(
                            "NEXT_DAY(time, weekday)",
                            "The first later DATE on a weekday, which its first two letters name.",
                            c -> c.java(
                                    SqlType.DATE,
                                    a -> ((LocalDate) a.value(0)).with(TemporalAdjusters.next(weekday(a.text(1)))),
                                    day(c),
                                    c.text(1)))
                    .onTrino(call -> weekdayOnTrino(call, 1))
                    .limitedOnTrino("with a constant weekday"),
            scalar(
                            "PREVIOUS_DAY(time, weekday)",
                            "The last earlier DATE on a weekday.",
                            c -> c.java(
                                    SqlType.DATE,
                                    a -> ((LocalDate) a.value(0)).with(TemporalAdjusters.previous(weekday(a.text(1)))),
                                    day(c),
                                    c.text(1)))
                    .onTrino(call -> weekdayOnTrino(call, -1))
                    .limitedOnTrino("with a constant weekday"),
            scalar(
                            "TIME_SLICE(time, n, part [, edge])",
                            "The `'START'` or `'END'` of the slice of n parts, counted from 1970, that holds a DATE or"
                                    + " TIMESTAMP_NTZ.",
                            DateTruncation::slice)
                    .onTrino(DateTruncation::slicedOnTrino));

    private DateTruncation() {}

    private static Expr day(Invocation c) {
        return c.cast(WallClocks.dated(c, 0), SqlType.DATE);
    }

    private static Expr truncate(Invocation c, Expr time) {
        DatePart part = DatePart.of(c.word(0));
        Kind kind = time.type().kind();
        c.refuse(kind == Kind.TIME && part.isCalendar(), "finds no " + part + " in a TIME");
        if (part.compareTo(kind == Kind.DATE ? DatePart.DAY : DatePart.MICROSECOND) >= 0) {
            return time;
        }
        String start = part == DatePart.WEEK
                ? "CAST(#2 AS DATE) - " + WallClocks.daysIntoWeek("#2", "#3")
                : "date_trunc('" + part + "', #2)";
        return c.java(
                time.type(),
                DateTruncation::truncated,
                kind == Kind.TIME || time.type().isZoned()
                        ? DuckDbTemplates::none
                        : always("CAST(" + start + " AS #T)"),
                Exprs.of(part.name()),
                time,
                WallClocks.weekStart(c),
                c.zone());
    }

    private static String truncatedOnTrino(Expr.Call call) {
        WallClocks.requireWall(call);
        DatePart part = DatePart.valueOf(TrinoTemplates.required(call, 0, String.class));
        return part == DatePart.WEEK
                ? "date_add('day', -" + WallClocks.daysIntoWeekOnTrino("#2", "#3") + ", date_trunc('day', #2))"
                : "date_trunc('" + part + "', #2)";
    }

    /** Translates NEXT_DAY, for the direction 1, or PREVIOUS_DAY, for -1. */
    private static String weekdayOnTrino(Expr.Call call, int direction) {
        int day = weekday(TrinoTemplates.required(call, 1, String.class)).getValue();
        return "date_add('day', %s * ((%1$s * (%s - day_of_week(#1)) + 13) %% 7 + 1), #1)".formatted(direction, day);
    }

    private static String slicedOnTrino(Expr.Call call) {
        DatePart part = DatePart.valueOf(TrinoTemplates.required(call, 2, String.class));
        String origin = "CAST(DATE '"
                + part.start(0, WallClocks.firstDay(TrinoTemplates.required(call, 4, Long.class)))
                        .toLocalDate() + "' AS #T)";
        String number = DateArithmetic.ordinalOnTrino(part, "#1", call.type(), "#5");
        return "date_add('" + part + "', "
                + TrinoTemplates.floorDiv(number, TrinoTemplates.required(call, 1, Long.class)) + " * #2 + #4, "
                + origin + ")";
    }

    private static Object truncated(Arguments a) {
        DatePart part = DatePart.valueOf(a.text(0));
        DayOfWeek first = WallClocks.firstDay(a.integer(2));
        return WallClocks.changed(a, 1, time -> {
            LocalDateTime start = part.start(part.number(time.toLocalDateTime(), first), first);
            return part.isCalendar() ? start.atZone(time.getZone()) : time.with(start);
        });
    }

    private static Expr lastDay(Invocation c) {
        DatePart part = c.count() == 1 ? DatePart.MONTH : DatePart.of(c.word(1));
        c.refuse(part.compareTo(DatePart.WEEK) > 0, "takes a year, quarter, month or week");
        Expr name = Exprs.of(part.name());
        Expr next = c.call("DATEADD", name, Exprs.of(1), c.call("DATE_TRUNC", name, day(c)));
        return c.call("DATEADD", Exprs.of("day"), Exprs.of(-1), next);
    }

    private static DayOfWeek weekday(String name) {
        return Stream.of(DayOfWeek.values())
                .filter(day -> day.name().regionMatches(true, 0, name.stripLeading(), 0, 2))
                .findFirst()
                .orElseThrow(() -> CastErrors.unrecognized("Day of the week", name));
    }

    private static Expr slice(Invocation c) {
        Expr time = WallClocks.dated(c, 0);
        long size = c.constant(1, BIGINT, Long.class);
        DatePart part = DatePart.of(c.word(2));
        String edge = c.count() < 4 ? "START" : c.word(3).toUpperCase(Locale.ROOT);
        c.refuse(time.type().isZoned(), "takes a DATE or a TIMESTAMP_NTZ");
        c.refuse(size < 1, "needs a positive number of parts");
        c.refuse(
                part.compareTo(time.type().kind() == Kind.DATE ? DatePart.DAY : DatePart.SECOND) > 0,
                "cannot slice a " + time.type() + " by " + part);
        c.refuse(!edge.equals("START") && !edge.equals("END"), "gives the 'START' or the 'END'");
        return c.java(
                time.type(),
                DateTruncation::sliced,
                time,
                Exprs.of(size),
                Exprs.of(part.name()),
                Exprs.of(edge.equals("END") ? size : 0),
                WallClocks.weekStart(c));
    }

    private static Object sliced(Arguments a) {
        DatePart part = DatePart.valueOf(a.text(2));
        DayOfWeek first = WallClocks.firstDay(a.integer(4));
        long ordinal = part.number(WallClocks.wall(a, 0), first);
        long edge = Math.addExact(ordinal - Math.floorMod(ordinal, a.integer(1)), a.integer(3));
        return Times.as(part.start(edge, first), a.resultType(), ZoneOffset.UTC);
    }
}
