package dev.firn.sql.internal.function.string;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A POSIX extended regular expression with its flags. Of the matches that start leftmost the longest wins, and finding
 * it takes time linear in the text.
 */
final class PosixRegex {
    private static final int MOST_REPEATS = 1000;

    /** An escape, a bracket expression, a repetition or any other character. */
    private static final Pattern TOKEN = Pattern.compile(
            "\\\\.|\\[\\^?\\]?(?:\\[:\\w+:\\]|\\\\.|[^\\]])*\\]|([*+?]|\\{(\\d{1,4})(?:,(\\d{0,4}))?\\})|.",
            Pattern.DOTALL);

    private static final Map<String, String> CLASSES = Map.of(
            "\\d",
            "0-9",
            "\\w",
            "0-9A-Za-z_",
            "\\s",
            "\\t\\n\\f\\r ",
            "[:digit:]",
            "0-9",
            "[:alpha:]",
            "A-Za-z",
            "[:alnum:]",
            "0-9A-Za-z",
            "[:upper:]",
            "A-Z",
            "[:lower:]",
            "a-z");

    private final Pattern pattern;
    private final boolean extracts;
    private final boolean greedyIsLongest;

    PosixRegex(String source, String flags) {
        if (!flags.chars().allMatch(flag -> "cimes".indexOf(flag) >= 0)) {
            throw ErrorCode.INVALID_ARGUMENT
                    .error("Invalid parameter for a regular expression: '" + flags + "'")
                    .withRemedy("The flags are c, i, m, e and s.");
        }
        String modes = (flags.lastIndexOf('i') > flags.lastIndexOf('c') ? "(?i)" : "")
                + (flags.contains("m") ? "(?m)" : "")
                + (flags.contains("s") ? "(?s)" : "");
        this.extracts = flags.contains("e");
        this.greedyIsLongest = check(source);
        try {
            this.pattern = Pattern.compile(modes + source, Pattern.LONGEST_MATCH);
        } catch (PatternSyntaxException e) {
            throw invalid(source, e.getDescription()).causedBy(e);
        }
    }

    /** Refuses what only Perl has. Returns whether there is neither an alternative nor a repeated group. */
    private static boolean check(String source) {
        boolean plain = true;
        boolean repeatable = false;
        boolean group = false;
        long repeats = 1;
        long most = 1;
        for (Matcher token = TOKEN.matcher(source); token.find(); ) {
            boolean repetition = token.group(1) != null;
            if (repetition && !repeatable) {
                throw invalid(source, "no argument for repetition operator " + token.group())
                        .withRemedy("There are no lazy quantifiers, and no (?...) groups.");
            } else if (token.group(2) != null) {
                repeats = (group ? most : 1) * Math.max(count(token.group(2)), count(token.group(3)));
                most = Math.max(most, repeats);
            }
            if (repeats > MOST_REPEATS) {
                throw invalid(source, "more than " + MOST_REPEATS + " repetitions");
            }
            plain &= !token.group().equals("|") && !(repetition && group);
            repeatable = !repetition && !token.group().equals("(");
            group = token.group().equals(")");
        }
        return plain;
    }

    private static int count(@Nullable String digits) {
        return digits == null || digits.isEmpty() ? 1 : Integer.parseInt(digits);
    }

    private static FirnException invalid(String source, String why) {
        return ErrorCode.INVALID_ARGUMENT.error("Invalid regular expression: '" + source + "', " + why);
    }

    /** Returns the expression with its flags, as RE2 spells it. */
    String source() {
        return pattern.pattern();
    }

    /**
     * Returns a valid expression in Trino's syntax, unless Trino would read a part of it differently. Trino's character
     * classes, line ends and case folding reach beyond ASCII. It also backtracks, so a group may not be repeated
     * without a bound.
     */
    Optional<String> forTrino(String source, String flags) {
        if (flags.contains("m") || flags.lastIndexOf('i') > flags.lastIndexOf('c')) {
            return Optional.empty();
        }
        StringBuilder result = new StringBuilder();
        for (Matcher token = TOKEN.matcher(source); token.find(); ) {
            String piece = token.group();
            boolean unbounded = token.group(1) != null && (piece.matches("[*+]") || piece.endsWith(",}"));
            Optional<String> spelled = unbounded && source.startsWith(")", token.start() - 1)
                    ? Optional.empty()
                    : piece(piece, flags.contains("s"));
            if (spelled.isEmpty()) {
                return spelled;
            }
            result.append(spelled.get());
        }
        return Optional.of(result.toString());
    }

    private static Optional<String> piece(String token, boolean dotMatchesAll) {
        if (token.startsWith("[")) {
            String members = token.substring(1, token.length() - 1);
            for (Map.Entry<String, String> named : CLASSES.entrySet()) {
                members = members.replace(named.getKey(), named.getValue());
            }
            boolean plain = members.matches("(?s)(?:[^\\[\\]\\\\&]|&(?!&)|\\\\[-.\\[\\]^tnfr])*")
                    && !token.matches(".*(?:\\\\[dws]|:])-[^\\]].*");
            return plain ? Optional.of("[" + members + "]") : Optional.empty();
        }
        return switch (token) {
            case "." -> Optional.of(dotMatchesAll ? "(?s:.)" : "[^\\n]");
            case "^" -> Optional.of("\\A");
            case "$" -> Optional.of("\\z");
            case "{", "}", "]" -> Optional.of("\\" + token);
            case "\\d", "\\w", "\\s" -> Optional.of("[" + CLASSES.get(token) + "]");
            case "\\D", "\\W", "\\S" -> Optional.of("[^" + CLASSES.get(token.toLowerCase(Locale.ROOT)) + "]");
            default -> Optional.of(token).filter(text -> !text.startsWith("\\") || text.matches(".[\\p{Punct} tnfr]"));
        };
    }

    /** Tells whether a search that takes the first greedy match, as DuckDB's does, finds the longest. */
    boolean greedyIsLongest() {
        return greedyIsLongest;
    }

    /** Returns the group that the flags ask for when a call names none. */
    int defaultGroup() {
        return extracts ? Math.min(1, pattern.groupCount()) : 0;
    }

    int group(long number) {
        if (number < 0 || number > pattern.groupCount()) {
            throw ErrorCode.INVALID_ARGUMENT.error("The regular expression has no group " + number);
        }
        return (int) number;
    }

    boolean matches(String text) {
        return pattern.matches(text);
    }

    Search search(String text) {
        return new Search(text, pattern.matcher(text));
    }

    /** The matches in one text, from left to right. An empty one right after another does not count. */
    static final class Search {
        private final String text;
        private final Matcher matcher;
        private int from;
        private int lastEnd = -1;

        private Search(String text, Matcher matcher) {
            this.text = text;
            this.matcher = matcher;
        }

        boolean next() {
            while (from <= text.length() && matcher.find(from)) {
                int end = matcher.end();
                boolean fresh = end > lastEnd;
                lastEnd = end;
                from = end > matcher.start()
                        ? end
                        : end + (end < text.length() ? Character.charCount(text.codePointAt(end)) : 1);
                if (fresh) {
                    return true;
                }
            }
            return false;
        }

        /** Moves on by so many matches, if there are as many. */
        boolean skip(long matches) {
            long found = 0;
            while (found < matches && next()) {
                found++;
            }
            return found == matches;
        }

        Matcher match() {
            return matcher;
        }
    }
}
