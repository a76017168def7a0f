package dev.firn.sql.internal.parse;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.Token;

/** Snowflake's syntax that the grammar lacks. It is refused as unsupported, so that it is not taken for a typo. */
final class Unbuilt {
    private static final Pattern COMMAND = Pattern.compile(
            "((?:GRANT|REVOKE|CREATE|DROP) DATABASE ROLE(?= \\w)|CALL|DECLARE)\\b"
                    + "|(CREATE|ALTER|DROP|DESCRIBE|DESC)(?: OR| REPLACE| ALTER| TEMP\\w*| TRANSIENT)*"
                    + "( (?:SEQUENCE|PROCEDURE|SHARE|TAG|ALERT|SECRET|SECURE \\w+|RECURSIVE VIEW"
                    + "|HYBRID TABLE|EVENT TABLE|(?!NOTIFICATION|STORAGE|CATALOG)\\w+ INTEGRATION|\\w+ POLICY|ROW ACCESS POLICY|\\w+ GROUP))\\b");

    private static final Set<String> CLAUSES =
            Set.of("CONNECT", "MATCH_RECOGNIZE", "COLLATE", "AUTOINCREMENT", "IDENTITY", "CHECK", "MASKING");

    private Unbuilt() {}

    /** Returns the command of a statement that is known by its first words alone. */
    static Optional<String> command(List<Token> tokens) {
        Matcher words = COMMAND.matcher(tokens.stream()
                .limit(7)
                .map(token -> token.getText().toUpperCase(Locale.ROOT))
                .collect(Collectors.joining(" ")));
        if (!words.lookingAt()) {
            return Optional.empty();
        }
        return Optional.of(words.group(1) != null ? words.group(1) : words.group(2) + words.group(3));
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
            if (i > 0 && word.equals("TABLE") && Tokens.is(tokens.get(i - 1), "RETURNS")) {
                return Optional.of("RETURNS TABLE");
            }

            if (i == 0 && word.equals("BEGIN")) {
                return Optional.of("A block of Snowflake Scripting");
            }
            if (word.equals("START") && Tokens.is(tokens.get(i + 1), "WITH")) {
                return Optional.of("START WITH");
            }
        }
        return Optional.empty();
    }
}
