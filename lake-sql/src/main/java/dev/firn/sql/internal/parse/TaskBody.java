package dev.firn.sql.internal.parse;

import dev.firn.api.ErrorCode;
import dev.firn.sql.internal.grammar.SqlLexer;
import dev.firn.sql.internal.grammar.SqlParser;
import dev.firn.sql.spi.syntax.Node;
import dev.firn.sql.spi.syntax.SqlText;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.Interval;

/** The body of a task: one statement, or {@code BEGIN statement; ... END}, which may stand in a string. */
public final class TaskBody {
    private static final Set<String> SCRIPTING =
            Set.of("DECLARE", "LET", "IF", "CASE", "FOR", "WHILE", "REPEAT", "LOOP", "RETURN", "RAISE", "EXCEPTION");

    private TaskBody() {}

    /** Returns a body's statements, whose syntax it checks. */
    public static List<SqlText> statements(SqlText body) {
        List<Token> tokens = new Tokens(body)
                .list().stream().filter(token -> token.getType() != Token.EOF).toList();
        Optional<SqlText> quoted = quotedBlock(tokens);
        if (quoted.isPresent()) {
            return statements(quoted.get());
        }
        boolean block = isBlock(tokens);
        List<SqlText> statements = ScriptSplitter.split(block ? inside(tokens) : body);
        if (statements.isEmpty() || (!block && statements.size() > 1)) {
            throw ErrorCode.SYNTAX_ERROR
                    .error("A task's body is one statement, or several between BEGIN and END")
                    .at(body.start());
        }
        return statements.stream().map(TaskBody::checked).toList();
    }

    private static boolean isBlock(List<Token> tokens) {
        return tokens.size() > 1 && Tokens.is(tokens.get(0), "BEGIN") && ScriptSplitter.opensBlock(tokens.get(1));
    }

    private static Optional<SqlText> quotedBlock(List<Token> tokens) {
        boolean immediate =
                tokens.size() == 3 && Tokens.is(tokens.get(0), "EXECUTE") && Tokens.is(tokens.get(1), "IMMEDIATE");
        if (!immediate && tokens.size() != 1) {
            return Optional.empty();
        }
        Token string = tokens.get(tokens.size() - 1);
        if (string.getType() != SqlLexer.STRING && string.getType() != SqlLexer.RAW_STRING) {
            return Optional.empty();
        }
        return Optional.of(new SqlText(
                String.valueOf(((Node.Literal) ExpressionReader.parse(string.getText())).value()),
                Tokens.position(string)));
    }

    private static SqlText inside(List<Token> tokens) {
        int last = tokens.size() - 1;
        while (Tokens.is(tokens.get(last), ";")) {
            last--;
        }
        if (!Tokens.is(tokens.get(last), "END")) {
            throw ErrorCode.SYNTAX_ERROR
                    .error("Syntax error: this BEGIN has no END")
                    .at(Tokens.position(tokens.get(0)));
        }
        Token first = tokens.get(1);
        return new SqlText(
                first.getInputStream()
                        .getText(Interval.of(
                                first.getStartIndex(), tokens.get(last).getStartIndex() - 1)),
                Tokens.position(first));
    }

    /** Checks one statement's syntax, and returns it. CALL of a system function becomes the equivalent SELECT. */
    private static SqlText checked(SqlText written) {
        SqlText text =
                new SqlText(written.text().replaceFirst("(?i)^CALL(?=\\s+SYSTEM\\$)", "SELECT"), written.start());
        Tokens tokens = new Tokens(text);
        List<Token> list = tokens.list();
        if (SCRIPTING.contains(TokenValues.upper(list.get(0))) || isBlock(list)) {
            throw ErrorCode.UNSUPPORTED
                    .error("Snowflake Scripting is not supported")
                    .at(text.start())
                    .withRemedy(
                            "A task takes a plain list of statements between BEGIN and END. SET gives it variables.");
        } else if (tokens.parameterCount() > 0) {
            throw ErrorCode.INVALID_STATEMENT
                    .error("A task's body cannot hold bind parameters")
                    .at(text.start());
        }
        UnsupportedSyntax.command(list).ifPresent(command -> {
            throw ErrorCode.UNSUPPORTED.error(command + " is not supported").at(text.start());
        });
        tokens.parse(SqlParser::singleStatement);
        return text;
    }
}
