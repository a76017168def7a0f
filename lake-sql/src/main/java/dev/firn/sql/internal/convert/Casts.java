package dev.firn.sql.internal.convert;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Position;
import dev.firn.api.SqlType;
import dev.firn.api.SqlType.Kind;
import dev.firn.sql.internal.trino.TrinoCasts;
import dev.firn.sql.internal.value.CastRules;
import dev.firn.sql.spi.function.CallSite;
import dev.firn.sql.spi.function.DuckDbTemplates;
import dev.firn.sql.spi.plan.Arguments;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Kernel;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.trino.TrinoTemplates;
import dev.firn.sql.spi.value.ValueConverter;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Builds the expressions for explicit casts. {@link ValueConverter} defines their results. */
public final class Casts {
    /** A cast; its arguments are the value and, where it matters, the time zone. */
    public static final Operation CAST = Operation.java("CAST", Casts::convert)
            .withShortcut(CastShortcuts::of)
            .onTrino(call -> TrinoCasts.of(call, false));

    private static final Operation TRY_CAST = Operation.java("TRY_CAST", lenient(Casts::convert))
            .withShortcut(CastShortcuts::of)
            .onTrino(call -> TrinoCasts.of(call, true));

    private static final Operation OF_PLAIN_TEXT =
            Operation.java("CAST PLAIN", Casts::convert).withShortcut(DuckDbTemplates.unlessNull("TRY_CAST(#1 AS #T)"));

    private Casts() {}

    /** Converts a value to exactly this type; when lenient, a value that does not convert gives NULL. */
    public static Expr cast(CallSite site, Expr value, SqlType type, boolean lenient) {
        SqlType from = value.type();
        if (from.equals(type)) {
            return value;
        } else if (!CastRules.exists(from, type)) {
            throw site.error(ErrorCode.TYPE_MISMATCH, "Cannot convert " + from + " to " + type);
        } else if (from.kind() == Kind.NULL) {
            return value instanceof Expr.Constant
                    ? Exprs.nullOf(type)
                    : TrinoTemplates.translated(DuckDbTemplates.sql(type, "CAST(#1 AS #T)", value), "CAST(NULL AS #T)");
        }
        Optional<Expr> wall = type.isTemporal() && !type.isZoned() ? TimeZones.wallOf(value) : Optional.empty();
        if (wall.isPresent()) {
            return cast(site, wall.get(), type, lenient);
        }
        Operation operation = lenient ? TRY_CAST : CAST;
        boolean parsesTime = from.isJson() && (type.isTemporal() || type.isStructured());
        return from.isZoned() || type.isZoned() || parsesTime
                ? site.apply(
                        operation,
                        type,
                        value,
                        from.zones().isEmpty()
                                ? site.zone()
                                : Exprs.of(from.zones().get(0)))
                : site.apply(operation, type, value);
    }

    /**
     * Returns a cast of text that is known to be in its plainest spelling, which need not be checked again: up to 38
     * digits on either side of any point for a number, and {@code YYYY-MM-DD} for a date.
     */
    public static Expr ofPlainText(Expr text, SqlType type, Position position) {
        return new Expr.Call(OF_PLAIN_TEXT, List.of(text), type, position);
    }

    /** Returns a kernel that gives NULL where this one fails. */
    public static Kernel lenient(Kernel kernel) {
        return arguments -> {
            try {
                return kernel.apply(arguments);
            } catch (FirnException | ArithmeticException | DateTimeException e) {
                return null;
            }
        };
    }

    private static @Nullable Object convert(Arguments a) {
        ZoneId zone = a.count() == 1 ? ZoneOffset.UTC : a.prepared(a.text(1), ZoneId.class, ZoneId::of);
        return ValueConverter.convert(a.value(0), a.type(0), a.resultType(), zone);
    }
}
