package dev.firn.sql.internal.function.datetime;

import static dev.firn.api.SqlType.BIGINT;
import static dev.firn.sql.spi.function.DuckDbTemplates.always;
import static dev.firn.sql.spi.function.DuckDbTemplates.when;
import static dev.firn.sql.spi.function.SqlFunction.scalar;

import dev.firn.api.SqlType;
import dev.firn.api.SqlType.Kind;
import dev.firn.sql.internal.trino.TrinoTimes;
import dev.firn.sql.spi.function.Invocation;
import dev.firn.sql.spi.function.SqlFunction;
import dev.firn.sql.spi.plan.Arguments;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Kernel;
import dev.firn.sql.spi.trino.TrinoTemplates;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAdjusters;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Functions that add to dates and times, and measure between them. */
public final class DateArithmetic {
    private static final SqlType DAYS = SqlType.integer(9);
    private static final SqlType MONTHS = SqlType.decimal(13, 6);
    private static final BigDecimal SECONDS_IN_MONTH = BigDecimal.valueOf(31 * 86_400L);

    public static final List<SqlFunction> ALL = List.of(
            scalar(
                            "DATEADD/TIMESTAMPADD/TIMEADD(part, n, time)",
                            "Adds n parts. A DATE stays one for days and above; months clamp to the month's end.",
                            c -> WallClocks.change(c, WallClocks.temporal(c, 2), time -> add(c, time)))
                    .onTrino(DateArithmetic::addedOnTrino)
                    .limitedOnTrino("an instant only in UTC"),
            scalar(
                            "ADD_MONTHS(time, n)",
                            "Adds n months; the last day of a month gives a last day.",
                            DateArithmetic::addMonths)
                    .onTrino(DateArithmetic::monthsAddedOnTrino)
                    .limitedOnTrino("not of an instant"),
            scalar(
                            "DATEDIFF/TIMESTAMPDIFF/TIMEDIFF(part, from, to)",
                            "How many boundaries of the part lie between the two: 31 December to 1 January is one year.",
                            DateArithmetic::difference)
                    .onTrino(DateArithmetic::differenceOnTrino),
            scalar(
                            "MONTHS_BETWEEN(to, from)",
                            "The months between, with a fraction of 31 days unless both fall on the same or the last day.",
                            c -> c.java(
                                    MONTHS,
                                    DateArithmetic::monthsBetween,
                                    WallClocks.wall(c, WallClocks.dated(c, 0)),
                                    WallClocks.wall(c, WallClocks.dated(c, 1))))
                    .onTrino(DateArithmetic::monthsBetweenOnTrino));

    private DateArithmetic() {}

    /** Binds {@code +} or {@code -} with a DATE on at least one side. */
    public static Expr days(Invocation c, boolean plus) {
        int date = c.type(0).kind() == Kind.DATE ? 0 : 1;
        if (!plus
                && !c.type(0).isNumeric()
                && !c.type(1).isNumeric()
                && c.type(1).kind() != Kind.NULL) {
            if (c.type(0).isTimestamp() || c.type(1).isTimestamp()) {
                throw c.mismatch();
            }
            return c.call("DATEDIFF", Exprs.of("day"), c.as(1, SqlType.DATE), c.as(0, SqlType.DATE));
        } else if (!plus && date == 1) {
            throw c.mismatch();
        }
        Expr days = plus ? c.number(1 - date) : c.call("UNARY -", c.number(1));
        return c.call("DATEADD", Exprs.of("day"), days, c.value(date));
    }

    private static Expr add(Invocation c, Expr time) {
        DatePart part = DatePart.of(c.word(0));
        Kind kind = time.type().kind();
        c.refuse(kind == Kind.TIME && part.isCalendar(), "cannot add " + part + " to a TIME");
        SqlType type = kind != Kind.DATE
                ? time.type().withFractionDigits(9)
                : part.isCalendar() ? SqlType.DATE : SqlType.TIMESTAMP_NTZ;
        Expr[] operands = {Exprs.of(part.name()), c.integer(1), c.coerce(time, type), c.zone()};
        if (part == DatePart.NANOSECOND || type.isZoned()) {
            return c.java(type, DateArithmetic::added, operands);
        }
        String interval = "to_" + part.name().toLowerCase(Locale.ROOT) + "s(CAST(#2 AS INTEGER))";
        long most = part.isCalendar() ? 99_999 : part == DatePart.HOUR ? 99_999_999 : Integer.MAX_VALUE;
        String small = "#2 BETWEEN -" + most + " AND " + most;
        return c.java(type, DateArithmetic::added, when(small, "CAST(#3 + " + interval + " AS #T)"), operands);
    }

    /**
     * Adds to a value. Across a daylight saving change, adding days keeps the wall clock, and adding hours does not.
     */
    private static Object added(Arguments a) {
        DatePart part = DatePart.valueOf(a.text(0));
        // Java adds quarters as years and then months, and so would clamp a leap day twice.
        return part == DatePart.QUARTER
                ? WallClocks.changed(a, 2, time -> time.plusMonths(Math.multiplyExact(a.integer(1), 3)))
                : WallClocks.changed(a, 2, time -> time.plus(a.integer(1), part.unit()));
    }

    private static Expr addMonths(Invocation c) {
        Kernel kernel = a -> WallClocks.changed(a, 0, time -> {
            ZonedDateTime moved = time.plusMonths(a.integer(1));
            return endsMonth(time.toLocalDate()) ? moved.with(TemporalAdjusters.lastDayOfMonth()) : moved;
        });
        Expr time = WallClocks.dated(c, 0);
        return c.java(time.type(), kernel, time, c.integer(1), c.zone());
    }

    private static boolean endsMonth(LocalDate date) {
        return date.getDayOfMonth() == date.lengthOfMonth();
    }

    private static Expr difference(Invocation c) {
        DatePart part = DatePart.of(c.word(0));
        boolean clock = c.type(1).kind() == Kind.TIME || c.type(2).kind() == Kind.TIME;
        c.refuse(clock && part.isCalendar(), "finds no " + part + " in a TIME");
        List<Expr> ends = List.of(end(c, 1, 2), end(c, 2, 1));
        if (part == DatePart.NANOSECOND) {
            Expr micros = c.call("DATEDIFF", Exprs.of("us"), ends.get(0), ends.get(1));
            return c.call("*", c.cast(micros, SqlType.NUMBER), Exprs.of(1000));
        }
        List<Expr> walls = c.unify(ends).stream()
                .map(time -> part.isCalendar() ? WallClocks.wall(c, time) : WallClocks.utc(c, time))
                .toList();
        return c.java(
                part.isCalendar() ? DAYS : part == DatePart.MICROSECOND ? BIGINT : SqlType.integer(18),
                a -> Math.subtractExact(ordinal(a, 1), ordinal(a, 0)),
                always(ordinal(part, "#2") + " - " + ordinal(part, "#1")),
                walls.get(0),
                walls.get(1),
                WallClocks.weekStart(c),
                Exprs.of(part.name()));
    }

    /**
     * Returns one end of a difference. If it is text and the other end is a time or timestamp, it is read as that type.
     */
    private static Expr end(Invocation c, int index, int other) {
        SqlType beside = c.type(other);
        return !c.type(index).isTemporal() && beside.isTemporal() && beside.kind() != Kind.DATE
                ? c.as(index, beside.withFractionDigits(9))
                : WallClocks.temporal(c, index);
    }

    /** Returns the number of the year, week or other period that a value lies in, counted from 1970. */
    private static long ordinal(Arguments a, int index) {
        LocalDateTime time = WallClocks.wall(a, index);
        return DatePart.valueOf(a.text(3)).number(time, WallClocks.firstDay(a.integer(2)));
    }

    private static String ordinal(DatePart part, String time) {
        String day = "(CAST(" + time + " AS DATE) - DATE '1970-01-01')";
        return switch (part) {
            case YEAR -> "year(" + time + ")";
            case QUARTER -> "(year(" + time + ") * 4 + quarter(" + time + "))";
            case MONTH -> "(year(" + time + ") * 12 + month(" + time + "))";
            case WEEK -> WallClocks.floorDiv("(" + day + " + 4 - greatest(#3, 1))", 7);
            case DAY -> day;
            default -> WallClocks.floorDiv("epoch_us(" + time + ")", part.micros());
        };
    }

    /** Returns Trino's SQL for {@link DatePart#number}. */
    static String ordinalOnTrino(DatePart part, String time, SqlType type, String weekStart) {
        String years = "(year(" + time + ") - 1970)";
        String seconds = TrinoTimes.seconds(time, type);
        return switch (part) {
            case YEAR -> years;
            case QUARTER -> "(" + years + " * 4 + quarter(" + time + ") - 1)";
            case MONTH -> "(" + years + " * 12 + month(" + time + ") - 1)";
            case WEEK ->
                TrinoTemplates.floorDiv(
                        "(" + TrinoTimes.days(time) + " + (11 - greatest(" + weekStart + ", 1)) % 7)", 7);
            case DAY -> TrinoTimes.days(time);
            case HOUR, MINUTE -> TrinoTemplates.floorDiv(seconds, part.micros() / 1_000_000);
            case SECOND -> seconds;
            case MILLISECOND -> "(" + seconds + " * 1000 + " + TrinoTimes.fraction(time, type) + " / 1000)";
            case MICROSECOND, NANOSECOND -> TrinoTimes.micros(time, type);
        };
    }

    private static String differenceOnTrino(Expr.Call call) {
        DatePart part = DatePart.valueOf(TrinoTemplates.required(call, 3, String.class));
        return ordinalOnTrino(part, "#2", TrinoTemplates.typeOf(call, 1), "#3") + " - "
                + ordinalOnTrino(part, "#1", TrinoTemplates.typeOf(call, 0), "#3");
    }

    private static String addedOnTrino(Expr.Call call) {
        WallClocks.requireWall(call);
        DatePart part = DatePart.valueOf(TrinoTemplates.required(call, 0, String.class));
        if (part.compareTo(DatePart.MICROSECOND) >= 0) {
            String step = part == DatePart.MICROSECOND ? "#2" : TrinoTemplates.floorDiv("#2", 1000);
            String wall = TrinoTimes.ofMicros(TrinoTimes.micros("#3", call.type()) + " + " + step);
            return call.type().kind() == Kind.TIME ? TrinoTimes.clock(wall) : wall;
        }
        return near(part, "date_add('" + part + "', #2, #3)");
    }

    /** Refuses a step {@code #2} of over 20,000 years, for which Trino's arithmetic might overflow. */
    private static String near(DatePart part, String sql) {
        long most = ChronoUnit.MILLENNIA
                .getDuration()
                .multipliedBy(20)
                .dividedBy(part.unit().getDuration());
        return "IF(" + TrinoTemplates.outside("#2", -most, most) + ", "
                + TrinoTemplates.refuse("A step of over 20,000 years") + ", " + sql + ")";
    }

    private static String monthsAddedOnTrino(Expr.Call call) {
        WallClocks.requireWall(call);
        String fromNext = "date_add('day', -1, date_add('month', #2, date_add('day', 1, #1)))";
        return near(DatePart.MONTH, "IF(" + endsMonthOnTrino("#1") + ", " + fromNext + ", date_add('month', #2, #1))");
    }

    private static String endsMonthOnTrino(String time) {
        return "day(date_add('day', 1, " + time + ")) = 1";
    }

    private static String monthsBetweenOnTrino(Expr.Call call) {
        List<String> intoMonth = IntStream.range(0, 2)
                .mapToObj(i -> TrinoTimes.micros("#" + (i + 1), TrinoTemplates.typeOf(call, i)) + " - "
                        + TrinoTimes.days("date_trunc('month', #" + (i + 1) + ")") + " * 86400000000")
                .toList();
        String whole = "day(#1) = day(#2) OR (" + endsMonthOnTrino("#1") + " AND " + endsMonthOnTrino("#2") + ")";
        String seconds = "IF(" + whole + ", 0, ((" + intoMonth.get(0) + ") - (" + intoMonth.get(1) + ")) / 1000000)";
        return "CAST(CAST(" + seconds + " AS DECIMAL(14,6)) / " + SECONDS_IN_MONTH
                + " AS #T) + (year(#1) - year(#2)) * 12 + month(#1) - month(#2)";
    }

    private static Object monthsBetween(Arguments a) {
        LocalDateTime to = WallClocks.wall(a, 0);
        LocalDateTime from = WallClocks.wall(a, 1);
        long months = to.getLong(ChronoField.PROLEPTIC_MONTH) - from.getLong(ChronoField.PROLEPTIC_MONTH);
        boolean whole = to.getDayOfMonth() == from.getDayOfMonth()
                || (endsMonth(to.toLocalDate()) && endsMonth(from.toLocalDate()));
        long seconds = whole ? 0 : ChronoUnit.SECONDS.between(inJanuary(from), inJanuary(to));
        return BigDecimal.valueOf(seconds)
                .divide(SECONDS_IN_MONTH, MONTHS.scale(), RoundingMode.HALF_UP)
                .add(BigDecimal.valueOf(months));
    }

    private static LocalDateTime inJanuary(LocalDateTime time) {
        return time.withMonth(1).withYear(0);
    }
}
