package dev.firn.sql.internal.function.datetime;

import static dev.firn.sql.spi.function.DuckDbTemplates.always;

import dev.firn.api.SqlType;
import dev.firn.api.SqlType.Kind;
import dev.firn.sql.internal.trino.TrinoTimes;
import dev.firn.sql.spi.function.CallSite;
import dev.firn.sql.spi.function.Invocation;
import dev.firn.sql.spi.plan.Arguments;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.trino.TrinoTemplates;
import dev.firn.sql.spi.value.Times;
import java.time.DayOfWeek;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.Temporal;
import java.util.function.UnaryOperator;

/**
 * Helpers of the date and time functions. Most of those work on a wall clock, which DuckDB does natively, and leave
 * time zones to the casts.
 */
final class WallClocks {
    private static final Operation IN_UTC = Operation.java(
                    "IN UTC", a -> LocalDateTime.ofInstant(((OffsetDateTime) a.value(0)).toInstant(), ZoneOffset.UTC))
            .withShortcut(always("make_timestamp(epoch_us(#1))"))
            .onTrino(TrinoTimes.utc("#1"));

    private WallClocks() {}

    /** Returns an argument as a date, time or timestamp; text and variants become TIMESTAMP_NTZ. */
    static Expr temporal(Invocation c, int index) {
        return c.type(index).isTemporal() ? c.value(index) : c.as(index, SqlType.TIMESTAMP_NTZ);
    }

    /** As {@link #temporal}, for a function that needs a day. */
    static Expr dated(Invocation c, int index) {
        if (c.type(index).kind() == Kind.TIME) {
            throw c.mismatch();
        }
        return temporal(c, index);
    }

    /** Returns the DATE, TIME or TIMESTAMP_NTZ that the session sees in a value. */
    static Expr wall(CallSite site, Expr time) {
        return time.type().isZoned() ? site.cast(time, SqlType.TIMESTAMP_NTZ) : time;
    }

    /** As {@link #wall}, but an instant is seen from UTC. */
    static Expr utc(CallSite site, Expr time) {
        return time.type().isZoned()
                ? site.apply(IN_UTC, SqlType.TIMESTAMP_NTZ, site.cast(time, SqlType.TIMESTAMP_LTZ))
                : time;
    }

    /**
     * Applies a change to a date or time. In a UTC session, where the clock never jumps, an instant is changed as its
     * wall clock.
     */
    static Expr change(CallSite site, Expr time, UnaryOperator<Expr> change) {
        return time.type().kind() == Kind.TIMESTAMP_LTZ && site.isUtc()
                ? site.cast(change.apply(wall(site, time)), SqlType.TIMESTAMP_LTZ)
                : change.apply(time);
    }

    /** Returns the WEEK_START parameter as an operand. */
    static Expr weekStart(CallSite site) {
        return Exprs.of(site.environment().weekStart());
    }

    static DayOfWeek firstDay(long weekStart) {
        return DayOfWeek.of((int) Math.max(weekStart, 1));
    }

    /** Returns SQL for the number of days since the week began. */
    static String daysIntoWeek(String time, String weekStart) {
        return "CAST((isodow(" + time + ") + 7 - greatest(" + weekStart + ", 1)) % 7 AS INTEGER)";
    }

    /** As {@link #daysIntoWeek}, for Trino. */
    static String daysIntoWeekOnTrino(String time, String weekStart) {
        return "((day_of_week(" + time + ") + 7 - greatest(" + weekStart + ", 1)) % 7)";
    }

    /** Refuses a call on Trino that changes an instant, which takes the rules of a zone. */
    static void requireWall(Expr.Call call) {
        if (call.type().isZoned()) {
            throw TrinoTemplates.refusal(call, "of a " + call.type().kind() + " in a time zone");
        }
    }

    /** Returns SQL for a quotient that is rounded down, where DuckDB's goes towards zero. */
    static String floorDiv(String dividend, long divisor) {
        return "((%s - CASE WHEN %1$s < 0 THEN %s ELSE 0 END) // %s)".formatted(dividend, divisor - 1, divisor);
    }

    /** Returns the wall clock of a kernel's argument. */
    static LocalDateTime wall(Arguments a, int index) {
        return Times.wall((Temporal) a.value(index));
    }

    /**
     * Changes a kernel's argument in its own zone: the session's, which is the last argument, for a TIMESTAMP_LTZ, and
     * a fixed offset for any other type.
     */
    static Object changed(Arguments a, int index, UnaryOperator<ZonedDateTime> change) {
        ZoneId zone = a.prepared(a.text(a.count() - 1), ZoneId.class, ZoneId::of);
        ZonedDateTime time = a.value(index) instanceof OffsetDateTime instant
                ? instant.atZoneSameInstant(a.type(index).kind() == Kind.TIMESTAMP_LTZ ? zone : instant.getOffset())
                : wall(a, index).atZone(ZoneOffset.UTC);
        return Times.as(change.apply(time).toOffsetDateTime(), a.resultType(), zone);
    }
}
