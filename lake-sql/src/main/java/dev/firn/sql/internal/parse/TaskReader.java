package dev.firn.sql.internal.parse;

import static dev.firn.sql.internal.parse.Tokens.position;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.sql.internal.grammar.SqlParser;
import dev.firn.sql.spi.syntax.Alteration;
import dev.firn.sql.spi.syntax.Option;
import dev.firn.sql.spi.syntax.SqlText;
import dev.firn.sql.spi.syntax.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Turns the statements of tasks into syntax. AFTER, WHEN and AS become options, under the words that introduce them. */
final class TaskReader {
    private final ExpressionReader expressions;
    private final OptionReader options;

    TaskReader(ExpressionReader expressions) {
        this.expressions = expressions;
        this.options = new OptionReader(expressions);
    }

    Statement create(SqlParser.CreateTaskContext create) {
        List<Option> clauses = new ArrayList<>();
        for (SqlParser.TaskClauseContext clause : create.taskClause()) {
            if (clause.option() != null) {
                clauses.addAll(options.list(List.of(clause.option())));
            } else {
                clauses.add(
                        clause.after != null
                                ? new Option("AFTER", names(clause.objectName()), position(clause))
                                : new Option("WHEN", condition(clause.expr()), position(clause)));
            }
        }
        if (create.taskBody() != null) {
            clauses.add(new Option("AS", body(create.taskBody()), position(create.taskBody())));
        }
        return new Statement.Create(
                "TASK",
                expressions.objectName(create.objectName()),
                DdlReader.existing(create.createHead(), create.ifNotExists() != null),
                DdlReader.lifetime(create.createHead()),
                List.of(),
                List.of(),
                clauses,
                Optional.empty(),
                Tokens.text(create),
                position(create));
    }

    Statement alter(SqlParser.AlterTaskContext alter) {
        SqlParser.TaskChangeContext change = alter.taskChange();
        Option.Value value = change.taskBody() != null
                ? body(change.taskBody())
                : change.expr() != null ? condition(change.expr()) : names(change.objectName());
        Option clause = new Option(DdlReader.words(change, 2), value, position(change));
        return new Statement.Alter(
                "TASK",
                List.of(expressions.objectName(alter.objectName())),
                alter.ifExists() != null,
                new Alteration.Set(List.of(clause)),
                position(alter));
    }

    Statement execute(SqlParser.ExecuteTaskContext execute) {
        return new Statement.ExecuteTask(
                expressions.objectName(execute.objectName()),
                options.list(Stream.ofNullable(execute.option()).toList()),
                execute.retry != null,
                execute.await != null,
                position(execute));
    }

    private Option.Value names(List<SqlParser.ObjectNameContext> names) {
        return new Option.Sequence(names.stream()
                .<Option.Value>map(
                        name -> new Option.Word(expressions.objectName(name).name()))
                .toList());
    }

    private Option.Value condition(SqlParser.ExprContext expr) {
        String text = Tokens.text(expr);
        try {
            ExpressionReader.parse(text);
        } catch (FirnException e) {
            options.fragment(expr);
            throw ErrorCode.INVALID_STATEMENT
                    .error("A task's condition cannot hold bind parameters or session variables")
                    .at(position(expr))
                    .causedBy(e);
        }
        return new Option.Text(text);
    }

    private static Option.Value body(SqlParser.TaskBodyContext body) {
        String text = Tokens.text(body).replaceFirst("[;\\s]+$", "");
        TaskBody.statements(new SqlText(text, position(body)));
        return new Option.Text(text);
    }
}
