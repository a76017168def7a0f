package dev.firn.sql.internal.function.general;

import static dev.firn.sql.spi.function.SqlFunction.scalar;

import dev.firn.api.Position;
import dev.firn.api.SqlType;
import dev.firn.sql.spi.function.Invocation;
import dev.firn.sql.spi.function.SqlFunction;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.value.Times;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Functions of the clock and the session. Each has one value for a whole statement. */
public final class ContextFunctions {
    /** The functions that may be written without parentheses. */
    public static final Set<String> BARE =
            Set.of("CURRENT_DATE", "CURRENT_TIME", "CURRENT_TIMESTAMP", "LOCALTIME", "LOCALTIMESTAMP", "CURRENT_USER");

    private static final Operation NOW = stable("NOW");

    public static final List<SqlFunction> ALL = List.of(
            scalar(
                    "CURRENT_TIMESTAMP/LOCALTIMESTAMP/GETDATE/SYSTIMESTAMP([digits])",
                    "The start of the statement, as TIMESTAMP_LTZ.",
                    c -> now(c, SqlType.TIMESTAMP_LTZ, c.environment().zone())),
            scalar(
                    "CURRENT_DATE()",
                    "Today, in the session's time zone.",
                    c -> now(c, SqlType.DATE, c.environment().zone())),
            scalar(
                    "CURRENT_TIME/LOCALTIME([digits])",
                    "The time of day, in the session's time zone.",
                    c -> now(c, SqlType.TIME, c.environment().zone())),
            scalar(
                    "SYSDATE()",
                    "The start of the statement, as TIMESTAMP_NTZ in UTC.",
                    c -> now(c, SqlType.TIMESTAMP_NTZ, ZoneOffset.UTC)),
            session("CURRENT_USER", "user"),
            session("CURRENT_ROLE", "role"),
            session("CURRENT_WAREHOUSE", "warehouse"),
            session("CURRENT_DATABASE", "database"),
            session("CURRENT_SCHEMA", "schema"),
            scalar(
                    "LAST_QUERY_ID([n])",
                    "The id of the session's n-th statement; negative counts back, and the default is -1.",
                    ContextFunctions::queryId));

    private ContextFunctions() {}

    /** Returns a value that is constant for this statement only, and so is not folded into the expression around it. */
    private static Expr stable(Invocation c, @Nullable Object value, SqlType type) {
        return c.apply(stable(c.name()), type, new Expr.Constant(value, type));
    }

    private static Operation stable(String name) {
        return Operation.java(name, a -> a.value(0))
                .withShortcut((call, kernel) -> call.arguments().get(0))
                .onTrino("#1")
                .with(Operation.Determinism.STABLE);
    }

    private static Expr now(Invocation c, SqlType full, ZoneId zone) {
        SqlType type = c.count() == 0
                ? full
                : full.withFractionDigits((int) Math.min(c.constant(0, SqlType.BIGINT, Long.class), 10));
        return now(c.environment().now(), type, zone, c.position());
    }

    /** Returns a function of the clock as it would have been bound at another time. */
    public static Expr now(Expr.Call now, Instant time) {
        ZoneId zone = ZoneId.of(String.valueOf(((Expr.Constant) now.arguments().get(1)).value()));
        return now(time, now.type(), zone, now.position());
    }

    private static Expr now(Instant time, SqlType type, ZoneId zone, Position position) {
        Expr value = new Expr.Constant(Times.as(time.atZone(zone).toOffsetDateTime(), type, zone), type);
        return new Expr.Call(NOW, List.of(value, Exprs.of(zone.getId())), type, position);
    }

    public static boolean isNow(Expr expr) {
        return expr instanceof Expr.Call call && call.operation().equals(NOW);
    }

    private static SqlFunction session(String name, String what) {
        return scalar(
                name + "()",
                "The session's " + what + ".",
                c -> stable(c, c.environment().context().get(name), SqlType.VARCHAR));
    }

    private static Expr queryId(Invocation c) {
        List<String> ids = c.environment().queryIds();
        long n = c.count() == 0 ? -1 : c.constant(0, SqlType.BIGINT, Long.class);
        long index = n < 0 ? ids.size() + n : n - 1;
        return stable(c, index >= 0 && index < ids.size() ? ids.get((int) index) : null, SqlType.VARCHAR);
    }
}
