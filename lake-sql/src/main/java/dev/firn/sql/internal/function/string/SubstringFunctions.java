package dev.firn.sql.internal.function.string;

import static dev.firn.api.SqlType.BOOLEAN;
import static dev.firn.api.SqlType.VARCHAR;
import static dev.firn.sql.spi.function.DuckDbTemplates.when;
import static dev.firn.sql.spi.function.SqlFunction.scalar;

import dev.firn.sql.spi.function.Invocation;
import dev.firn.sql.spi.function.SqlFunction;
import dev.firn.sql.spi.plan.Arguments;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Kernel;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.trino.TrinoTemplates;
import java.util.List;
import java.util.Optional;
import java.util.StringTokenizer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finding text in text, and taking parts of it. */
public final class SubstringFunctions {
    /** More characters than any string has, and few enough for DuckDB's functions. */
    private static final long PLENTY = 999_999_999;

    private static final String COUNT =
            "CASE WHEN #2 < 0 THEN 0 WHEN #2 > " + PLENTY + " THEN " + PLENTY + " ELSE #2 END";

    public static final List<SqlFunction> ALL = List.of(
            scalar(
                            "SUBSTR/SUBSTRING(text, start [, length])",
                            "A part, from position 1, or counted from the end when negative; empty when out of range.",
                            SubstringFunctions::substring)
                    .onTrino(partOnTrino("#2", "#3")),
            scalar("LEFT(text, n)", "The first n characters.", c -> end(c, "left"))
                    .onTrino(partOnTrino("1", "#2")),
            scalar("RIGHT(text, n)", "The last n characters.", c -> end(c, "right"))
                    .onTrino("substr(#1, greatest(length(#1) - greatest(#2, 0), 0) + 1)"),
            scalar(
                            "INSERT(text, start, length, new)",
                            "Replaces so many characters from a position.",
                            SubstringFunctions::insert)
                    .onTrino(partOnTrino("1", "#2 - 1") + " || #4 || " + partOnTrino("#2 + #3", "length(#1)")),
            scalar(
                            "SPLIT_PART(text, separator, n)",
                            "The n-th part, counted from the end when negative; empty when there is none.",
                            c -> c.sql(
                                    VARCHAR,
                                    "CASE WHEN #1 IS NULL OR #2 IS NULL OR #3 IS NULL THEN NULL"
                                            + " WHEN #2 = '' THEN CASE WHEN #3 BETWEEN -1 AND 1 THEN #1 ELSE '' END"
                                            + " ELSE split_part(#1, #2, CASE WHEN #3 = 0 THEN 1 ELSE #3 END) END",
                                    c.text(0),
                                    c.text(1),
                                    c.integer(2)))
                    .onTrino(
                            "IF(#1 IS NOT NULL AND #2 IS NOT NULL AND #3 IS NOT NULL, coalesce(element_at(IF(#2 = '', ARRAY[#1], split(#1, #2)), IF(#3 = 0, 1, greatest(-999999999, least(#3, 999999999)))), ''))"),
            scalar(
                            "STRTOK(text [, delimiters [, n]])",
                            "The n-th token that is not empty, between any of the characters; NULL when there is none.",
                            c -> c.java(
                                    VARCHAR,
                                    SubstringFunctions::token,
                                    c.text(0),
                                    c.or(1, Exprs.of(" ")),
                                    c.or(2, Exprs.of(1))))
                    .onTrino("element_at(" + tokensOnTrino() + ", IF(#3 > 0 AND #3 < 999999999, #3))"),
            scalar(
                            "POSITION/CHARINDEX(part, text [, start])",
                            "Where the part first stands, from 1; 0 when absent. Also written `POSITION(part IN text)`.",
                            c -> c.java(
                                    StringOperands.LENGTH,
                                    SubstringFunctions::position,
                                    when("#3 = 1", "instr(#2, #1)"),
                                    StringOperands.operand(c, 0),
                                    StringOperands.operand(c, 1),
                                    c.or(2, Exprs.of(1))))
                    .onTrino(
                            call -> TrinoTemplates.constant(call, 2, Long.class).equals(Optional.of(1L))
                                    ? "strpos(#2, #1)"
                                    : TrinoTemplates.let(
                                            "p",
                                            "strpos(substr(#2, greatest(#3, 1)), #1)",
                                            "IF(p = 0 OR #3 > length(#2) + 1, 0 * p, p + greatest(#3, 1) - 1)")),
            scalar("CONTAINS(text, part)", "Whether the text holds the part.", c -> test(c, "contains"))
                    .onTrino("strpos(#1, #2) > 0"),
            scalar("STARTSWITH(text, part)", "Whether the text starts with the part.", c -> test(c, "starts_with"))
                    .onTrino("starts_with(#1, #2)"),
            scalar("ENDSWITH(text, part)", "Whether the text ends with the part.", c -> test(c, "ends_with"))
                    .onTrino("starts_with(reverse(#1), reverse(#2))"),
            scalar(
                            "EDITDISTANCE(a, b [, most])",
                            "The Levenshtein distance in characters, but no more than `most`.",
                            c -> c.java(
                                    StringOperands.LENGTH,
                                    SubstringFunctions::distance,
                                    c.text(0),
                                    c.text(1),
                                    c.or(2, Exprs.of(PLENTY))))
                    .onTrino("least(levenshtein_distance(#1, #2), greatest(#3, 0))"));

    private SubstringFunctions() {}

    private static String partOnTrino(String start, String length) {
        return "substr(#1, IF(%s = 0, 1, %1$s), least(%s, %s))".formatted(start, length, PLENTY);
    }

    /** Returns Trino's list of the parts of {@code #1} that are not empty, between any characters of {@code #2}. */
    public static String tokensOnTrino() {
        return "filter(IF(#2 = '', IF(#1 IS NOT NULL, ARRAY[#1]), split(translate(#1, #2, rpad('', length(#2), substr(#2, 1, 1))), substr(#2, 1, 1))), t -> t <> '')";
    }

    private static Expr substring(Invocation c) {
        Operation.Shortcut inRange = when(
                "(#2 >= 0 OR #2 >= -length(#1)) AND #2 <= " + PLENTY + " AND #3 BETWEEN 0 AND " + PLENTY,
                "substring(#1, CASE WHEN #2 = 0 THEN 1 ELSE #2 END, #3)");
        return StringOperands.result(
                c,
                c.java(
                        VARCHAR,
                        a -> part(a.text(0), a.integer(1), a.integer(2)),
                        inRange,
                        StringOperands.operand(c, 0),
                        c.integer(1),
                        c.or(2, Exprs.of(PLENTY))));
    }

    private static String part(String text, long start, long length) {
        long skipped = start < 0 ? StringOperands.length(text) + start : Math.max(start - 1, 0);
        String rest = skipped < 0 ? "" : text.substring(StringOperands.offset(text, skipped));
        return rest.substring(0, StringOperands.offset(rest, length));
    }

    private static Expr end(Invocation c, String function) {
        return StringOperands.result(
                c, c.sql(VARCHAR, function + "(#1, " + COUNT + ")", StringOperands.operand(c, 0), c.integer(1)));
    }

    private static Expr insert(Invocation c) {
        Kernel kernel = a -> part(a.text(0), 1, Math.subtractExact(a.integer(1), 1))
                + a.text(3)
                + part(a.text(0), Math.addExact(a.integer(1), a.integer(2)), PLENTY);
        return StringOperands.result(
                c,
                c.java(
                        VARCHAR,
                        kernel,
                        StringOperands.operand(c, 0),
                        c.integer(1),
                        c.integer(2),
                        StringOperands.operand(c, 3)));
    }

    private static Expr test(Invocation c, String function) {
        return c.sql(BOOLEAN, function + "(#1, #2)", StringOperands.operand(c, 0), StringOperands.operand(c, 1));
    }

    private static @Nullable Object token(Arguments a) {
        StringTokenizer tokens = new StringTokenizer(a.text(0), a.text(1));
        for (long n = 1; tokens.hasMoreTokens(); n++) {
            String token = tokens.nextToken();
            if (n == a.integer(2)) {
                return token;
            }
        }
        return null;
    }

    private static Object position(Arguments a) {
        String text = a.text(1);
        long skipped = Math.max(a.integer(2), 1) - 1;
        int at = skipped > StringOperands.length(text)
                ? -1
                : text.indexOf(a.text(0), StringOperands.offset(text, skipped));
        return at < 0 ? 0L : text.codePointCount(0, at) + 1L;
    }

    private static Object distance(Arguments a) {
        long most = Math.max(a.integer(2), 0);
        int[] other = a.text(1).codePoints().toArray();
        int[] costs = IntStream.rangeClosed(0, other.length).toArray();
        for (int character : a.text(0).codePoints().toArray()) {
            int diagonal = costs[0]++;
            int least = costs[0];
            for (int i = 0; i < other.length; i++) {
                int replaced = diagonal + (character == other[i] ? 0 : 1);
                diagonal = costs[i + 1];
                costs[i + 1] = Math.min(replaced, Math.min(diagonal, costs[i]) + 1);
                least = Math.min(least, costs[i + 1]);
            }
            if (least >= most) {
                return most;
            }
        }
        return Math.min(costs[other.length], most);
    }
}
