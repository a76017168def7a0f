package dev.firn.sql.internal.parse;

import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.Token;

/** Snowflake's syntax that the grammar lacks. It is refused as unsupported, so that it is not taken for a typo. */
public final class UnsupportedSyntax {
    private static final String OBJECTS = "SEQUENCE|PROCEDURE|SHARE|TAG|ALERT|SECRET|SECURE \\w+|RECURSIVE VIEW"
            + "|(?:HYBRID|EVENT) TABLE|EXTERNAL FUNCTION|RESOURCE MONITOR|NETWORK RULE|CONNECTION|STREAMLIT|NOTEBOOK"
            + "|APPLICATION|SERVICE|COMPUTE POOL|(?:API|SECURITY|EXTERNAL ACCESS) INTEGRATION|(?:REPLICATION|FAILOVER) GROUP"
            + "|(?:MASKING|ROW ACCESS|NETWORK|PASSWORD|SESSION|AUTHENTICATION|AGGREGATION|PROJECTION|JOIN|PRIVACY) POLICY";

    /** The groups that match are the words of the command. */
    private static final Pattern COMMAND = Pattern.compile(
            "((?:GRANT|REVOKE|CREATE|DROP) DATABASE ROLE(?= \\w)|(?:CREATE|DROP) ACCOUNT|CALL|DECLARE)\\b"
                    + "|(CREATE|ALTER|DROP|DESCRIBE|DESC)(?: OR| REPLACE| ALTER| TEMP\\w*| TRANSIENT)*( (?:" + OBJECTS
                    + "))\\b"
                    + "|(ALTER TABLE)(?: \\w+| \\.| \"[^\"]*\")+?( (?:ADD|DROP) SEARCH OPTIMIZATION)\\b");

    private static final Set<String> CLAUSES =
            Set.of("CONNECT", "MATCH_RECOGNIZE", "COLLATE", "AUTOINCREMENT", "IDENTITY", "CHECK", "MASKING");

    private static final Set<String> PAIRS =
            Set.of("RETURNS TABLE", "START WITH", "AS REPLICA", "FROM SHARE", "TO SHARE");

    private UnsupportedSyntax() {}

    /** Returns the command of a statement that is known by its first words alone. */
    public static Optional<String> command(List<Token> tokens) {
        Matcher words = COMMAND.matcher(tokens.stream()
                .limit(12)
                .map(token -> token.getText().toUpperCase(Locale.ROOT))
                .collect(Collectors.joining(" ")));
        if (!words.lookingAt()) {
            return Optional.empty();
        }
        return Optional.of(IntStream.rangeClosed(1, words.groupCount())
                .mapToObj(words::group)
                .filter(Objects::nonNull)
                .collect(Collectors.joining()));
    }

    /** Returns the clause that a syntax error stands at, or just after. */
    static Optional<String> clause(List<Token> tokens, int offending) {
        List<String> last = tokens.subList(Math.max(offending - 2, 0), offending + 1).stream()
                .map(Token::getText)
                .toList();
        if (last.equals(List.of("(", "+", ")"))) {
            return Optional.of("The outer join mark (+)");
        }
        for (int i = offending; i >= 0 && i >= offending - 2; i--) {
            String word = tokens.get(i).getText().toUpperCase(Locale.ROOT);
            if (CLAUSES.contains(word)) {
                return Optional.of(word);
            }
            String pair = i + 1 < tokens.size()
                    ? word + " " + tokens.get(i + 1).getText().toUpperCase(Locale.ROOT)
                    : "";
            if (PAIRS.contains(pair)) {
                return Optional.of(pair);
            }
            if (i == 0 && word.equals("BEGIN")) {
                return Optional.of("A block of Snowflake Scripting");
            }
        }
        return Optional.empty();
    }
}
