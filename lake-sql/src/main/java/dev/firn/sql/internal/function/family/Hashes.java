package dev.firn.sql.internal.function.family;

import static dev.firn.api.SqlType.BIGINT;
import static dev.firn.api.SqlType.BINARY;
import static dev.firn.api.SqlType.VARCHAR;
import static dev.firn.sql.internal.function.SqlFunction.aggregate;
import static dev.firn.sql.internal.function.SqlFunction.scalar;

import dev.firn.api.ErrorCode;
import dev.firn.api.SqlType;
import dev.firn.api.SqlType.Kind;
import dev.firn.sql.internal.convert.Casts;
import dev.firn.sql.internal.function.Invocation;
import dev.firn.sql.internal.function.SqlFunction;
import dev.firn.sql.internal.plan.Arguments;
import dev.firn.sql.internal.plan.Expr;
import dev.firn.sql.internal.plan.Exprs;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;

/** Digests and hash codes. Text is hashed as UTF-8. */
public final class Hashes {
    private static final String HALF_RANGE = "9223372036854775808";

    public static final List<SqlFunction> ALL = List.of(
            scalar("MD5/MD5_HEX(message)", "The MD5 digest, in lower-case hex.", c -> builtIn(c, "md5")),
            scalar("SHA1/SHA1_HEX(message)", "The SHA-1 digest, in lower-case hex.", c -> builtIn(c, "sha1")),
            scalar(
                    "SHA2/SHA2_HEX(message [, bits])",
                    "The SHA-2 digest of 224, 256 (the default), 384 or 512 bits, in lower-case hex.",
                    Hashes::sha2),
            binary("MD5", "message"),
            binary("SHA1", "message"),
            binary("SHA2", "message [, bits]"),
            scalar(
                    "HASH(value [, ...])",
                    "A 64-bit hash code, never NULL, and the same for equal values. Its numbers are not Snowflake's.",
                    Hashes::hash),
            aggregate(
                    "HASH_AGG(value [, ...])",
                    "A 64-bit hash code of all rows, in whatever order; never NULL. Its numbers are not Snowflake's.",
                    c -> c.sql(
                            BIGINT,
                            "CAST((CAST(coalesce(#1, 0) AS HUGEINT) + %s & 18446744073709551615) - %1$s AS BIGINT)"
                                    .formatted(HALF_RANGE),
                            c.aggregate(SqlType.NUMBER, "sum", hash(c)))));

    private Hashes() {}

    private static SqlFunction binary(String name, String parameters) {
        return scalar(
                name + "_BINARY(" + parameters + ")",
                name + " as BINARY.",
                c -> c.sql(BINARY, "unhex(#1)", c.call(name, c.values())));
    }

    private static Expr builtIn(Invocation c, String function) {
        return c.sql(VARCHAR, function + "(#1)", Text.isBinary(c) ? c.value(0) : c.text(0));
    }

    private static Expr sha2(Invocation c) {
        long bits = c.count() == 1 ? 256 : c.constant(1, BIGINT, Long.class);
        c.refuse(!Set.of(224L, 256L, 384L, 512L).contains(bits), "takes 224, 256, 384 or 512 bits, not " + bits);
        return bits == 256
                ? builtIn(c, "sha256")
                : c.java(VARCHAR, Hashes::digest, Text.bytes(c, 0), Exprs.of("SHA-" + bits));
    }

    private static Object digest(Arguments a) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance(a.text(1)).digest((byte[]) a.value(0)));
        } catch (NoSuchAlgorithmException e) {
            throw ErrorCode.UNSUPPORTED
                    .error("This Java runtime has no " + a.text(1))
                    .causedBy(e);
        }
    }

    /** Hash codes get stored, so they rest on MD5 and not on the warehouse's own hash, which may change. */
    private static Expr hash(Invocation c) {
        Expr[] parts = c.values().stream()
                .map(value -> c.sql(VARCHAR, "coalesce(strlen(#1) || ':' || #1, '-')", spelling(c, value)))
                .toArray(Expr[]::new);
        return c.sql(
                BIGINT,
                "CAST(CAST(CAST('0x' || left(md5(concat(#*)), 16) AS UBIGINT) AS HUGEINT) - " + HALF_RANGE + " AS #T)",
                parts);
    }

    /** Equal numbers are spelled alike whatever their types. */
    private static Expr spelling(Invocation c, Expr value) {
        SqlType type = value.type();
        if (type.kind() == Kind.DOUBLE || type.scale() > 0) {
            Expr digits = type.isExact() ? c.cast(value, VARCHAR) : c.sql(VARCHAR, "CAST(#1 + 0 AS VARCHAR)", value);
            return c.sql(VARCHAR, "'n' || regexp_replace(#1, '\\.0*$|(\\.\\d*[1-9])0+$', '\\1')", digits);
        } else if (Casts.isTemporal(type)) {
            return c.sql(VARCHAR, "'t' || epoch_us(#1)", c.comparable(value));
        }
        String tag = type.isExact() ? "n" : type.isJson() ? "j" : "s";
        return c.sql(VARCHAR, "'" + tag + "' || CAST(#1 AS VARCHAR)", value);
    }
}
