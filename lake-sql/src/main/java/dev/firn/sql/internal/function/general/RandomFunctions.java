package dev.firn.sql.internal.function.general;

import static dev.firn.api.SqlType.BIGINT;
import static dev.firn.api.SqlType.DOUBLE;
import static dev.firn.api.SqlType.VARCHAR;
import static dev.firn.sql.spi.function.SqlFunction.scalar;

import dev.firn.api.ErrorCode;
import dev.firn.api.SqlType;
import dev.firn.sql.internal.function.string.StringOperands;
import dev.firn.sql.spi.function.Invocation;
import dev.firn.sql.spi.function.SqlFunction;
import dev.firn.sql.spi.plan.Arguments;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Kernel;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.value.Numbers;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;

/** Random values and sequences. */
public final class RandomFunctions {
    private static final String ALPHANUMERIC = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    private static final String RANDOM_HALF = "CAST(floor(random() * 4294967296) AS BIGINT)";

    public static final List<SqlFunction> ALL = List.of(
            scalar(
                            "RANDOM([seed])",
                            "A random 64-bit integer. A constant seed gives the same series each time, though not Snowflake's.",
                            RandomFunctions::random)
                    .limitedOnTrino("without a seed"),
            scalar(
                    "UNIFORM(low, high, generator)",
                    "A number from `low` to `high`, in their type, that the generator, usually `RANDOM()`, picks.",
                    RandomFunctions::uniform),
            scalar(
                    "NORMAL(mean, deviation, generator)",
                    "A normally distributed FLOAT.",
                    c -> c.java(
                            DOUBLE,
                            a -> a.floating(0) + a.floating(1) * source(a).nextGaussian(),
                            c.as(0, DOUBLE),
                            c.as(1, DOUBLE),
                            c.integer(2))),
            scalar(
                    "RANDSTR(length, generator)",
                    "Random letters and digits.",
                    c -> c.java(VARCHAR, RandomFunctions::letters, c.integer(0), c.integer(1))),
            scalar(
                            "UUID_STRING([namespace, name])",
                            "A random UUID, or the version 5 UUID of a name.",
                            RandomFunctions::uuid)
                    .limitedOnTrino("without arguments"),
            scalar(
                    "SEQ8/SEQ4/SEQ2/SEQ1([signed])",
                    "0, 1, 2 and so on, wrapping round at so many bytes. ROW_NUMBER alone promises order and no gaps.",
                    RandomFunctions::sequence));

    private RandomFunctions() {}

    private static Expr fresh(Invocation c, SqlType type, Operation operation, Expr... operands) {
        return c.apply(operation.with(Operation.Determinism.VOLATILE), type, operands);
    }

    private static Expr random(Invocation c) {
        if (c.count() == 0) {
            String sql = "(" + RANDOM_HALF + " - 2147483648) * 4294967296 + " + RANDOM_HALF;
            return fresh(c, BIGINT, Operation.embedded("RANDOM", sql).onTrino(sql));
        }
        Kernel kernel =
                a -> new SplittableRandom(new SplittableRandom(a.integer(0)).nextLong() + a.integer(1)).nextLong();
        return c.java(BIGINT, kernel, Exprs.of(c.constant(0, BIGINT, Long.class)), c.call("SEQ8"));
    }

    /** Binds a SEQ function. Its kernel is the only one with state: each call in a statement has its own counter. */
    private static Expr sequence(Invocation c) {
        long signed = c.count() == 0 ? 0 : c.constant(0, BIGINT, Long.class);
        c.refuse(signed != 0 && signed != 1, "takes 0 or 1");
        int spare = Long.SIZE - Byte.SIZE * (c.name().charAt(3) - '0');
        AtomicLong next = new AtomicLong();
        Kernel kernel = a -> a.integer(0) == 1
                ? next.getAndIncrement() << spare >> spare
                : next.getAndIncrement() & (Long.MAX_VALUE >> spare);
        return fresh(c, spare == 0 ? BIGINT : SqlType.integer(10), Operation.java(c.name(), kernel), Exprs.of(signed));
    }

    private static SplittableRandom source(Arguments a) {
        return new SplittableRandom(a.integer(a.count() - 1));
    }

    private static Expr uniform(Invocation c) {
        List<Expr> bounds = c.unify(List.of(c.number(0), c.number(1)));
        return c.java(bounds.get(0).type(), RandomFunctions::between, bounds.get(0), bounds.get(1), c.integer(2));
    }

    private static Object between(Arguments a) {
        BigDecimal low = Numbers.exact(a.value(0));
        BigDecimal width = Numbers.exact(a.value(1)).subtract(low);
        SqlType type = a.resultType();
        if (width.signum() < 0) {
            throw ErrorCode.INVALID_ARGUMENT.error("The low bound of UNIFORM is above the high one");
        } else if (!type.isExact()) {
            return low.doubleValue() + width.doubleValue() * source(a).nextDouble();
        }
        BigDecimal step = width.add(BigDecimal.ONE.movePointLeft(type.scale()))
                .multiply(BigDecimal.valueOf(source(a).nextDouble()))
                .setScale(type.scale(), RoundingMode.FLOOR);
        return Numbers.fit(low.add(step), type);
    }

    private static Object letters(Arguments a) {
        StringBuilder text = new StringBuilder();
        source(a)
                .ints(StringOperands.allowed((double) a.integer(0)), 0, ALPHANUMERIC.length())
                .forEach(index -> text.append(ALPHANUMERIC.charAt(index)));
        return text.toString();
    }

    private static Expr uuid(Invocation c) {
        c.refuse(c.count() == 1, "takes no argument, or a namespace and a name");
        if (c.count() == 0) {
            return fresh(
                    c,
                    VARCHAR,
                    Operation.embedded("UUID_STRING", "CAST(uuidv4() AS VARCHAR)")
                            .onTrino("CAST(uuid() AS VARCHAR)"));
        }
        Expr digest = c.sql(
                VARCHAR,
                "sha1(unhex(replace(CAST(#1 AS VARCHAR), '-', '')) || encode(#2))",
                c.as(0, SqlType.UUID),
                c.text(1));
        return c.java(VARCHAR, a -> version5(a.text(0)), digest);
    }

    private static String version5(String digest) {
        long high = (HexFormat.fromHexDigitsToLong(digest, 0, 16) & ~0xF000L) | 0x5000L;
        long low = (HexFormat.fromHexDigitsToLong(digest, 16, 32) & (-1L >>> 2)) | Long.MIN_VALUE;
        return new UUID(high, low).toString();
    }
}
