package dev.firn.sql.internal.value;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.SqlType;
import dev.firn.sql.spi.json.Json;

/** The errors for values that do not convert. A long value is cut short in the message. */
public final class CastErrors {
    private static final int LONGEST_SHOWN = 200;

    private CastErrors() {}

    /** Returns the error for a part of a document that is not of a type. */
    public static FirnException failed(Object tree, SqlType to) {
        return ErrorCode.INVALID_CAST.error(
                "Failed to cast variant value " + cut(Json.display(Json.text(tree))) + " to " + to);
    }

    /** Returns the error for text that does not spell a value; the subject is such as "Date". */
    public static FirnException unrecognized(String subject, Object text) {
        return ErrorCode.INVALID_CAST.error(subject + " " + shown(text.toString()) + " is not recognized");
    }

    /** Returns text in quotes, for a message. */
    public static String shown(String text) {
        return "'" + cut(text) + "'";
    }

    private static String cut(String text) {
        return text.length() <= LONGEST_SHOWN ? text : text.substring(0, LONGEST_SHOWN) + "...";
    }
}
