package dev.firn.sql.spi.trino;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.SqlType;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Operation;
import java.util.Optional;
import java.util.UUID;

/**
 * Builds the SQL of {@linkplain Operation.Translation translations} for a Trino warehouse. No translation may use
 * BETWEEN or NULLIF, because any of them can end up inside a lambda, where Trino 483 fails to plan those.
 */
public final class TrinoTemplates {
    /** Starts the message of a failure that a translation raises; the code and the problem follow. */
    public static final String FAILURE = "Firn ";

    /** What a user can do about a refusal. */
    public static final String REMEDY = "Run it on an embedded warehouse.";

    private static final String REFUSED = " is not supported on a Trino warehouse";

    private TrinoTemplates() {}

    /** Gives a call its translation. A call that was folded into a constant needs none. */
    public static Expr translated(Expr expr, Operation.Translation translation) {
        return expr instanceof Expr.Call call
                ? new Expr.Call(call.operation().onTrino(translation), call.arguments(), call.type(), call.position())
                : expr;
    }

    public static Expr translated(Expr expr, String sql) {
        return translated(expr, call -> sql);
    }

    /** Returns the type of a call's argument, counted from 0. */
    public static SqlType typeOf(Expr.Call call, int index) {
        return call.arguments().get(index).type();
    }

    /** Returns a call's argument, counted from 0, if it is a constant other than NULL. */
    public static <T> Optional<T> constant(Expr.Call call, int index, Class<T> type) {
        return call.arguments().get(index) instanceof Expr.Constant constant
                ? Optional.ofNullable(type.cast(constant.value()))
                : Optional.empty();
    }

    /** As {@link #constant}, and refuses the call if the argument is anything else. */
    public static <T> T required(Expr.Call call, int index, Class<T> type) {
        return constant(call, index, type)
                .orElseThrow(() -> refusal(call, "with an option that is NULL or not a constant"));
    }

    /** Returns SQL for NOT BETWEEN. */
    public static String outside(String number, long low, long high) {
        return "(" + number + " < " + low + " OR " + number + " > " + high + ")";
    }

    /** Returns SQL for a quotient of integers that is rounded down, where Trino's goes towards zero. */
    public static String floorDiv(String dividend, long divisor) {
        return "((%s - IF(%1$s < 0, %s, 0)) / %s)".formatted(dividend, divisor - 1, divisor);
    }

    /**
     * Returns SQL that casts an exact number to Trino's NUMBER type, whose sums, products and remainders are never
     * rounded.
     */
    public static String unbounded(String number) {
        return "CAST(" + number + " AS NUMBER)";
    }

    /** Returns the type that holds a value while a plan runs. Semi-structured values are their canonical text. */
    public static String type(SqlType type) {
        return switch (type.kind()) {
            case BOOLEAN, DOUBLE, UUID, DATE -> type.kind().name();
            case INT32 -> "INTEGER";
            case INTEGER -> "BIGINT";
            case DECIMAL -> "DECIMAL(" + type.precision() + "," + type.scale() + ")";
            case FLOAT32 -> "REAL";
            case NULL, VARCHAR, VARIANT, OBJECT, ARRAY, LIST, MAP, STRUCT -> "VARCHAR";
            case BINARY -> "VARBINARY";
            case TIME -> "TIME(6)";
            case TIMESTAMP_NTZ -> "TIMESTAMP(6)";
            case TIMESTAMP_LTZ, TIMESTAMP_TZ -> "TIMESTAMP(6) WITH TIME ZONE";
        };
    }

    /** Returns a string literal. */
    public static String text(String value) {
        return "'" + value.replace("'", "''") + "'";
    }

    /** Returns SQL that computes a value once, for a body that calls it by a name. */
    public static String let(String name, String value, String body) {
        return "transform(ARRAY[" + value + "], " + name + " -> " + body + ")[1]";
    }

    /** Returns SQL that fails the statement when a row reaches it. The problem is SQL too, and not NULL. */
    public static String fail(ErrorCode code, String problem) {
        return "fail(" + text(FAILURE + code + ": ") + " || " + problem + ")";
    }

    /** Returns SQL that refuses the statement when a row reaches it, for values that a translation does not cover. */
    public static String refuse(String subject) {
        return fail(ErrorCode.UNSUPPORTED, text(subject + REFUSED));
    }

    /** Returns the error for what has no faithful translation; the subject is such as "Function SOUNDEX". */
    public static FirnException refusal(String subject) {
        return ErrorCode.UNSUPPORTED.error(subject + REFUSED).withRemedy(REMEDY);
    }

    /** Returns the error for one use of a function; the manner is such as "with a format". */
    public static FirnException refusal(Expr.Call call, String manner) {
        return refusal("Function " + call.operation().name() + " " + manner);
    }

    /** Returns the translation that always refuses, for an operation whose own name would tell a user nothing. */
    public static Operation.Translation refusing(String subject) {
        return call -> {
            throw refusal(subject);
        };
    }
}
