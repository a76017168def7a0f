package dev.firn.sql.spi.parse;

import dev.firn.api.ErrorCode;
import dev.firn.api.Position;
import dev.firn.api.SqlType;
import dev.firn.sql.internal.grammar.SqlLexer;
import dev.firn.sql.internal.grammar.SqlParser;
import dev.firn.sql.internal.parse.ExpressionReader;
import dev.firn.sql.internal.parse.OptionReader;
import dev.firn.sql.internal.parse.StatementReader;
import dev.firn.sql.internal.parse.TokenValues;
import dev.firn.sql.internal.parse.Tokens;
import dev.firn.sql.internal.parse.TypeReader;
import dev.firn.sql.internal.parse.UnsupportedSyntax;
import dev.firn.sql.spi.syntax.Bindings;
import dev.firn.sql.spi.syntax.Node;
import dev.firn.sql.spi.syntax.Option;
import dev.firn.sql.spi.syntax.Query;
import dev.firn.sql.spi.syntax.SqlText;
import dev.firn.sql.spi.syntax.StageReference;
import dev.firn.sql.spi.syntax.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ListTokenSource;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.misc.Interval;
import org.antlr.v4.runtime.misc.ParseCancellationException;

/** Turns text into syntax. Deeply nested text needs a {@link DeepStack}. */
public final class Parser {
    private Parser() {}

    /** Splits a script at its semicolons, but for those in a task's block. Blank statements are dropped; nothing else is checked. */
    public static List<SqlText> split(String script) {
        return split(SqlText.of(script));
    }

    static List<SqlText> split(SqlText script) {
        List<SqlText> statements = new ArrayList<>();
        var lexer = Tokens.lexer(script);
        Token token = lexer.nextToken();
        while (token.getType() != Token.EOF) {
            Token first = token;
            int stop = -1;
            for (ScriptBlocks.Watch watch = new ScriptBlocks.Watch(); !watch.ends(token); token = lexer.nextToken()) {
                stop = token.getStopIndex();
            }
            if (stop < 0) {
                token = lexer.nextToken();
            } else {
                String text = first.getInputStream().getText(Interval.of(first.getStartIndex(), stop));
                statements.add(new SqlText(text, Tokens.position(first)));
            }
        }
        return statements;
    }

    /** Tells whether text is blank, or ends in a semicolon that is in no string, name, comment or block. */
    public static boolean isComplete(String script) {
        boolean complete = true;
        ScriptBlocks.Watch watch = new ScriptBlocks.Watch();
        for (Token token : Tokens.lexer(SqlText.of(script)).getAllTokens()) {
            if (token.getType() == SqlLexer.UNEXPECTED && "'\"$".contains(token.getText())) {
                return false;
            }
            complete = watch.ends(token);
            watch = complete ? new ScriptBlocks.Watch() : watch;
        }
        return complete;
    }

    /** Returns the words of the grammar. */
    public static List<String> keywords() {
        return IntStream.rangeClosed(1, SqlLexer.VOCABULARY.getMaxTokenType())
                .mapToObj(SqlLexer.VOCABULARY::getLiteralName)
                .filter(literal -> literal != null && literal.matches("'\\w+'"))
                .map(literal -> literal.substring(1, literal.length() - 1))
                .toList();
    }

    /** Returns how many bind parameters a statement takes. */
    public static int parameterCount(String text) {
        return new Tokens(SqlText.of(text)).parameterCount();
    }

    /** Parses one statement, putting the values of its parameters and session variables in their places. */
    public static Statement statement(SqlText text, Bindings bindings) {
        Tokens tokens = new Tokens(text);
        Optional<String> unbuilt = UnsupportedSyntax.command(tokens.list());
        if (unbuilt.isPresent()) {
            return new Statement.Bare(
                    unbuilt.get(), Tokens.position(tokens.list().get(0)));
        }
        var tree = parse(tokens, SqlParser::singleStatement);
        if (bindings.parameters().size() > tokens.parameterCount()) {
            throw ErrorCode.INVALID_STATEMENT.error("The statement takes " + tokens.parameterCount()
                    + " bind parameters, but was given " + bindings.parameters().size());
        }
        StatementReader reader = new StatementReader(new ExpressionReader(tokens, bindings));
        List<Statement> links = tree.statement().stream().map(reader::visit).toList();
        return links.size() == 1
                ? links.get(0)
                : new Statement.Chain(links, links.get(0).position());
    }

    /** Parses a stored query. */
    public static Query query(String text) {
        Tokens tokens = new Tokens(SqlText.of(text));
        return reader(tokens)
                .queries()
                .query(parse(tokens, SqlParser::singleQuery).query());
    }

    /** Parses a stored expression. */
    public static Node expression(String text) {
        Tokens tokens = new Tokens(SqlText.of(text));
        return reader(tokens).visit(parse(tokens, SqlParser::singleExpression).expr());
    }

    /** Parses the body of a function: an expression, or a query that gives one value. */
    public static Node body(String text) {
        Token first = new Tokens(SqlText.of(text)).list().get(0);
        return Tokens.is(first, "SELECT") || Tokens.is(first, "WITH")
                ? new Node.Scalar(query(text), Tokens.position(first))
                : expression(text);
    }

    /** Parses {@code @stage/path}, as a string at this position holds it. */
    public static StageReference stage(String text, Position position) {
        return TokenValues.stage(text, position);
    }

    /** Parses options that stand alone. */
    public static List<Option> options(String text) {
        Tokens tokens = new Tokens(SqlText.of(text));
        return new OptionReader(reader(tokens))
                .list(parse(tokens, SqlParser::singleOptions).option());
    }

    /** Parses the name of a type. */
    public static SqlType type(String text) {
        return TypeReader.type(
                parse(new Tokens(SqlText.of(text)), SqlParser::singleType).type(), false);
    }

    private static ExpressionReader reader(Tokens tokens) {
        return new ExpressionReader(tokens, Bindings.NONE);
    }

    /** Tries the fast prediction first; only text that it rejects pays for the exact one. */
    static <T> T parse(Tokens tokens, Function<SqlParser, T> rule) {
        try {
            return rule.apply(parser(tokens, PredictionMode.SLL));
        } catch (ParseCancellationException retry) {
            try {
                return rule.apply(parser(tokens, PredictionMode.LL));
            } catch (ParseCancellationException e) {
                throw e.getCause() instanceof RecognitionException cause
                        ? tokens.unexpected(cause.getOffendingToken())
                        : e;
            }
        }
    }

    private static SqlParser parser(Tokens tokens, PredictionMode mode) {
        SqlParser parser = new SqlParser(new CommonTokenStream(new ListTokenSource(tokens.list())));
        parser.removeErrorListeners();
        parser.setErrorHandler(new BailErrorStrategy());
        parser.getInterpreter().setPredictionMode(mode);
        return parser;
    }

    public static RuntimeException tooDeep(Position position) {
        return ErrorCode.LIMIT_EXCEEDED
                .error("The statement is nested more than " + Tokens.MAX_DEPTH + " levels deep")
                .at(position);
    }
}
