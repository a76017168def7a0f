package dev.firn.sql.internal.parse;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Position;
import dev.firn.sql.internal.grammar.SqlLexer;
import dev.firn.sql.internal.grammar.SqlParser;
import dev.firn.sql.spi.syntax.SqlText;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ListTokenSource;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.WritableToken;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.misc.Interval;
import org.antlr.v4.runtime.misc.ParseCancellationException;

/** The tokens of one statement, checked against the limits on size and depth before anything recurses. */
public final class Tokens {
    public static final int MAX_DEPTH = 1000;
    private static final int MAX_BYTES = 16 << 20;

    /**
     * Words that are keywords only before one of {@link #AFTER_JOIN_WORD}. Elsewhere Snowflake lets them name columns.
     */
    private static final Set<String> JOIN_WORDS = Set.of("LEFT", "RIGHT", "FULL", "INNER", "CROSS", "ASOF");

    private static final List<String> AFTER_JOIN_WORD = List.of("JOIN", "OUTER", "(");

    private final SqlText text;
    private final List<Token> list = new ArrayList<>();
    private final Map<Token, Integer> placeholders = new HashMap<>();
    private final Deque<Token> open = new ArrayDeque<>();
    private int prefixes;
    private int highestNumbered;

    public Tokens(SqlText text) {
        this.text = text;
        int length = text.text().length();
        if (length > MAX_BYTES
                || (length > MAX_BYTES / 3 && text.text().getBytes(StandardCharsets.UTF_8).length > MAX_BYTES)) {
            throw ErrorCode.LIMIT_EXCEEDED
                    .error("The statement is longer than 16 MB")
                    .withRemedy("Load bulk data from files or through the Java API.");
        }
        SqlLexer lexer = lexer(text);
        Token token;
        do {
            token = lexer.nextToken();
            add(token);
        } while (token.getType() != Token.EOF);
    }

    public static SqlLexer lexer(SqlText text) {
        SqlLexer lexer = new SqlLexer(CharStreams.fromString(text.text()));
        lexer.removeErrorListeners();
        lexer.setLine(text.start().line());
        lexer.setCharPositionInLine(text.start().column() - 1);
        return lexer;
    }

    private void add(Token token) {
        if (followsPathMark() && token.getType() < SqlLexer.STRING && isWord(token)) {
            ((WritableToken) token).setType(SqlLexer.IDENTIFIER_WORD);
        } else if (is(token, "?")) {
            placeholders.put(token, placeholders.size());
        } else if (token.getType() == SqlLexer.INTEGER && isLast(":") && followsPathMark()) {
            highestNumbered = Math.max(highestNumbered, TypeReader.size(token));
        }
        if (followsJoinWord() && AFTER_JOIN_WORD.stream().noneMatch(word -> is(token, word))) {
            ((WritableToken) list.get(list.size() - 1)).setType(SqlLexer.IDENTIFIER_WORD);
        }
        measureDepth(token);
        list.add(token);
    }

    private boolean followsJoinWord() {
        return !list.isEmpty()
                && list.get(list.size() - 1).getType() < SqlLexer.STRING
                && JOIN_WORDS.contains(TokenValues.upper(list.get(list.size() - 1)));
    }

    /**
     * Tells whether the last token is the dot or colon of a path. A colon after a string belongs to an object literal.
     */
    private boolean followsPathMark() {
        int size = list.size();
        return isLast(".") || (isLast(":") && (size < 2 || list.get(size - 2).getType() != SqlLexer.STRING));
    }

    private boolean isLast(String spelling) {
        return !list.isEmpty() && is(list.get(list.size() - 1), spelling);
    }

    private void measureDepth(Token token) {
        prefixes = is(token, "-") || is(token, "+") || is(token, "NOT") ? prefixes + 1 : 0;
        if (is(token, "(") || is(token, "[") || is(token, "{") || is(token, "CASE")) {
            open.push(token);
        } else if (!open.isEmpty()
                && (is(open.peek(), "CASE") ? is(token, "END") : is(token, ")") || is(token, "]") || is(token, "}"))) {
            open.pop();
        }
        if (open.size() + prefixes > MAX_DEPTH) {
            throw tooDeep(position(token));
        }
    }

    public List<Token> list() {
        return list;
    }

    public int parameterCount() {
        return Math.max(placeholders.size(), highestNumbered);
    }

    /** Returns how many question marks stand before this one. */
    int indexOf(Token placeholder) {
        return Objects.requireNonNull(placeholders.get(placeholder));
    }

    FirnException unexpected(Token token) {
        return UnsupportedSyntax.clause(list, token.getTokenIndex())
                .map(clause -> ErrorCode.UNSUPPORTED.error(clause + " is not supported"))
                .orElseGet(() -> ErrorCode.SYNTAX_ERROR.error("Syntax error: " + describe(token)))
                .at(position(token));
    }

    private String describe(Token token) {
        String spelling = token.getText();
        if (token.getType() == Token.EOF) {
            return "unexpected end of statement";
        } else if (token.getType() == SqlLexer.OPEN_COMMENT) {
            return "this comment is never closed";
        } else if (spelling.equals("'") || spelling.equals("\"")) {
            return "this quote is never closed";
        } else if (text.mayHoldSecret() || spelling.length() > 40) {
            return "unexpected text";
        }
        return "unexpected " + (token.getType() == SqlLexer.STRING ? spelling : "'" + spelling + "'");
    }

    private static boolean isWord(Token token) {
        return token.getType() != Token.EOF
                && Character.isLetter(token.getText().charAt(0));
    }

    /** Tells whether a token is this keyword or punctuation. */
    public static boolean is(Token token, String spelling) {
        String literal = SqlLexer.VOCABULARY.getLiteralName(token.getType());
        return literal != null && literal.length() == spelling.length() + 2 && literal.startsWith(spelling, 1);
    }

    public static Position position(Token token) {
        return new Position(token.getLine(), token.getCharPositionInLine() + 1);
    }

    static Position position(ParserRuleContext rule) {
        return position(rule.getStart());
    }

    /** Returns a rule's text as it was written. */
    static String text(ParserRuleContext rule) {
        Token start = rule.getStart();
        return start.getInputStream()
                .getText(Interval.of(start.getStartIndex(), rule.getStop().getStopIndex()));
    }

    /** Parses the tokens by a rule of the grammar. ANTLR's fast prediction comes first; only text that it rejects pays for the exact one. */
    public <T> T parse(Function<SqlParser, T> rule) {
        try {
            return rule.apply(parser(PredictionMode.SLL));
        } catch (ParseCancellationException retry) {
            try {
                return rule.apply(parser(PredictionMode.LL));
            } catch (ParseCancellationException e) {
                throw e.getCause() instanceof RecognitionException cause ? unexpected(cause.getOffendingToken()) : e;
            }
        }
    }

    private SqlParser parser(PredictionMode mode) {
        SqlParser parser = new SqlParser(new CommonTokenStream(new ListTokenSource(list)));
        parser.removeErrorListeners();
        parser.setErrorHandler(new BailErrorStrategy());
        parser.getInterpreter().setPredictionMode(mode);
        return parser;
    }

    static RuntimeException tooDeep(Position position) {
        return ErrorCode.LIMIT_EXCEEDED
                .error("The statement is nested more than " + MAX_DEPTH + " levels deep")
                .at(position);
    }
}
