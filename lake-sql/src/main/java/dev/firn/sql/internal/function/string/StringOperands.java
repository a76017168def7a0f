package dev.firn.sql.internal.function.string;

import static dev.firn.api.SqlType.BINARY;
import static dev.firn.api.SqlType.VARCHAR;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.firn.api.ErrorCode;
import dev.firn.api.SqlType;
import dev.firn.api.SqlType.Kind;
import dev.firn.sql.spi.function.Invocation;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.trino.TrinoTemplates;

/** Helpers of the string functions. Positions count code points, or for BINARY bytes. */
public final class StringOperands {
    static final SqlType LENGTH = SqlType.integer(9);

    /** Holds when the first operand is ASCII. */
    static final String IS_ASCII = "strlen(#1) = length(#1)";

    private static final Operation WIDEN = Operation.java(
                    "BYTES AS TEXT", a -> new String((byte[]) a.value(0), ISO_8859_1))
            .onTrino(TrinoTemplates.refusing("A string function of BINARY"));
    private static final Operation NARROW = Operation.java(
                    "TEXT AS BYTES", a -> a.text(0).getBytes(ISO_8859_1))
            .onTrino(TrinoTemplates.refusing("A string function of BINARY"));

    private StringOperands() {}

    static boolean isBinary(Invocation c) {
        return c.type(0).kind() == Kind.BINARY;
    }

    /** Returns an argument as text. If the call is on BINARY, each byte becomes one character. */
    static Expr operand(Invocation c, int index) {
        if (!isBinary(c)) {
            return c.text(index);
        } else if (c.type(index).kind() == Kind.VARCHAR) {
            throw c.mismatch();
        }
        return c.apply(WIDEN, VARCHAR, c.as(index, BINARY));
    }

    /** Undoes {@link #operand} for the call's result. */
    static Expr result(Invocation c, Expr text) {
        return isBinary(c) ? c.apply(NARROW, BINARY, text) : text;
    }

    /** Returns an argument as BINARY, which for text is its UTF-8. */
    public static Expr bytes(Invocation c, int index) {
        return c.type(index).kind() == Kind.BINARY
                ? c.value(index)
                : TrinoTemplates.translated(c.sql(BINARY, "encode(#1)", c.text(index)), "to_utf8(#1)");
    }

    static int length(String text) {
        return text.codePointCount(0, text.length());
    }

    /** Returns the index in the Java string after so many characters, or its end. */
    static int offset(String text, long characters) {
        return characters >= length(text) ? text.length() : text.offsetByCodePoints(0, (int) Math.max(characters, 0));
    }

    /** Returns the length of a string that is about to be built, or fails if no string may be so long. */
    public static int allowed(double length) {
        if (length > VARCHAR.precision()) {
            throw ErrorCode.STRING_TOO_LONG.error(
                    "The result would be longer than " + VARCHAR.precision() + " characters");
        }
        return (int) Math.max(length, 0);
    }
}
