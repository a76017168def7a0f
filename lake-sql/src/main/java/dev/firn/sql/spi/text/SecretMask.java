package dev.firn.sql.spi.text;

import dev.firn.api.FirnException;
import dev.firn.sql.internal.grammar.SqlLexer;
import dev.firn.sql.internal.parse.Tokens;
import dev.firn.sql.spi.json.Json;
import dev.firn.sql.spi.parse.Parser;
import dev.firn.sql.spi.syntax.Node;
import dev.firn.sql.spi.syntax.SqlText;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.Interval;

/**
 * Puts {@code '***'} in place of the literal secrets in text that is stored or shown. Text without any comes back as it
 * is, and so does masked text. An {@code 'env:NAME'} is no secret.
 */
public final class SecretMask {
    private static final String MASK = "***";
    private static final String KEYS =
            "AWS_KEY_ID|AWS_SECRET_KEY|AWS_TOKEN|AZURE_SAS_TOKEN|MASTER_KEY|OAUTH_CLIENT_SECRET|BEARER_TOKEN|SSL_\\w+_PASSWORD";
    private static final Pattern KEY_OPTION = Pattern.compile("(?i)" + KEYS);
    private static final Pattern ANY_OPTION = Pattern.compile("(?i)" + KEYS + "|PASSWORD|ACCESS_TOKEN|\\bPROPERTIES");
    private static final Pattern VERB = Pattern.compile("(?i)CREATE|ALTER");
    private static final Pattern KIND = Pattern.compile("(?i)\\b(WAREHOUSE|INTEGRATION|USER)\\b(?!\\.)");
    private static final Pattern CONFIG = Pattern.compile("(?i)\\bCONFIG\\s*=");
    private static final Pattern SECRET_MEMBER = Pattern.compile(
            "(?i)secret|passw|credential|authorization|token$|(aws|access|api|private|master)[-_.]?key|^(key|pwd)$");

    private final Pattern options;

    /** Whether a secret is computed from other literals, through a variable or an expression. */
    private boolean indirect;

    private SecretMask(String text) {
        // Outside a definition, a PASSWORD is a column.
        this.options = VERB.matcher(text).find() && KIND.matcher(text).find() ? ANY_OPTION : KEY_OPTION;
    }

    /**
     * Masks SQL, also in its comments and in the SQL that its strings hold. If a secret is computed, all strings are
     * masked.
     */
    public static String sql(String text) {
        SecretMask mask = new SecretMask(text);
        if (!mask.mayHoldSecret(text)) {
            return text;
        }
        String masked = mask.apply(text);
        return mask.indirect ? mask.apply(text) : masked;
    }

    /** Masks the members of a JSON document that are named as secrets are, and the SQL in its other strings. */
    public static String json(String text) {
        Object tree;
        try {
            tree = Json.parse(text, true).orElse(Json.NULL);
        } catch (FirnException notJson) {
            return text;
        }
        Object masked = member(tree, false);
        return masked.equals(tree) ? text : Json.text(masked);
    }

    private static Object member(Object value, boolean secret) {
        if (value instanceof Map<?, ?> members) {
            Map<String, Object> masked = Json.newObject();
            members.forEach((name, each) -> masked.put(
                    (String) name,
                    member(each, secret || SECRET_MEMBER.matcher((String) name).find())));
            return masked;
        } else if (value instanceof List<?> elements) {
            return elements.stream().map(each -> member(each, secret)).toList();
        }
        return value instanceof String text && !isReference(text) ? secret ? MASK : sql(text) : value;
    }

    private String apply(String text) {
        SqlLexer lexer = Tokens.lexer(SqlText.of(text));
        List<Token> tokens = new ArrayList<>(lexer.getAllTokens());
        tokens.add(lexer.nextToken());
        StringBuilder masked = new StringBuilder();
        boolean inProperties = false;
        int end = 0;
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            String comments = lexer.getInputStream().getText(Interval.of(end, token.getStartIndex() - 1));
            masked.append(comments.contains("=") && options.matcher(comments).find() ? " /* *** */\n" : comments);
            end = token.getStopIndex() + 1;
            String option = optionOf(tokens, i);
            boolean secret = !option.isEmpty()
                    && (inProperties || options.matcher(option).matches());
            inProperties = Tokens.is(token, "(") ? secret : inProperties && !Tokens.is(token, ")");
            if (isString(token)) {
                boolean config = option.equalsIgnoreCase("CONFIG");
                masked.append(
                        config && !indirect
                                ? rewritten(token, json(value(token)))
                                : string(token, secret, isWholeStatement(tokens, i)));
            } else {
                indirect |= secret && !inProperties;
                masked.append(token.getType() == Token.EOF ? "" : token.getText());
            }
        }
        return masked.toString();
    }

    private String string(Token token, boolean secret, boolean wholeStatement) {
        String value = value(token);
        if (isReference(value)) {
            return token.getText();
        } else if (secret || (indirect && !wholeStatement)) {
            return Spelling.string(MASK);
        }
        String inner = indirect || mayHoldSecret(value) ? apply(value) : value;
        indirect |= !wholeStatement && !inner.equals(value);
        return rewritten(token, inner);
    }

    private static String rewritten(Token string, String value) {
        if (value.equals(value(string))) {
            return string.getText();
        }
        return string.getType() == SqlLexer.RAW_STRING ? "$$" + value + "$$" : Spelling.string(value);
    }

    private boolean mayHoldSecret(String text) {
        return options.matcher(text).find() || CONFIG.matcher(text).find();
    }

    /** Returns the name of the option whose value starts at a token, or else the empty string. */
    private static String optionOf(List<Token> tokens, int index) {
        boolean assigned =
                index >= 2 && (Tokens.is(tokens.get(index - 1), "=") || Tokens.is(tokens.get(index - 1), "=>"));
        return assigned ? tokens.get(index - 2).getText().replace("\"", "") : "";
    }

    /** Tells whether a string is run as it is: as a task's whole body, or by EXECUTE IMMEDIATE. */
    private static boolean isWholeStatement(List<Token> tokens, int index) {
        Token next = tokens.get(index + 1);
        return (index == 0 || Tokens.is(tokens.get(index - 1), "IMMEDIATE") || Tokens.is(tokens.get(index - 1), "AS"))
                && (next.getType() == Token.EOF || Tokens.is(next, ";"));
    }

    private static boolean isString(Token token) {
        return token.getType() == SqlLexer.STRING || token.getType() == SqlLexer.RAW_STRING;
    }

    private static String value(Token string) {
        try {
            return String.valueOf(((Node.Literal) Parser.expression(string.getText())).value());
        } catch (FirnException badEscape) {
            return string.getText();
        }
    }

    private static boolean isReference(String value) {
        return value.matches("env:\\w+");
    }
}
