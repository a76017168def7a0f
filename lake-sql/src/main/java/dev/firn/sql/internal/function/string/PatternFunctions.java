package dev.firn.sql.internal.function.string;

import static dev.firn.api.SqlType.BOOLEAN;
import static dev.firn.api.SqlType.VARCHAR;
import static dev.firn.sql.spi.function.SqlFunction.scalar;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.SqlType;
import dev.firn.sql.spi.function.DuckDbTemplates;
import dev.firn.sql.spi.function.Invocation;
import dev.firn.sql.spi.function.SqlFunction;
import dev.firn.sql.spi.json.Json;
import dev.firn.sql.spi.plan.Arguments;
import dev.firn.sql.spi.plan.Expr;
import dev.firn.sql.spi.plan.Exprs;
import dev.firn.sql.spi.plan.Operation;
import dev.firn.sql.spi.trino.TrinoTemplates;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Matching text against wildcards and regular expressions. */
public final class PatternFunctions {
    // Every regular expression's kernel takes its operands in this order, and then those of its own.
    private static final int PATTERN = 1;
    private static final int FLAGS = 2;
    private static final int START = 3;
    private static final int OCCURRENCE = 4;
    private static final int OWN = 5;

    /** Stands for an argument that a function does not have. */
    private static final int ABSENT = Integer.MAX_VALUE;

    private static final java.util.regex.Pattern ESCAPED = java.util.regex.Pattern.compile("\\\\.|\\.\\*?|[%_]");
    private static final java.util.regex.Pattern REPLACEMENT =
            java.util.regex.Pattern.compile("(?s)\\\\(\\d)|\\\\?(.)");
    private static final String PORTABLE = "with a [plain pattern](trino-sql.md#what-is-refused)";
    private static final String SEARCHED = PORTABLE + " without a choice, from the start";

    public static final List<SqlFunction> ALL = List.of(
            scalar(
                            "LIKE(text, pattern [, escape])",
                            "Whether the text matches, with `%` for any run and `_` for one character. No default escape.",
                            c -> like(c, ""))
                    .limitedOnTrino("ESCAPE with a constant pattern"),
            scalar("ILIKE(text, pattern [, escape])", "LIKE in any case.", c -> like(c, "(?i)"))
                    .limitedOnTrino("ESCAPE with a constant pattern"),
            scalar(
                            "REGEXP_LIKE/RLIKE/REGEXP(text, pattern [, flags])",
                            "Whether the whole text matches. Patterns are POSIX extended, with `\\d \\s \\w \\b`; flags are"
                                    + " `c` or `i` for case, `m` for lines, `s` for `.` to match a newline, `e` for group 1.",
                            c -> c.java(
                                    BOOLEAN,
                                    a -> regex(a).matches(a.text(0)),
                                    natively((regex, a) -> "regexp_full_match(#1, #2)"),
                                    operands(c, 2, ABSENT, Exprs.of(1))))
                    .onTrino(call -> "regexp_like(#1, " + onTrino(call, "\\A(?:", ")\\z") + ")")
                    .limitedOnTrino(PORTABLE),
            scalar(
                            "REGEXP_SUBSTR(text, pattern [, start [, occurrence [, flags [, group]]]])",
                            "A match, or a group of it; NULL when there is none.",
                            c -> c.java(
                                    VARCHAR,
                                    PatternFunctions::extracted,
                                    natively(PatternFunctions::extraction),
                                    extracting(c)))
                    .onTrino(PatternFunctions::extractedOnTrino)
                    .limitedOnTrino(SEARCHED),
            scalar(
                    "REGEXP_SUBSTR_ALL/REGEXP_EXTRACT_ALL(text, pattern [, start [, occurrence [, flags [, group]]]])",
                    "The matches from an occurrence on, as an ARRAY.",
                    c -> c.java(SqlType.ARRAY, PatternFunctions::all, extracting(c))),
            scalar(
                            "REGEXP_REPLACE(text, pattern [, new [, start [, occurrence [, flags]]]])",
                            "Replaces every match, or one. `\\1` in the replacement is a group.",
                            c -> c.java(
                                    VARCHAR,
                                    PatternFunctions::replaced,
                                    natively(PatternFunctions::replacement),
                                    operands(c, 5, 3, c.or(4, Exprs.of(0)), c.or(2, Exprs.of("")))))
                    .onTrino(PatternFunctions::replacedOnTrino)
                    .limitedOnTrino(SEARCHED + "; all matches"),
            scalar(
                            "REGEXP_COUNT(text, pattern [, start [, flags]])",
                            "The number of matches.",
                            c -> c.java(
                                    StringOperands.LENGTH, PatternFunctions::counted, operands(c, 3, 2, Exprs.of(1))))
                    .onTrino(call -> "regexp_count(#1, " + searchOnTrino(call) + ")")
                    .limitedOnTrino(SEARCHED),
            scalar(
                    "REGEXP_INSTR(text, pattern [, start [, occurrence [, after [, flags [, group]]]]])",
                    "The position of a match, or with `after` = 1 of what follows it; 0 when there is none.",
                    PatternFunctions::position));

    private PatternFunctions() {}

    private static Expr like(Invocation c, String modes) {
        if (c.count() == 2 || Exprs.isNullConstant(c.value(2))) {
            return TrinoTemplates.translated(
                    c.sql(BOOLEAN, "#1 " + c.name() + " #2", c.text(0), c.text(1)), likeOnTrino(modes, "#2"));
        }
        Expr regex = c.java(VARCHAR, a -> modes + wildcards(a.text(0), a.text(1)), c.text(1), c.text(2));
        return TrinoTemplates.translated(c.sql(BOOLEAN, "regexp_full_match(#1, #2)", c.text(0), regex), call -> {
            // The expression is of nothing but wildcards and quoted characters.
            String wildcards = ESCAPED.matcher(
                            TrinoTemplates.required(call, 1, String.class).substring((modes + "(?s)").length()))
                    .replaceAll(part -> java.util.regex.Matcher.quoteReplacement(
                            switch (part.group()) {
                                case ".*" -> "%";
                                case "." -> "_";
                                case "%", "_" -> "\\" + part.group();
                                case "\\\\" -> part.group();
                                default -> part.group().substring(1);
                            }));
            return likeOnTrino(modes, TrinoTemplates.text(wildcards)) + " ESCAPE '\\'";
        });
    }

    private static String likeOnTrino(String modes, String pattern) {
        return modes.isEmpty() ? "#1 LIKE " + pattern : "lower(#1) LIKE lower(" + pattern + ")";
    }

    /** Returns a call's constant pattern as a literal of Trino's, between two more pieces of pattern. */
    private static String onTrino(Expr.Call call, String before, String after) {
        String source = TrinoTemplates.required(call, PATTERN, String.class);
        String flags = TrinoTemplates.required(call, FLAGS, String.class);
        String portable = regex(new Arguments(call))
                .forTrino(source, flags)
                .orElseThrow(() -> TrinoTemplates.refusal(call, "with the pattern '" + source + "'"));
        return TrinoTemplates.text(before + portable + after);
    }

    /**
     * Returns the pattern for a search on Trino. Trino takes the first greedy match and counts empty ones, so patterns
     * for which that matters are refused.
     */
    private static String searchOnTrino(Expr.Call call) {
        String pattern = onTrino(call, "", "");
        PosixRegex regex = regex(new Arguments(call));
        if (!regex.greedyIsLongest() || regex.matches("") || TrinoTemplates.required(call, START, Long.class) != 1) {
            throw TrinoTemplates.refusal(
                    call, "with a start, or with a pattern that has a choice or matches empty text");
        }
        return pattern;
    }

    private static String extractedOnTrino(Expr.Call call) {
        String pattern = searchOnTrino(call);
        IntStream.range(OCCURRENCE, call.arguments().size()).forEach(i -> TrinoTemplates.required(call, i, Long.class));
        Arguments a = new Arguments(call);
        return "element_at(regexp_extract_all(#1, " + pattern + ", " + group(a, OWN) + "), " + occurrence(a) + ")";
    }

    private static String replacedOnTrino(Expr.Call call) {
        String pattern = searchOnTrino(call);
        if (TrinoTemplates.required(call, OCCURRENCE, Long.class) != 0) {
            throw TrinoTemplates.refusal(call, "with an occurrence");
        }
        PosixRegex regex = regex(new Arguments(call));
        // Each character is escaped, so that none runs on from the number of a group.
        String replacement = REPLACEMENT
                .matcher(TrinoTemplates.required(call, OWN, String.class))
                .replaceAll(part -> java.util.regex.Matcher.quoteReplacement(
                        part.group(1) != null
                                ? "$" + regex.group(Long.parseLong(part.group(1)))
                                : (part.group(2).matches("[$\\\\0-9]") ? "\\" : "") + part.group(2)));
        return "regexp_replace(#1, " + pattern + ", " + TrinoTemplates.text(replacement) + ")";
    }

    private static String wildcards(String pattern, String escape) {
        if (StringOperands.length(escape) > 1) {
            throw ErrorCode.INVALID_ARGUMENT.error("The ESCAPE of LIKE must be one character, not '" + escape + "'");
        }
        StringBuilder regex = new StringBuilder("(?s)");
        boolean escaped = false;
        for (int code : pattern.codePoints().toArray()) {
            String character = Character.toString(code);
            if (escaped || !character.equals(escape)) {
                regex.append(!escaped && code == '%' ? ".*" : !escaped && code == '_' ? "." : Pattern.quote(character));
            }
            escaped = !escaped && character.equals(escape);
        }
        if (escaped) {
            throw ErrorCode.INVALID_ARGUMENT.error("The pattern of LIKE cannot end with its ESCAPE character");
        }
        return regex.toString();
    }

    private static Expr[] operands(Invocation c, int flags, int start, Expr... rest) {
        Stream<Expr> first = Stream.of(c.text(0), c.text(1), c.or(flags, Exprs.of("")), c.or(start, Exprs.of(1)));
        return Stream.concat(first, Stream.of(rest)).toArray(Expr[]::new);
    }

    private static Expr[] extracting(Invocation c) {
        Expr occurrence = c.or(3, Exprs.of(1));
        return c.count() < 6 ? operands(c, 4, 2, occurrence) : operands(c, 4, 2, occurrence, c.integer(5));
    }

    /**
     * Returns a shortcut for a constant pattern that is searched from the start. The template, in which {@code #2} is
     * the pattern with its flags, is empty where DuckDB would give another answer.
     */
    private static Operation.Shortcut natively(BiFunction<PosixRegex, Arguments, String> rendering) {
        return (call, kernel) -> {
            Arguments a = new Arguments(call);
            if (IntStream.range(1, a.count()).anyMatch(i -> a.nullable(i) == null) || a.integer(START) != 1) {
                return DuckDbTemplates.none(call, kernel);
            }
            try {
                String sql = rendering.apply(regex(a), a);
                Expr[] operands = call.arguments().toArray(Expr[]::new);
                operands[PATTERN] = Exprs.of(regex(a).source());
                return sql.isEmpty()
                        ? DuckDbTemplates.none(call, kernel)
                        : DuckDbTemplates.sql(call.type(), sql, operands);
            } catch (FirnException e) {
                return DuckDbTemplates.none(call, kernel); // It is an error only if a row reaches it.
            }
        };
    }

    private static String extraction(PosixRegex regex, Arguments a) {
        int group = group(a, OWN);
        if (!regex.greedyIsLongest() || a.integer(OCCURRENCE) != 1 || group > 9) {
            return "";
        }
        return "CASE WHEN regexp_matches(#1, #2) THEN regexp_extract(#1, #2, " + group + ") END";
    }

    private static String replacement(PosixRegex regex, Arguments a) {
        long occurrence = a.integer(OCCURRENCE);
        String rest = a.text(OWN);
        for (int group = 0; rest.contains("\\") && group <= 9; group++) {
            rest = rest.contains("\\" + group) ? rest.replace("\\" + regex.group(group), " ") : rest;
        }
        return regex.greedyIsLongest() && (occurrence == 0 || occurrence == 1) && !rest.contains("\\")
                ? "regexp_replace(#1, #2, #6" + (occurrence == 0 ? ", 'g')" : ")")
                : "";
    }

    private static PosixRegex regex(Arguments a) {
        return a.prepared(
                a.text(FLAGS).length() + ":" + a.text(FLAGS) + a.text(PATTERN),
                PosixRegex.class,
                key -> new PosixRegex(a.text(PATTERN), a.text(FLAGS)));
    }

    private static int group(Arguments a, int index) {
        return index < a.count() ? regex(a).group(a.integer(index)) : regex(a).defaultGroup();
    }

    private static long atLeast(long least, long value, String what) {
        if (value < least) {
            throw ErrorCode.INVALID_ARGUMENT.error("The " + what + " must be at least " + least + ", not " + value);
        }
        return value;
    }

    private static int start(Arguments a) {
        return StringOperands.offset(a.text(0), atLeast(1, a.integer(START), "start position") - 1);
    }

    private static PosixRegex.Search search(Arguments a) {
        return regex(a).search(a.text(0).substring(start(a)));
    }

    private static long occurrence(Arguments a) {
        return atLeast(1, a.integer(OCCURRENCE), "occurrence");
    }

    private static @Nullable Object extracted(Arguments a) {
        PosixRegex.Search search = search(a);
        int group = group(a, OWN);
        return search.skip(occurrence(a)) ? search.match().group(group) : null;
    }

    private static Object all(Arguments a) {
        PosixRegex.Search search = search(a);
        int group = group(a, OWN);
        List<Object> found = new ArrayList<>();
        for (boolean more = search.skip(occurrence(a)); more; more = search.next()) {
            found.add(Objects.requireNonNullElse(search.match().group(group), ""));
        }
        return Json.text(found);
    }

    private static Object counted(Arguments a) {
        long count = 0;
        for (PosixRegex.Search search = search(a); search.next(); ) {
            count++;
        }
        return count;
    }

    private static Expr position(Invocation c) {
        Expr occurrence = c.or(3, Exprs.of(1));
        Expr after = c.or(4, Exprs.of(0));
        return c.java(
                StringOperands.LENGTH,
                PatternFunctions::located,
                c.count() < 7
                        ? operands(c, 5, 2, occurrence, after)
                        : operands(c, 5, 2, occurrence, after, c.integer(6)));
    }

    private static Object located(Arguments a) {
        if (a.integer(OWN) != 0 && a.integer(OWN) != 1) {
            throw ErrorCode.INVALID_ARGUMENT.error("The option of REGEXP_INSTR is 0 or 1, not " + a.integer(OWN));
        }
        PosixRegex.Search search = search(a);
        int group = group(a, OWN + 1);
        if (!search.skip(occurrence(a)) || search.match().start(group) < 0) {
            return 0L;
        }
        int at = a.integer(OWN) == 0
                ? search.match().start(group)
                : search.match().end(group);
        return a.text(0).codePointCount(0, start(a) + at) + 1L;
    }

    private static Object replaced(Arguments a) {
        long occurrence = atLeast(0, a.integer(OCCURRENCE), "occurrence");
        int start = start(a);
        int copied = 0;
        StringBuilder result = new StringBuilder();
        PosixRegex.Search search = search(a);
        for (boolean more = search.skip(Math.max(occurrence, 1)); more; more = occurrence == 0 && search.next()) {
            result.append(a.text(0), copied, start + search.match().start());
            expand(a, search.match(), result);
            copied = start + search.match().end();
        }
        return result.append(a.text(0), copied, a.text(0).length()).toString();
    }

    private static void expand(Arguments a, Matcher match, StringBuilder result) {
        String replacement = a.text(OWN);
        for (int i = 0; i < replacement.length(); i++) {
            boolean escaped = replacement.charAt(i) == '\\' && i + 1 < replacement.length();
            char character = replacement.charAt(escaped ? ++i : i);
            if (escaped && character >= '0' && character <= '9') {
                result.append(Objects.requireNonNullElse(match.group(regex(a).group(character - '0')), ""));
            } else {
                result.append(character);
            }
        }
        StringOperands.allowed(result.length());
    }
}
