package dev.firn.sql.internal.parse;

import dev.firn.sql.internal.grammar.SqlParser;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.WritableToken;

/** Lets DDL name a kind of object that the grammar has no words for, so that adding a kind needs no new rule. */
public final class KindWords {
    private static final int MOST_WORDS = 12;
    private static final Pattern VERB =
            Pattern.compile("(EXPLAIN )?(CREATE( OR \\w+)?( TRANSIENT| TEMP\\w*)?|ALTER|(UN)?DROP"
                    + "|DESC(RIBE)?|COMMENT( IF EXISTS)? ON) ");

    private KindWords() {}

    /** Marks the words of one of these kinds, if they follow the statement's verb, and tells whether they do. */
    public static boolean mark(List<Token> tokens, Set<String> kinds) {
        if (kinds.isEmpty()) {
            return false;
        }
        String head = tokens.stream().limit(MOST_WORDS).map(TokenValues::upper).collect(Collectors.joining(" "));
        Matcher verb = VERB.matcher(head);
        Optional<String> kind = kinds.stream()
                .filter(words -> verb.lookingAt() && head.startsWith(words + " ", verb.end()))
                .max(Comparator.comparing(String::length));
        kind.ifPresent(words -> tokens.stream()
                .skip(count(head.substring(0, verb.end())))
                .limit(count(words + " "))
                .forEach(token -> ((WritableToken) token).setType(SqlParser.KIND_WORD)));
        return kind.isPresent();
    }

    private static long count(String words) {
        return words.chars().filter(letter -> letter == ' ').count();
    }
}
