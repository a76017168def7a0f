package dev.firn.sql.spi.parse;

import dev.firn.api.ErrorCode;
import dev.firn.api.Position;
import dev.firn.api.SqlType;
import dev.firn.sql.internal.grammar.SqlLexer;
import dev.firn.sql.internal.grammar.SqlParser;
import dev.firn.sql.internal.parse.ExpressionReader;
import dev.firn.sql.internal.parse.KindWords;
import dev.firn.sql.internal.parse.OptionReader;
import dev.firn.sql.internal.parse.ScriptSplitter;
import dev.firn.sql.internal.parse.StatementReader;
import dev.firn.sql.internal.parse.TaskBody;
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
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.Token;

/** Turns text into syntax. Deeply nested text needs a {@link DeepStack}. */
public final class Parser {
    private Parser() {}

    /** Splits a script at its semicolons, but for those in a task's block. Blank statements are dropped; nothing else is checked. */
    public static List<SqlText> split(String script) {
        return ScriptSplitter.split(SqlText.of(script));
    }

    /** Tells whether text is blank, or ends in a semicolon that is in no string, name, comment or block. */
    public static boolean isComplete(String script) {
        return ScriptSplitter.isComplete(script);
    }

    /** Tells whether two texts differ only in blanks, comments, and the case of keywords and unquoted names. */
    public static boolean sameTokens(String one, String other) {
        return TokenSpellings.of(one).equals(TokenSpellings.of(other));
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
        return statement(text, bindings, Set.of());
    }

    /** As the other, for a language with more kinds of object than the grammar lists. */
    public static Statement statement(SqlText text, Bindings bindings, Set<String> addedKinds) {
        Tokens tokens = new Tokens(text);
        Optional<String> unbuilt =
                KindWords.mark(tokens.list(), addedKinds) ? Optional.empty() : UnsupportedSyntax.command(tokens.list());
        if (unbuilt.isPresent()) {
            return new Statement.Bare(
                    unbuilt.get(), Tokens.position(tokens.list().get(0)));
        }
        var tree = tokens.parse(SqlParser::singleStatement);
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

    /** Returns the statements of a task's body, which is one statement or a BEGIN ... END block, and checks their syntax. */
    public static List<SqlText> taskBody(SqlText body) {
        return TaskBody.statements(body);
    }

    /** Parses a stored query. */
    public static Query query(String text) {
        Tokens tokens = new Tokens(SqlText.of(text));
        return reader(tokens)
                .queries()
                .query(tokens.parse(SqlParser::singleQuery).query());
    }

    /** Parses a stored expression. */
    public static Node expression(String text) {
        return ExpressionReader.parse(text);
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
                .list(tokens.parse(SqlParser::singleOptions).option());
    }

    /** Parses the name of a type. */
    public static SqlType type(String text) {
        return TypeReader.parse(text);
    }

    private static ExpressionReader reader(Tokens tokens) {
        return new ExpressionReader(tokens, Bindings.NONE);
    }
}
