package dev.firn.sql.internal.function;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.SqlType;
import java.util.UUID;

/** The pieces that {@linkplain Operation.Translation translations} for a Trino warehouse are made of. */
public final class OnTrino {
    /** Starts the message of a failure that a translation raises; the code and the problem follow. */
    public static final String FAILURE = "Firn ";

    private OnTrino() {}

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

    /** Returns the error for what has no faithful translation; the subject is such as "Function SOUNDEX". */
    public static FirnException refusal(String subject) {
        return ErrorCode.UNSUPPORTED
                .error(subject + " is not supported on a Trino warehouse")
                .withRemedy("Run it on an embedded warehouse.");
    }
}
