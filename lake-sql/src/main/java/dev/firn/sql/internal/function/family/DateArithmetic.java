package dev.firn.sql.internal.function.family;

import static dev.firn.sql.internal.function.Embedded.when;
import static dev.firn.sql.internal.function.SqlFunction.scalar;

import dev.firn.api.SqlType;
import dev.firn.api.SqlType.Kind;
import dev.firn.sql.internal.convert.Casts;
import dev.firn.sql.internal.convert.Times;
import dev.firn.sql.internal.function.Invocation;
import dev.firn.sql.internal.function.SqlFunction;
import dev.firn.sql.internal.plan.Arguments;
import dev.firn.sql.internal.plan.Expr;
import dev.firn.sql.internal.plan.Exprs;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.Locale;

/** Moving along the calendar. */
public final class DateArithmetic {
    public static final List<SqlFunction> ALL = List.of(scalar(
            "DATEADD/TIMESTAMPADD/TIMEADD(part, n, time)",
            "Adds n parts. A DATE stays one for days and above; months clamp to the month's end.",
            DateArithmetic::add));

    private DateArithmetic() {}

    /** Returns an argument as a date, time or timestamp; text and variants become TIMESTAMP_NTZ. */
    static Expr temporal(Invocation c, int index) {
        return Casts.isTemporal(c.type(index)) ? c.value(index) : c.as(index, SqlType.TIMESTAMP_NTZ);
    }

    /** Binds {@code +} or {@code -} with a DATE on at least one side. */
    static Expr days(Invocation c, boolean plus) {
        int date = c.type(0).kind() == Kind.DATE ? 0 : 1;
        if (!plus
                && !c.type(0).isNumeric()
                && !c.type(1).isNumeric()
                && c.type(1).kind() != Kind.NULL) {
            if (c.type(0).isTimestamp() || c.type(1).isTimestamp()) {
                throw c.mismatch();
            }
            return c.sql(SqlType.integer(9), "CAST(#1 - #2 AS #T)", c.as(0, SqlType.DATE), c.as(1, SqlType.DATE));
        } else if (!plus && date == 1) {
            throw c.mismatch();
        }
        Expr days = plus ? c.number(1 - date) : c.call("UNARY -", c.number(1));
        return c.call("DATEADD", Exprs.of("day"), days, c.value(date));
    }

    private static Expr add(Invocation c) {
        DatePart part = DatePart.of(c.word(0));
        Expr time = temporal(c, 2);
        Kind kind = time.type().kind();
        c.refuse(kind == Kind.TIME && part.isCalendar(), "cannot add " + part + " to a TIME");
        SqlType type = kind != Kind.DATE
                ? time.type().withFractionDigits(9)
                : part.isCalendar() ? SqlType.DATE : SqlType.TIMESTAMP_NTZ;
        Expr[] operands = {Exprs.of(part.name()), c.integer(1), c.coerce(time, type), c.zone()};
        if (part == DatePart.NANOSECOND || (kind != Kind.DATE && kind != Kind.TIMESTAMP_NTZ)) {
            return c.java(type, DateArithmetic::added, operands);
        }
        String interval = "to_" + part.name().toLowerCase(Locale.ROOT) + "s(CAST(#2 AS INTEGER))";
        String small = "#2 BETWEEN -" + (part.isCalendar() ? "99999 AND 99999" : "999999999 AND 999999999");
        return c.java(type, DateArithmetic::added, when(small, "CAST(#3 + " + interval + " AS #T)"), operands);
    }

    private static Object added(Arguments a) {
        ZoneId zone = a.prepared(a.text(3), ZoneId.class, ZoneId::of);
        long count = a.integer(1);
        // In a zone, days keep the wall clock over a clock change, and hours do not.
        Temporal time = a.resultType().kind() == Kind.TIMESTAMP_LTZ
                ? ((OffsetDateTime) a.value(2)).atZoneSameInstant(zone)
                : (Temporal) a.value(2);
        Temporal moved = switch (DatePart.valueOf(a.text(0))) {
            case YEAR -> time.plus(count, ChronoUnit.YEARS);
            case QUARTER -> time.plus(Math.multiplyExact(count, 3), ChronoUnit.MONTHS);
            case MONTH -> time.plus(count, ChronoUnit.MONTHS);
            case WEEK -> time.plus(count, ChronoUnit.WEEKS);
            case DAY -> time.plus(count, ChronoUnit.DAYS);
            case HOUR -> time.plus(count, ChronoUnit.HOURS);
            case MINUTE -> time.plus(count, ChronoUnit.MINUTES);
            case SECOND -> time.plus(count, ChronoUnit.SECONDS);
            case MILLISECOND -> time.plus(count, ChronoUnit.MILLIS);
            case MICROSECOND -> time.plus(count, ChronoUnit.MICROS);
            case NANOSECOND -> time.plus(count, ChronoUnit.NANOS);
        };
        return Times.as(moved instanceof ZonedDateTime zoned ? zoned.toOffsetDateTime() : moved, a.resultType(), zone);
    }
}
