package dev.firn.sql.spi.builtin;

import dev.firn.api.Position;
import dev.firn.api.SqlType;
import dev.firn.sql.internal.convert.Casts;
import dev.firn.sql.internal.function.aggregate.BasicAggregates;
import dev.firn.sql.internal.function.aggregate.WindowFunctions;
import dev.firn.sql.internal.function.general.ContextFunctions;
import dev.firn.sql.internal.function.numeric.Arithmetic;
import dev.firn.sql.internal.value.CastRules;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Operation;
import java.time.Instant;

/** The built-in operations that renderers, delta rules and file readers recognize in a plan, or put into one. */
public final class Operations {
    public static final Operation COUNT = BasicAggregates.COUNT;
    public static final Operation SUM = BasicAggregates.SUM;

    /** The GROUPING function. Its arguments are keys of the aggregation, not values of the input. */
    public static final Operation GROUPING = BasicAggregates.GROUPING;

    public static final Operation ADD = Arithmetic.ADD;
    public static final Operation SUBTRACT = Arithmetic.SUBTRACT;
    public static final Operation MULTIPLY = Arithmetic.MULTIPLY;

    /** A cast that fails on a value which does not convert. Its arguments are the value and, where it matters, a time zone. */
    public static final Operation CAST = Casts.CAST;

    /** The most digits of a decimal that DuckDB holds in 64 bits. */
    public static final int NARROW_DIGITS = Arithmetic.NARROW;

    private Operations() {}

    /** Returns the aggregate MIN in the warehouse's own order, which for semi-structured values is that of their text. */
    public static Expr least(Expr value) {
        return BasicAggregates.least(value);
    }

    /** Returns the function ROW_NUMBER, for an {@link Expr.Window}. */
    public static Expr.Aggregate rowNumber() {
        return WindowFunctions.primitive(SqlType.BIGINT, "row_number");
    }

    /** Tells whether an expression is a call of CURRENT_TIMESTAMP, CURRENT_DATE or another function of the clock. */
    public static boolean isNow(Expr expr) {
        return ContextFunctions.isNow(expr);
    }

    /** Returns a {@linkplain #isNow function of the clock} as it would have been bound at another time. */
    public static Expr nowAt(Expr.Call now, Instant time) {
        return ContextFunctions.now(now, time);
    }

    /** Tells whether CAST takes this pair of types. */
    public static boolean castExists(SqlType from, SqlType to) {
        return CastRules.exists(from, to);
    }

    /** Tells whether every value of one type is, unchanged, a value of the other. */
    public static boolean castChangesNothing(SqlType from, SqlType to) {
        return CastRules.changesNothing(from, to);
    }

    /**
     * Returns a fast cast of text that has already been checked: a number has only digits and a point, with at most 38
     * digits on either side, and a date is {@code YYYY-MM-DD}.
     */
    public static Expr castPlainText(Expr text, SqlType type, Position position) {
        return Casts.ofPlainText(text, type, position);
    }
}
