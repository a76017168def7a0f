package dev.firn.sql.spi.parse;

import dev.firn.sql.internal.parse.Tokens;
import dev.firn.sql.spi.syntax.SqlText;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Spells the tokens of SQL text in capitals wherever their case means nothing, so that two texts can be compared. */
final class TokenSpellings {
    private String last = "";

    /** Whether a dot here continues a name. Anywhere else, as in {@code v:a.b} or {@code f(v).b}, a key follows it. */
    private boolean inName;

    /** How many parentheses are open since a structured type's {@code OBJECT(}. */
    private int inObjectType;

    private TokenSpellings() {}

    static List<String> of(String text) {
        TokenSpellings reader = new TokenSpellings();
        List<String> spellings = new ArrayList<>();
        for (var token : new Tokens(SqlText.of(text)).list()) {
            spellings.add(reader.next(token.getText()));
        }
        return spellings;
    }

    private String next(String word) {
        boolean plain = word.matches("[A-Za-z_][\\w$]*");
        boolean key = isAtKey();
        pass(word, !key && (plain || word.startsWith("\"")));
        if (plain) {
            return key ? word : word.toUpperCase(Locale.ROOT);
        }
        // The path after a stage's name keeps its case.
        int folded = word.matches("@[\\w$.%]+(/.*)?") ? (word + "/").indexOf('/') : 0;
        return word.substring(0, folded).toUpperCase(Locale.ROOT) + word.substring(folded);
    }

    /** Tells whether a word here is the key of a path or the field of a structured type, whose case matters. */
    private boolean isAtKey() {
        return last.equals(":")
                || (last.equals(".") && !inName)
                || (inObjectType > 0 && (last.equals("(") || last.equals(",")));
    }

    private void pass(String word, boolean identifier) {
        if (!word.equals(".")) {
            inName = identifier && !last.equals("::") && !word.equalsIgnoreCase("END");
        }
        if (word.equals("(") && (inObjectType > 0 || last.equalsIgnoreCase("OBJECT"))) {
            inObjectType++;
        } else if (word.equals(")") && inObjectType > 0) {
            inObjectType--;
        }
        last = word;
    }
}
