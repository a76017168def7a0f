package dev.firn.sql.internal.function.datetime;

import static dev.firn.api.SqlType.VARCHAR;
import static dev.firn.sql.spi.function.DuckDbTemplates.always;
import static dev.firn.sql.spi.function.SqlFunction.scalar;

import dev.firn.api.SqlType;
import dev.firn.api.SqlType.Kind;
import dev.firn.sql.internal.trino.TrinoTimes;
import dev.firn.sql.spi.function.Invocation;
import dev.firn.sql.spi.function.SqlFunction;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.trino.TrinoTemplates;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.time.temporal.WeekFields;
import java.util.List;
import java.util.Locale;
import java.util.function.ToLongBiFunction;

/** Functions that extract a part, such as the year or the hour, from a date or time. */
public final class DateExtraction {
    private static final SqlType SMALL = SqlType.integer(9);

    /** The fourth day of a week says which year the week belongs to. */
    private static final String MIDWEEK = "(CAST(#1 AS DATE) + (3 - " + WallClocks.daysIntoWeek("#1", "#2") + "))";

    public static final List<SqlFunction> ALL = List.of(
            scalar(
                    "DATE_PART/EXTRACT(part, time)",
                    "A part by name: any of the functions below, `nanosecond`, `epoch_second`, `epoch_millisecond`,"
                            + " `epoch_microsecond`, `epoch_nanosecond`, `tzh` or `tzm`."
                            + " Also written `EXTRACT(part FROM time)`.",
                    DateExtraction::part),
            field("YEAR", "The year."),
            field("QUARTER", "The quarter, 1 to 4."),
            field("MONTH", "The month, 1 to 12."),
            field("DAY/DAYOFMONTH", "The day of the month."),
            field("DAYOFYEAR", "The day of the year."),
            field("DAYOFWEEK", "0 for Sunday to 6; with WEEK_START set, 1 for that day to 7."),
            field("DAYOFWEEKISO", "1 for Monday to 7."),
            field("WEEK/WEEKOFYEAR", "The week; the first has at least four days of the year. WEEK_START moves it."),
            field("WEEKISO", "The ISO week."),
            field("YEAROFWEEK", "The year that WEEK counts in."),
            field("YEAROFWEEKISO", "The year that WEEKISO counts in."),
            field("HOUR", "The hour, 0 to 23."),
            field("MINUTE", "The minute."),
            field("SECOND", "The whole second."),
            scalar("DAYNAME(time)", "`Mon` to `Sun`.", c -> named(c, "%a"))
                    .onTrino("date_format(date_trunc('day', #1), '%a')"),
            scalar("MONTHNAME(time)", "`Jan` to `Dec`.", c -> named(c, "%b"))
                    .onTrino("date_format(date_trunc('day', #1), '%b')"));

    /** A field of the wall clock, given the start of the week. */
    private enum Field {
        YEAR((t, start) -> t.getYear(), "year(#1)"),
        QUARTER((t, start) -> t.get(IsoFields.QUARTER_OF_YEAR), "quarter(#1)"),
        MONTH((t, start) -> t.getMonthValue(), "month(#1)"),
        DAY((t, start) -> t.getDayOfMonth(), "day(#1)"),
        DAYOFYEAR((t, start) -> t.getDayOfYear(), "dayofyear(#1)"),
        DAYOFWEEK(
                (t, start) -> start == 0
                        ? t.getDayOfWeek().getValue() % 7
                        : t.get(weeks(start).dayOfWeek()),
                "CASE WHEN #2 = 0 THEN dayofweek(#1) ELSE " + WallClocks.daysIntoWeek("#1", "#2") + " + 1 END"),
        WEEK((t, start) -> t.get(weeks(start).weekOfWeekBasedYear()), "(dayofyear(" + MIDWEEK + ") + 6) // 7"),
        YEAROFWEEK((t, start) -> t.get(weeks(start).weekBasedYear()), "year(" + MIDWEEK + ")"),
        HOUR((t, start) -> t.getHour(), "hour(#1)"),
        MINUTE((t, start) -> t.getMinute(), "minute(#1)"),
        SECOND((t, start) -> t.toLocalTime().getSecond(), "second(#1)"),
        NANOSECOND((t, start) -> t.get(ChronoField.NANO_OF_SECOND), "microsecond(#1) % 1000000 * 1000");

        @SuppressWarnings("ImmutableEnumChecker") // The lambdas capture nothing.
        private final ToLongBiFunction<LocalDateTime, Long> value;

        private final String sql;

        Field(ToLongBiFunction<LocalDateTime, Long> value, String sql) {
            this.value = value;
            this.sql = sql;
        }

        private static WeekFields weeks(long start) {
            return WeekFields.of(WallClocks.firstDay(start), 4);
        }

        Expr of(Invocation c, Expr time, Expr weekStart) {
            c.refuse(time.type().kind() == Kind.TIME && compareTo(HOUR) < 0, "finds no " + this + " in a TIME");
            Operation operation = Operation.java(name(), a -> value.applyAsLong(WallClocks.wall(a, 0), a.integer(1)));
            return c.apply(
                    operation.withShortcut(always(sql)).onTrino(this::onTrino),
                    SMALL,
                    WallClocks.wall(c, time),
                    weekStart);
        }

        private String onTrino(Expr.Call call) {
            SqlType type = TrinoTemplates.typeOf(call, 0);
            String intoWeek = WallClocks.daysIntoWeekOnTrino("#1", "#2");
            String midweek = "date_add('day', 3 - " + intoWeek + ", #1)";
            return switch (this) {
                case YEAR, QUARTER, MONTH, DAY -> sql;
                case DAYOFYEAR -> "day_of_year(#1)";
                case DAYOFWEEK -> "IF(#2 = 0, day_of_week(#1) % 7, " + intoWeek + " + 1)";
                case WEEK -> "(day_of_year(" + midweek + ") + 6) / 7";
                case YEAROFWEEK -> "year(" + midweek + ")";
                case HOUR, MINUTE, SECOND -> type.kind() == Kind.DATE ? "0 * day(#1)" : sql;
                case NANOSECOND -> TrinoTimes.fraction("#1", type) + " * 1000";
            };
        }
    }

    private DateExtraction() {}

    private static SqlFunction field(String names, String summary) {
        return scalar(names + "(time)", summary, c -> c.call("DATE_PART", Exprs.of(c.name()), c.value(0)));
    }

    private static Expr named(Invocation c, String format) {
        return c.sql(VARCHAR, "strftime(#1, '" + format + "')", WallClocks.wall(c, WallClocks.dated(c, 0)));
    }

    private static Expr part(Invocation c) {
        Expr time = WallClocks.temporal(c, 1);
        Expr monday = Exprs.of(1);
        return switch (c.word(0).strip().toLowerCase(Locale.ROOT)) {
            case "dayofweek", "weekday", "dow", "dw" -> Field.DAYOFWEEK.of(c, time, WallClocks.weekStart(c));
            case "dayofweekiso", "dayofweek_iso", "weekday_iso", "dow_iso", "dw_iso" ->
                Field.DAYOFWEEK.of(c, time, monday);
            case "dayofyear", "yearday", "doy", "dy" -> Field.DAYOFYEAR.of(c, time, monday);
            case "weekiso", "week_iso", "weekofyeariso", "weekofyear_iso" -> Field.WEEK.of(c, time, monday);
            case "yearofweek" -> Field.YEAROFWEEK.of(c, time, WallClocks.weekStart(c));
            case "yearofweekiso" -> Field.YEAROFWEEK.of(c, time, monday);
            case "epoch", "epoch_second", "epoch_seconds" -> sinceEpoch(c, DatePart.SECOND);
            case "epoch_millisecond", "epoch_milliseconds" -> sinceEpoch(c, DatePart.MILLISECOND);
            case "epoch_microsecond", "epoch_microseconds" -> sinceEpoch(c, DatePart.MICROSECOND);
            case "epoch_nanosecond", "epoch_nanoseconds" -> sinceEpoch(c, DatePart.NANOSECOND);
            case "timezone_hour", "tzh" ->
                TrinoTemplates.translated(c.sql(SMALL, "#1 // 60", offsetMinutes(c)), "#1 / 60");
            case "timezone_minute", "tzm" ->
                TrinoTemplates.translated(c.sql(SMALL, "#1 % 60", offsetMinutes(c)), "#1 % 60");
            default -> unit(c, DatePart.of(c.word(0))).of(c, time, WallClocks.weekStart(c));
        };
    }

    private static Field unit(Invocation c, DatePart part) {
        c.refuse(
                part == DatePart.MILLISECOND || part == DatePart.MICROSECOND,
                "takes no " + part + "; divide the NANOSECOND instead");
        return Field.valueOf(part.name());
    }

    private static Expr sinceEpoch(Invocation c, DatePart unit) {
        Expr epoch = new Expr.Constant(LocalDate.EPOCH.atStartOfDay(), SqlType.TIMESTAMP_NTZ);
        return c.call("DATEDIFF", Exprs.of(unit.name()), epoch, WallClocks.utc(c, WallClocks.dated(c, 1)));
    }

    private static Expr offsetMinutes(Invocation c) {
        return Exprs.let(
                WallClocks.dated(c, 1),
                time -> c.call("DATEDIFF", Exprs.of("minute"), WallClocks.utc(c, time), WallClocks.wall(c, time)));
    }
}
