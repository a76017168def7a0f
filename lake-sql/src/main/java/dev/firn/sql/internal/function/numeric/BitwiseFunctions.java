package dev.firn.sql.internal.function.numeric;

import static dev.firn.api.SqlType.BIGINT;
import static dev.firn.api.SqlType.BOOLEAN;
import static dev.firn.sql.spi.function.DuckDbTemplates.always;
import static dev.firn.sql.spi.function.SqlFunction.scalar;

import dev.firn.api.ErrorCode;
import dev.firn.api.SqlType;
import dev.firn.api.SqlType.Kind;
import dev.firn.sql.spi.function.Invocation;
import dev.firn.sql.spi.function.SqlFunction;
import dev.firn.sql.spi.plan.Arguments;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Kernel;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.trino.TrinoTemplates;
import dev.firn.sql.spi.value.Numbers;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.function.BinaryOperator;

/** Integers as bits, in two's complement, and numbers as truth values. */
public final class BitwiseFunctions {
    /** The integers that Trino's bit functions can take. */
    static final String NARROW = "of 64-bit integers";

    private static final int WIDEST = 128;
    private static final String SHIFTED = "IF((#2 < 0 OR #2 > 127) AND #1 IS NOT NULL, "
            + TrinoTemplates.fail(
                    ErrorCode.INVALID_ARGUMENT, "'Bit ' || CAST(#2 AS VARCHAR) || ' is not between 0 and 127'")
            + ", bitwise_right_shift_arithmetic(#1, CAST(least(#2, 63) AS INTEGER)))";

    public static final List<SqlFunction> ALL = List.of(
            bitwise("BITAND/BIT_AND", "The bits set in both.", BigInteger::and, "#1 & #2")
                    .onTrino(narrow("bitwise_and(#*)"))
                    .limitedOnTrino(NARROW),
            bitwise("BITOR/BIT_OR", "The bits set in either.", BigInteger::or, "#1 | #2")
                    .onTrino(narrow("bitwise_or(#*)"))
                    .limitedOnTrino(NARROW),
            bitwise("BITXOR/BIT_XOR", "The bits set in just one.", BigInteger::xor, "xor(#1, #2)")
                    .onTrino(narrow("bitwise_xor(#*)"))
                    .limitedOnTrino(NARROW),
            scalar("BITNOT/BIT_NOT(integer)", "Every bit flipped.", c -> c.call("BITXOR", whole(c, 0), Exprs.of(-1)))
                    .limitedOnTrino(NARROW),
            scalar(
                    "BITSHIFTLEFT/BIT_SHIFTLEFT(integer, n)",
                    "Shifts left by n bits.",
                    c -> c.java(
                            SqlType.NUMBER, a -> fit(bits(a, 0).shiftLeft(place(a)), a), whole(c, 0), c.integer(1))),
            scalar(
                            "BITSHIFTRIGHT/BIT_SHIFTRIGHT(integer, n)",
                            "Shifts right by n bits, keeping the sign.",
                            c -> c.java(
                                    whole(c, 0).type(),
                                    a -> fit(bits(a, 0).shiftRight(place(a)), a),
                                    whole(c, 0),
                                    c.integer(1)))
                    .onTrino(narrow(SHIFTED))
                    .limitedOnTrino(NARROW),
            scalar(
                            "GETBIT(integer, n)",
                            "Bit n, counted from 0 at the low end.",
                            c -> c.java(
                                    SqlType.integer(1),
                                    a -> bits(a, 0).testBit(place(a)) ? 1L : 0L,
                                    whole(c, 0),
                                    c.integer(1)))
                    .onTrino(narrow("bitwise_and(" + SHIFTED + ", 1)"))
                    .limitedOnTrino(NARROW),
            scalar("BOOLAND(a, b)", "Whether both are other than zero.", c -> c.call("AND", c.values())),
            scalar("BOOLOR(a, b)", "Whether either is other than zero.", c -> c.call("OR", c.values())),
            scalar(
                    "BOOLXOR(a, b)",
                    "Whether just one is other than zero.",
                    c -> c.call("<>", c.as(0, BOOLEAN), c.as(1, BOOLEAN))),
            scalar("BOOLNOT(a)", "Whether it is zero.", c -> c.call("NOT", c.values())));

    private BitwiseFunctions() {}

    /** Returns an argument as a full INT, or as a NUMBER if it may need more than 64 bits. */
    public static Expr whole(Invocation c, int index) {
        Expr number = c.number(index);
        return c.cast(number, number.type().kind() == Kind.INTEGER ? BIGINT : SqlType.NUMBER);
    }

    private static SqlFunction bitwise(String names, String summary, BinaryOperator<BigInteger> operator, String sql) {
        Kernel kernel = a -> fit(operator.apply(bits(a, 0), bits(a, 1)), a);
        return scalar(names + "(a, b)", summary, c -> {
            Expr a = whole(c, 0);
            Expr b = whole(c, 1);
            return a.type().equals(BIGINT) && b.type().equals(BIGINT)
                    ? c.java(BIGINT, kernel, always(sql), a, b)
                    : c.java(SqlType.NUMBER, kernel, a, b);
        });
    }

    private static Operation.Translation narrow(String sql) {
        return call -> {
            if (call.arguments().stream().anyMatch(each -> each.type().kind() == Kind.DECIMAL)) {
                throw TrinoTemplates.refusal(call, "of a " + SqlType.NUMBER);
            }
            return sql;
        };
    }

    private static BigInteger bits(Arguments a, int index) {
        return a.decimal(index).toBigInteger();
    }

    private static int place(Arguments a) {
        if (a.integer(1) < 0 || a.integer(1) >= WIDEST) {
            throw ErrorCode.INVALID_ARGUMENT.error("Bit " + a.integer(1) + " is not between 0 and " + (WIDEST - 1));
        }
        return (int) a.integer(1);
    }

    private static Object fit(BigInteger bits, Arguments a) {
        return Numbers.fit(new BigDecimal(bits), a.resultType());
    }
}
