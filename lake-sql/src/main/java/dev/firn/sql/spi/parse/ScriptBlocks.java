package dev.firn.sql.spi.parse;

import dev.firn.api.ErrorCode;
import dev.firn.sql.internal.grammar.SqlLexer;
import dev.firn.sql.internal.grammar.SqlParser;
import dev.firn.sql.internal.parse.TokenValues;
import dev.firn.sql.internal.parse.Tokens;
import dev.firn.sql.internal.parse.UnsupportedSyntax;
import dev.firn.sql.spi.syntax.Node;
import dev.firn.sql.spi.syntax.SqlText;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.Interval;
import org.jspecify.annotations.Nullable;

/** The body of a task: one statement, or {@code BEGIN statement; ... END}, which may stand in a string. */
public final class ScriptBlocks {
    private static final Set<String> SCRIPTING =
            Set.of("DECLARE", "LET", "IF", "CASE", "FOR", "WHILE", "REPEAT", "LOOP", "RETURN", "RAISE", "EXCEPTION");

    private ScriptBlocks() {}

    /** Returns a body's statements, whose syntax it checks. */
    public static List<SqlText> statements(SqlText body) {
        List<Token> tokens = new Tokens(body)
                .list().stream().filter(token -> token.getType() != Token.EOF).toList();
        Optional<SqlText> quoted = quotedBlock(tokens);
        if (quoted.isPresent()) {
            return statements(quoted.get());
        }
        boolean block = isBlock(tokens);
        List<SqlText> statements = Parser.split(block ? inside(tokens) : body);
        if (statements.isEmpty() || (!block && statements.size() > 1)) {
            throw ErrorCode.SYNTAX_ERROR
                    .error("A task's body is one statement, or several between BEGIN and END")
                    .at(body.start());
        }
        return statements.stream().map(ScriptBlocks::checked).toList();
    }

    /** Tells whether this word after BEGIN makes it the start of a block, and not of a transaction. */
    static boolean opensBlock(Token next) {
        return next.getType() != Token.EOF
                && Stream.of(";", "TRANSACTION", "WORK", "NAME").noneMatch(word -> Tokens.is(next, word));
    }

    private static boolean isBlock(List<Token> tokens) {
        return tokens.size() > 1 && Tokens.is(tokens.get(0), "BEGIN") && opensBlock(tokens.get(1));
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
                String.valueOf(((Node.Literal) Parser.expression(string.getText())).value()), Tokens.position(string)));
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

    /** A system function may be called by CALL, as it may by SELECT. */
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
        Parser.parse(tokens, SqlParser::singleStatement);
        return text;
    }

    /** Follows the tokens of one statement of a script, to tell the semicolons in a task's block from the one that ends it. */
    static final class Watch {
        private @Nullable Token before;
        private @Nullable Token last;
        private boolean task;
        private boolean open;

        /** Takes the next token, and tells whether it ends the statement. */
        boolean ends(Token token) {
            if (open) {
                open = !(follows(";", "END") && Tokens.is(token, ";"));
            } else {
                open = task && follows("AS", "BEGIN") && opensBlock(token);
                task |= Tokens.is(token, "TASK")
                        && last != null
                        && Stream.of("CREATE", "REPLACE", "ALTER")
                                .anyMatch(word -> Tokens.is(Objects.requireNonNull(last), word));
            }
            before = last;
            last = token;
            return token.getType() == Token.EOF || (!open && Tokens.is(token, ";"));
        }

        private boolean follows(String first, String second) {
            return before != null && last != null && Tokens.is(before, first) && Tokens.is(last, second);
        }
    }
}
