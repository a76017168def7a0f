package dev.firn.sql.internal.convert;

import static dev.firn.sql.spi.function.DuckDbTemplates.always;

import dev.firn.api.SqlType;
import dev.firn.sql.internal.trino.TrinoTimes;
import dev.firn.sql.internal.value.ZoneOffsets;
import dev.firn.sql.spi.function.CallSite;
import dev.firn.sql.spi.function.DuckDbTemplates;
import dev.firn.sql.spi.plan.Arguments;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.trino.TrinoTemplates;
import dev.firn.sql.spi.value.Times;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.Temporal;
import java.time.zone.ZoneRules;
import java.util.Optional;

/** The operations that convert between an instant and the wall clock of a time zone. */
public final class TimeZones {
    private static final Operation WALL = Operation.java(
                    "WALL CLOCK", a -> LocalDateTime.from(Times.shown((Temporal) a.value(0), a.type(0), zone(a))))
            .withShortcut(TimeZones::wallShortcut)
            .onTrino(call -> TrinoTimes.inZone(TrinoTimes.utc("#1"), constantName(call), true));
    private static final Operation INSTANT = Operation.java(
                    "INSTANT", a -> Times.as(a.wall(0), a.resultType(), zone(a)))
            .withShortcut(TimeZones::instantShortcut)
            .onTrino(call -> TrinoTimes.instant(TrinoTimes.inZone("#1", constantName(call), false)));
    private static final Operation WITH_OFFSET = Operation.java(
                    "WITH OFFSET", a -> Times.shown((Temporal) a.value(0), a.type(0), zone(a)))
            .onTrino(TrinoTemplates.refusing("Function CONVERT_TIMEZONE with two arguments"));

    private TimeZones() {}

    private static ZoneId zone(Arguments a) {
        return a.prepared(a.text(1), ZoneId.class, ZoneOffsets::named);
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

    /**
     * Returns the wall clock of a CONVERT_TIMEZONE call directly, without making its TIMESTAMP_TZ. Nothing for any
     * other value.
     */
    static Optional<Expr> wallOf(Expr value) {
        return value instanceof Expr.Call call && call.operation().equals(WITH_OFFSET)
                ? Optional.of(new Expr.Call(WALL, call.arguments(), SqlType.TIMESTAMP_NTZ, call.position()))
                : Optional.empty();
    }

    /** The shortcut of a call whose arguments are an instant and a zone, and whose result is part of the wall clock. */
    static Expr wallShortcut(Expr.Call call, Operation kernel) {
        return shift(call, kernel, true, "CAST(make_timestamp(%s) AS #T)");
    }

    /** The shortcut of a call whose arguments are a wall clock and a zone, and whose result is the instant. */
    static Expr instantShortcut(Expr.Call call, Operation kernel) {
        return shift(call, kernel, false, "make_timestamptz(%s)");
    }

    private static Expr shift(Expr.Call call, Operation kernel, boolean toWall, String result) {
        if (!(call.arguments().get(1) instanceof Expr.Constant constant
                && constant.value() instanceof String name
                && ZoneOffsets.isName(name))) {
            return DuckDbTemplates.none(call, kernel);
        }
        ZoneRules rules = ZoneOffsets.named(name).getRules();
        String sign = toWall ? " + " : " - ";
        if (rules.isFixedOffset()) {
            return always(result.formatted("epoch_us(#1)" + sign + ZoneOffsets.offset(rules, toWall)))
                    .apply(call, kernel);
        }
        String shifted = "list_transform([epoch_us(#1)], lambda t: CASE WHEN " + ZoneOffsets.covered() + " THEN t"
                + sign + ZoneOffsets.offset(rules, toWall) + " END)[1]";
        return DuckDbTemplates.unlessNull(result.formatted(shifted)).apply(call, kernel);
    }

    private static String constantName(Expr.Call call) {
        return TrinoTemplates.constant(call, 1, String.class)
                .orElseThrow(
                        () -> TrinoTemplates.refusal("Function CONVERT_TIMEZONE with a zone that is not a constant"));
    }
}
