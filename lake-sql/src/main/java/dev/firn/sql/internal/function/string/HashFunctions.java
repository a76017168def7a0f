package dev.firn.sql.internal.function.string;

import static dev.firn.api.SqlType.BIGINT;
import static dev.firn.api.SqlType.BINARY;
import static dev.firn.api.SqlType.VARCHAR;
import static dev.firn.sql.spi.function.SqlFunction.aggregate;
import static dev.firn.sql.spi.function.SqlFunction.scalar;

import dev.firn.api.ErrorCode;
import dev.firn.api.SqlType;
import dev.firn.api.SqlType.Kind;
import dev.firn.sql.internal.trino.TrinoNumbers;
import dev.firn.sql.internal.trino.TrinoTimes;
import dev.firn.sql.spi.function.Invocation;
import dev.firn.sql.spi.function.SqlFunction;
import dev.firn.sql.spi.plan.Arguments;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.trino.TrinoTemplates;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;

/** Digests and hash codes. Text is hashed as UTF-8. */
public final class HashFunctions {
    private static final String HALF_RANGE = "9223372036854775808";

    /** Trino's SQL for DuckDB's text of a BINARY. */
    private static final String ESCAPED_BYTES =
            "regexp_replace(to_hex(#1), '(..)', b -> IF(b[1] >= '20' AND b[1] <= '7E' AND b[1] NOT IN ('22', '27', '5C'), from_utf8(from_hex(b[1])), '\\x' || b[1]))";

    public static final List<SqlFunction> ALL = List.of(
            scalar("MD5/MD5_HEX(message)", "The MD5 digest, in lower-case hex.", c -> builtIn(c, "md5")),
            scalar("SHA1/SHA1_HEX(message)", "The SHA-1 digest, in lower-case hex.", c -> builtIn(c, "sha1")),
            scalar(
                            "SHA2/SHA2_HEX(message [, bits])",
                            "The SHA-2 digest of 224, 256 (the default), 384 or 512 bits, in lower-case hex.",
                            HashFunctions::sha2)
                    .limitedOnTrino("256 or 512 bits"),
            binary("MD5", "message"),
            binary("SHA1", "message"),
            binary("SHA2", "message [, bits]"),
            scalar(
                    "HASH(value [, ...])",
                    "A 64-bit hash code, never NULL, and the same for equal values. Its numbers are not Snowflake's.",
                    HashFunctions::hash),
            aggregate(
                            "HASH_AGG(value [, ...])",
                            "A 64-bit hash code of all rows, in whatever order; never NULL. Its numbers are not Snowflake's.",
                            c -> c.sql(
                                    BIGINT,
                                    "CAST((CAST(coalesce(#1, 0) AS HUGEINT) + %s & 18446744073709551615) - %1$s AS BIGINT)"
                                            .formatted(HALF_RANGE),
                                    c.aggregate(SqlType.NUMBER, "sum", hash(c))))
                    .onTrino("CAST(((coalesce(#1, 0) + DECIMAL '%s') %% %s + %2$s) %% %2$s - DECIMAL '%1$s' AS BIGINT)"
                            .formatted(HALF_RANGE, "DECIMAL '18446744073709551616'")));

    private HashFunctions() {}

    private static SqlFunction binary(String name, String parameters) {
        return scalar(
                        name + "_BINARY(" + parameters + ")",
                        name + " as BINARY.",
                        c -> c.sql(BINARY, "unhex(#1)", c.call(name, c.values())))
                .onTrino("from_hex(#1)")
                .limitedOnTrino(name.equals("SHA2") ? "256 or 512 bits" : "");
    }

    private static Expr builtIn(Invocation c, String function) {
        return TrinoTemplates.translated(
                c.sql(VARCHAR, function + "(#1)", StringOperands.isBinary(c) ? c.value(0) : c.text(0)),
                "lower(to_hex(" + function + (StringOperands.isBinary(c) ? "(#1)))" : "(to_utf8(#1))))"));
    }

    private static Expr sha2(Invocation c) {
        long bits = c.count() == 1 ? 256 : c.constant(1, BIGINT, Long.class);
        c.refuse(!Set.of(224L, 256L, 384L, 512L).contains(bits), "takes 224, 256, 384 or 512 bits, not " + bits);
        return bits == 256
                ? builtIn(c, "sha256")
                : TrinoTemplates.translated(
                        c.java(VARCHAR, HashFunctions::digest, StringOperands.bytes(c, 0), Exprs.of("SHA-" + bits)),
                        bits == 512
                                ? call -> "lower(to_hex(sha512(#1)))"
                                : TrinoTemplates.refusing("Function SHA2 of " + bits + " bits"));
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

    /** Binds HASH. Users store hash codes, so they are based on MD5 and not on DuckDB's own hash, which may change. */
    private static Expr hash(Invocation c) {
        Expr[] parts = c.values().stream()
                .map(value -> TrinoTemplates.translated(
                        c.sql(VARCHAR, "coalesce(strlen(#1) || ':' || #1, '-')", spelling(c, value)),
                        "coalesce(CAST(length(to_utf8(#1)) AS VARCHAR) || ':' || #1, '-')"))
                .toArray(Expr[]::new);
        return TrinoTemplates.translated(
                c.sql(
                        BIGINT,
                        "CAST(CAST(CAST('0x' || left(md5(concat(#*)), 16) AS UBIGINT) AS HUGEINT) - " + HALF_RANGE
                                + " AS #T)",
                        parts),
                "bitwise_xor(from_big_endian_64(substr(md5(to_utf8(array_join(ARRAY[#*], ''))), 1, 8)), -" + HALF_RANGE
                        + ")");
    }

    /** Returns the text that a value is hashed as. Equal numbers have equal text, whatever their types. */
    private static Expr spelling(Invocation c, Expr value) {
        SqlType type = value.type();
        if (type.kind() == Kind.DOUBLE || type.scale() > 0) {
            Expr digits = type.isExact()
                    ? c.cast(value, VARCHAR)
                    : TrinoTemplates.translated(
                            c.sql(VARCHAR, "CAST(#1 + 0 AS VARCHAR)", value), TrinoNumbers.shortest("#1"));
            return TrinoTemplates.translated(
                    c.sql(VARCHAR, "'n' || regexp_replace(#1, '\\.0*$|(\\.\\d*[1-9])0+$', '\\1')", digits),
                    "'n' || " + TrinoNumbers.bare("#1"));
        } else if (type.isTemporal()) {
            return TrinoTemplates.translated(
                    c.sql(VARCHAR, "'t' || epoch_us(#1)", c.comparable(value)),
                    "'t' || CAST(" + TrinoTimes.micros("#1", type) + " AS VARCHAR)");
        }
        String tag = type.isExact() ? "'n' || " : type.isJson() ? "'j' || " : "'s' || ";
        return TrinoTemplates.translated(
                c.sql(VARCHAR, tag + "CAST(#1 AS VARCHAR)", value),
                tag + (type.kind() == Kind.BINARY ? ESCAPED_BYTES : "CAST(#1 AS VARCHAR)"));
    }
}
