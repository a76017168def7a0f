package dev.firn.sql.internal.parse;

import dev.firn.api.ErrorCode;
import dev.firn.api.Name;
import dev.firn.api.Position;
import dev.firn.api.SqlType;
import dev.firn.sql.internal.grammar.SqlParser;
import dev.firn.sql.spi.syntax.Identifier;
import dev.firn.sql.spi.syntax.Node;
import dev.firn.sql.spi.syntax.ObjectName;
import dev.firn.sql.spi.syntax.StageReference;
import dev.firn.sql.spi.value.Numbers;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Reads what single tokens spell: names, strings and numbers. */
public final class TokenValues {
    private static final int MAX_NAME_LENGTH = 255;
    private static final Pattern ESCAPE =
            Pattern.compile("''|\\\\(?:([0-7]{3})|x(\\p{XDigit}{2})|u(\\p{XDigit}{4})|(.))", Pattern.DOTALL);
    private static final Pattern STAGE = Pattern.compile("@((?:[^/\"]++|\"[^\"]*+\")++)/?(.*)", Pattern.DOTALL);

    private TokenValues() {}

    static String upper(Token token) {
        return token.getText().toUpperCase(Locale.ROOT);
    }

    static Identifier identifier(SqlParser.IdentifierContext word) {
        return new Identifier(fold(word.getText(), Tokens.position(word)), Tokens.position(word));
    }

    static String fold(String word, Position position) {
        String name = word.charAt(0) == '"' ? unquoted(word) : word.toUpperCase(Locale.ROOT);
        if (name.isEmpty() || name.length() > MAX_NAME_LENGTH) {
            throw ErrorCode.SYNTAX_ERROR
                    .error("A name must have 1 to " + MAX_NAME_LENGTH + " characters")
                    .at(position);
        } else if (name.indexOf('\0') >= 0) {
            throw ErrorCode.SYNTAX_ERROR
                    .error("A name cannot hold the character NUL")
                    .at(position);
        }
        return name;
    }

    /** Returns a key of a path, which keeps its case. */
    static String key(String word) {
        return word.charAt(0) == '"' ? unquoted(word) : word;
    }

    private static String unquoted(String word) {
        return word.substring(1, word.length() - 1).replace("\"\"", "\"");
    }

    static List<Identifier> identifiers(SqlParser.@Nullable IdentifierListContext list) {
        return list == null
                ? List.of()
                : list.identifier().stream().map(TokenValues::identifier).toList();
    }

    static Name name(SqlParser.NameContext name) {
        List<String> parts = new ArrayList<>();
        for (SqlParser.IdentifierContext word : name.identifier()) {
            if (parts.size() == 1 && name.dots.get(0).getText().equals("..")) {
                parts.add("PUBLIC");
            }
            parts.add(identifier(word).name());
        }
        return new Name(parts);
    }

    /** Reads the name inside {@code IDENTIFIER(...)}. */
    static ObjectName name(Node.Literal text) {
        if (!(text.value() instanceof String spelled)) {
            throw ErrorCode.SYNTAX_ERROR
                    .error("A name must be given as a string")
                    .at(text.position());
        }
        return text.position().locate(() -> new ObjectName(Name.parse(spelled), text.position()));
    }

    static String string(SqlParser.StringContext string) {
        return string(string.getText());
    }

    static String string(String token) {
        if (token.charAt(0) == '$') {
            return token.substring(2, token.length() - 2);
        }
        return ESCAPE.matcher(token.substring(1, token.length() - 1))
                .replaceAll(escape -> Matcher.quoteReplacement(
                        escape.group(1) != null
                                ? Character.toString(Integer.parseInt(escape.group(1), 8))
                                : escape.group(4) != null
                                        ? escaped(escape.group(4))
                                        : escape.group().equals("''")
                                                ? "'"
                                                : Character.toString(Integer.parseInt(
                                                        escape.group().substring(2), 16))));
    }

    private static String escaped(String letter) {
        int known = "bfnrt0".indexOf(letter);
        return known < 0 ? letter : String.valueOf("\b\f\n\r\t\0".charAt(known));
    }

    /** Gives a literal the narrowest exact type that holds it, or failing that FLOAT. */
    static Node.Literal number(String text, Position position) {
        BigDecimal exact = Numbers.parse(text)
                .filter(number -> Double.isFinite(number.doubleValue()))
                .orElseThrow(() -> Numbers.outOfRange(text).at(position));
        SqlType type = Numbers.typeOf(exact);
        return new Node.Literal(Numbers.fit(exact, type), type, position);
    }

    static StageReference stage(Token token) {
        String text = token.getText();
        return stage(text.charAt(0) == '@' ? text : string(text), Tokens.position(token));
    }

    public static StageReference stage(String text, Position position) {
        Matcher parts = STAGE.matcher(text);
        if (!parts.matches()) {
            throw ErrorCode.SYNTAX_ERROR
                    .error("Syntax error: a string here must be a stage, written '@name/path'")
                    .at(position);
        }
        String name = parts.group(1);
        if (name.equals("~")) {
            return new StageReference(new ObjectName(Name.of(name), position), parts.group(2));
        }
        String plain = name.replaceFirst("(^|\\.)%", "$1");
        List<String> words = new ArrayList<>(
                name(new Node.Literal(plain, SqlType.VARCHAR, position)).name().parts());
        if (!plain.equals(name)) {
            words.add("%" + words.remove(words.size() - 1));
        }
        return new StageReference(new ObjectName(new Name(words), position), parts.group(2));
    }
}
