package dev.firn.sql.internal.function.string;

import static dev.firn.api.SqlType.VARCHAR;
import static dev.firn.sql.spi.function.DuckDbTemplates.always;
import static dev.firn.sql.spi.function.DuckDbTemplates.when;
import static dev.firn.sql.spi.function.SqlFunction.scalar;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.api.ErrorCode;
import dev.firn.api.SqlType;
import dev.firn.sql.spi.function.Invocation;
import dev.firn.sql.spi.function.SqlFunction;
import dev.firn.sql.spi.plan.Arguments;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Kernel;
import dev.firn.sql.spi.trino.TrinoTemplates;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Making and changing text. */
public final class StringFunctions {
    private static final String WORD_BREAKS = " \t\n\r\f\u000B!?@\"^#$&~_,.:;+-*%/|\\[](){}<>";

    public static final List<SqlFunction> ALL = List.of(
            scalar("CONCAT/||(text [, ...])", "Joins strings; NULL if any is NULL.", StringFunctions::concat)
                    .onTrino("#1 || #2"),
            scalar(
                            "CONCAT_WS(separator, text [, ...])",
                            "Joins strings with a separator; NULL if any is NULL.",
                            StringFunctions::separated)
                    .onTrino("#1 || #2"),
            scalar(
                            "LENGTH/LEN/CHAR_LENGTH/CHARACTER_LENGTH(text)",
                            "The number of characters, or for BINARY of bytes.",
                            c -> StringOperands.isBinary(c)
                                    ? c.call("OCTET_LENGTH", c.value(0))
                                    : c.java(
                                            StringOperands.LENGTH,
                                            a -> (long) StringOperands.length(a.text(0)),
                                            always("length(#1)"),
                                            c.text(0)))
                    .onTrino("length(#1)"),
            scalar(
                            "OCTET_LENGTH(text)",
                            "The number of bytes in UTF-8.",
                            c -> c.sql(StringOperands.LENGTH, "octet_length(#1)", StringOperands.bytes(c, 0)))
                    .onTrino("length(#1)"),
            scalar(
                            "BIT_LENGTH(text)",
                            "The number of bits in UTF-8.",
                            c -> c.sql(SqlType.integer(10), "8 * octet_length(#1)", StringOperands.bytes(c, 0)))
                    .onTrino("8 * length(#1)"),
            scalar(
                            "UPPER(text)",
                            "Upper case.",
                            c -> c.java(
                                    VARCHAR,
                                    a -> a.text(0).toUpperCase(Locale.ROOT),
                                    when(StringOperands.IS_ASCII, "upper(#1)"),
                                    c.text(0)))
                    .onTrino(recased(
                            "UPPER",
                            "replace(#1, 'ß', 'SS')",
                            "\\u0149\\u01F0\\u0390\\u03B0\\u0587\\u1E96-\\u1E9A\\u1F50-\\u1FFC\\uFB00-\\uFB17"))
                    .limitedOnTrino("not of ligatures or polytonic Greek"),
            scalar(
                            "LOWER(text)",
                            "Lower case.",
                            c -> c.java(
                                    VARCHAR,
                                    a -> a.text(0).toLowerCase(Locale.ROOT),
                                    when(StringOperands.IS_ASCII, "lower(#1)"),
                                    c.text(0)))
                    .onTrino(recased("LOWER", "#1", "İΣ"))
                    .limitedOnTrino("not of İ or Σ"),
            scalar(
                            "INITCAP(text [, delimiters])",
                            "Each word with a capital and then lower case. By default white space and punctuation end a word.",
                            c -> c.java(
                                    VARCHAR, StringFunctions::capitalized, c.text(0), c.or(1, Exprs.of(WORD_BREAKS))))
                    .onTrino(
                            TrinoTemplates.let(
                                    "l",
                                    "regexp_extract_all(#1, '(?s).')",
                                    "array_join(zip_with(l, ARRAY[''] || l, (x, p) -> IF(strpos(#2, x) > 0, x, IF(strpos(#2, p) > 0, upper(x), lower(x)))), substr(#2, 1, 0))")),
            trim("TRIM", "both ends"),
            trim("LTRIM", "the start"),
            trim("RTRIM", "the end"),
            pad("LPAD", "start"),
            pad("RPAD", "end"),
            scalar(
                            "REPLACE(text, old [, new])",
                            "Replaces, or deletes, every occurrence.",
                            c -> c.java(
                                    VARCHAR,
                                    a -> a.text(1).isEmpty()
                                            ? a.text(0)
                                            : a.text(0).replace(a.text(1), a.text(2)),
                                    always("replace(#*)"),
                                    c.text(0),
                                    c.text(1),
                                    c.or(2, Exprs.of(""))))
                    .onTrino("IF(#2 = '', #1 || substr(#3, 1, 0), replace(#1, #2, #3))"),
            scalar(
                            "TRANSLATE(text, from, to)",
                            "Replaces each character of `from` by the one at its place in `to`, or deletes it.",
                            c -> c.java(VARCHAR, StringFunctions::translated, c.text(0), c.text(1), c.text(2)))
                    .onTrino("IF(length(#3) > length(#2) AND #1 IS NOT NULL, "
                            + TrinoTemplates.fail(
                                    ErrorCode.INVALID_ARGUMENT,
                                    "'The target alphabet of TRANSLATE is longer than the source'")
                            + ", translate(#1, #2, #3))"),
            scalar(
                            "REVERSE(text)",
                            "The characters in reverse order.",
                            c -> StringOperands.result(
                                    c,
                                    c.java(
                                            VARCHAR,
                                            a -> new StringBuilder(a.text(0))
                                                    .reverse()
                                                    .toString(),
                                            when(StringOperands.IS_ASCII, "reverse(#1)"),
                                            StringOperands.operand(c, 0))))
                    .onTrino("reverse(#1)"),
            scalar(
                            "REPEAT(text, n)",
                            "The text, n times.",
                            c -> c.java(VARCHAR, StringFunctions::repeated, c.text(0), c.integer(1)))
                    .onTrino(allowed(
                            "length(#1) * CAST(#2 AS DOUBLE)",
                            "IF(#2 <= 0 OR #1 = '', substr(#1, 1, 0 * #2), rpad('', length(#1) * #2, #1))")),
            scalar("SPACE(n)", "So many spaces.", c -> c.call("REPEAT", Exprs.of(" "), c.integer(0))),
            scalar(
                            "CHR/CHAR(code)",
                            "The character with this Unicode code point.",
                            c -> c.java(VARCHAR, StringFunctions::character, c.integer(0)))
                    .onTrino("IF(#1 < 0 OR #1 > 1114111 OR (#1 >= 55296 AND #1 <= 57343), "
                            + TrinoTemplates.fail(
                                    ErrorCode.INVALID_ARGUMENT,
                                    "'Invalid character code ' || CAST(#1 AS VARCHAR) || ' in the CHR input'")
                            + ", CAST(chr(#1) AS VARCHAR))"),
            scalar(
                            "ASCII(text)",
                            "The first byte; 0 for empty text.",
                            c -> c.java(
                                    StringOperands.LENGTH,
                                    a -> a.text(0).isEmpty()
                                            ? 0
                                            : Byte.toUnsignedLong(a.text(0).getBytes(UTF_8)[0]),
                                    c.text(0)))
                    .onTrino("from_base('0' || to_hex(substr(to_utf8(#1), 1, 1)), 16)"),
            scalar(
                            "UNICODE(text)",
                            "The first code point; 0 for empty text.",
                            c -> c.java(
                                    StringOperands.LENGTH,
                                    a -> a.text(0).isEmpty() ? 0L : a.text(0).codePointAt(0),
                                    c.text(0)))
                    .onTrino("CAST(IF(#1 = '', 0, codepoint(CAST(substr(#1, 1, 1) AS VARCHAR(1)))) AS BIGINT)"));

    private StringFunctions() {}

    private static Expr concat(Invocation c) {
        List<Expr> parts = IntStream.range(0, c.count())
                .mapToObj(i -> StringOperands.operand(c, i))
                .toList();
        return StringOperands.result(c, joined(c, parts));
    }

    private static Expr separated(Invocation c) {
        return StringOperands.result(c, Exprs.let(StringOperands.operand(c, 0), separator -> {
            List<Expr> parts =
                    new ArrayList<>(List.of(c.call("LEFT", separator, Exprs.of(0)), StringOperands.operand(c, 1)));
            for (int i = 2; i < c.count(); i++) {
                parts.addAll(List.of(separator, StringOperands.operand(c, i)));
            }
            // The first part is empty, and there only so that a NULL separator counts beside a single string.
            return joined(c, c.count() == 2 ? parts : parts.subList(1, parts.size()));
        }));
    }

    /** Joins by halves, so that a long list is neither deep nor copied over and over. */
    private static Expr joined(Invocation c, List<Expr> parts) {
        int half = parts.size() / 2;
        return half == 0
                ? parts.get(0)
                : c.java(
                        VARCHAR,
                        a -> a.text(0) + a.text(1),
                        always("#1 || #2"),
                        joined(c, parts.subList(0, half)),
                        joined(c, parts.subList(half, parts.size())));
    }

    private static SqlFunction trim(String name, String where) {
        return scalar(
                        name + "(text [, characters])",
                        "Removes any of the characters, by default spaces, from " + where + ".",
                        c -> c.sql(VARCHAR, name + "(#1, #2)", c.text(0), c.or(1, Exprs.of(" "))))
                .onTrino(name + "(#1, #2)");
    }

    private static SqlFunction pad(String name, String where) {
        Kernel kernel = a -> {
            String text = a.text(0);
            int missing = StringOperands.allowed((double) a.integer(1)) - StringOperands.length(text);
            if (missing <= 0 || a.text(2).isEmpty()) {
                return text.substring(0, StringOperands.offset(text, a.integer(1)));
            }
            String plenty = a.text(2).repeat(missing / StringOperands.length(a.text(2)) + 1);
            String filler = plenty.substring(0, StringOperands.offset(plenty, missing));
            return name.equals("LPAD") ? filler + text : text + filler;
        };
        return scalar(
                        name + "(text, length [, filler])",
                        "Fills the " + where + ", by default with spaces, up to the length. Longer text is cut.",
                        c -> StringOperands.result(
                                c,
                                c.java(
                                        VARCHAR,
                                        kernel,
                                        when(
                                                "#2 BETWEEN 0 AND 9999 AND #3 <> ''",
                                                name + "(#1, CAST(#2 AS INTEGER), #3)"),
                                        StringOperands.operand(c, 0),
                                        c.integer(1),
                                        c.count() == 3 ? StringOperands.operand(c, 2) : Exprs.of(" "))))
                .onTrino(allowed(
                        "#2",
                        "IF(#2 <= 0 OR #3 = '', substr(#1, 1, #2) || substr(#3, 1, 0), " + name + "(#1, #2, #3))"));
    }

    /** Returns Trino's SQL that fails if a string would be too long, as {@link StringOperands#allowed} does. */
    private static String allowed(String length, String sql) {
        String problem = "The result would be longer than " + VARCHAR.precision() + " characters";
        return "IF(" + length + " > " + VARCHAR.precision() + ", "
                + TrinoTemplates.fail(ErrorCode.STRING_TOO_LONG, TrinoTemplates.text(problem)) + ", " + sql + ")";
    }

    /** Translates a change of case. Trino changes one character at a time. */
    private static String recased(String function, String text, String contextual) {
        return "IF(regexp_like(#1, '[" + contextual + "]'), "
                + TrinoTemplates.refuse("Function " + function + " of a letter with special casing") + ", " + function
                + "("
                + text + "))";
    }

    private static Object capitalized(Arguments a) {
        StringBuilder result = new StringBuilder();
        boolean first = true;
        for (int character : a.text(0).codePoints().toArray()) {
            boolean delimiter = a.text(1).indexOf(character) >= 0;
            result.appendCodePoint(
                    delimiter
                            ? character
                            : first ? Character.toUpperCase(character) : Character.toLowerCase(character));
            first = delimiter;
        }
        return result.toString();
    }

    private static Object translated(Arguments a) {
        String from = a.text(1);
        int[] to = a.text(2).codePoints().toArray();
        if (to.length > StringOperands.length(from)) {
            throw ErrorCode.INVALID_ARGUMENT.error("The target alphabet of TRANSLATE is longer than the source");
        }
        StringBuilder result = new StringBuilder();
        a.text(0).codePoints().forEach(character -> {
            int at = from.indexOf(character);
            if (at < 0 || from.codePointCount(0, at) < to.length) {
                result.appendCodePoint(at < 0 ? character : to[from.codePointCount(0, at)]);
            }
        });
        return result.toString();
    }

    private static Object repeated(Arguments a) {
        int length = StringOperands.allowed((double) StringOperands.length(a.text(0)) * a.integer(1));
        return length == 0 ? "" : a.text(0).repeat((int) a.integer(1));
    }

    private static Object character(Arguments a) {
        long code = a.integer(0);
        if (code < 0
                || code > Character.MAX_CODE_POINT
                || (code >= Character.MIN_SURROGATE && code <= Character.MAX_SURROGATE)) {
            throw ErrorCode.INVALID_ARGUMENT.error("Invalid character code " + code + " in the CHR input");
        }
        return Character.toString((int) code);
    }
}
