package dev.firn.sql.internal.parse;

import dev.firn.sql.internal.grammar.SqlLexer;
import dev.firn.sql.spi.syntax.SqlText;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.Interval;
import org.jspecify.annotations.Nullable;

/** Finds where the statements of a script end: at each semicolon, but for those inside a task's BEGIN ... END. */
public final class ScriptSplitter {
    private ScriptSplitter() {}

    /** Returns the statements that are not blank. */
    public static List<SqlText> split(SqlText script) {
        List<SqlText> statements = new ArrayList<>();
        var lexer = Tokens.lexer(script);
        Token token = lexer.nextToken();
        while (token.getType() != Token.EOF) {
            Token first = token;
            int stop = -1;
            for (StatementEnd end = new StatementEnd(); !end.ends(token); token = lexer.nextToken()) {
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

    /** Tells whether text is blank, or ends in a semicolon that ends a statement. */
    public static boolean isComplete(String script) {
        boolean complete = true;
        StatementEnd end = new StatementEnd();
        for (Token token : Tokens.lexer(SqlText.of(script)).getAllTokens()) {
            if (token.getType() == SqlLexer.UNEXPECTED && "'\"$".contains(token.getText())) {
                return false;
            }
            complete = end.ends(token);
            end = complete ? new StatementEnd() : end;
        }
        return complete;
    }

    /** Tells whether this word after BEGIN makes it the start of a block, and not of a transaction. */
    static boolean opensBlock(Token next) {
        return next.getType() != Token.EOF
                && Stream.of(";", "TRANSACTION", "WORK", "NAME").noneMatch(word -> Tokens.is(next, word));
    }

    /** Follows the tokens of one statement of a script, to tell the semicolons in a task's block from the one that ends it. */
    private static final class StatementEnd {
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
