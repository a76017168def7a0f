package dev.firn.runtime.internal.session;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.api.Rows;
import dev.firn.api.spi.InMemoryRows;
import dev.firn.catalog.spi.Transaction;
import dev.firn.dml.internal.sample.SampleData;
import dev.firn.engine.spi.warehouse.Cancellation;
import dev.firn.engine.spi.warehouse.Workspace;
import dev.firn.sql.spi.parse.DeepStack;
import dev.firn.sql.spi.parse.Parser;
import dev.firn.sql.spi.plan.Column;
import dev.firn.sql.spi.syntax.Bindings;
import dev.firn.sql.spi.syntax.SqlText;
import dev.firn.sql.spi.syntax.Statement;
import dev.firn.statement.spi.Engine;
import dev.firn.statement.spi.Failures;
import dev.firn.statement.spi.Reads;
import dev.firn.statement.spi.Registry;
import dev.firn.statement.spi.Result;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.StatementHandler.Effect;
import dev.firn.statement.spi.session.SessionState;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Checks scripts without running them, in a lakehouse that is {@code Frozen}. All statements share one transaction that
 * never commits, so each sees what the earlier ones define. One that would change something sees no rows, and
 * goes as far as its first file, by when its names, types and options have been checked.
 */
public final class ScriptCheck implements AutoCloseable {

    private final Engine engine;
    private final SessionState state;
    private final Transaction transaction;
    private final Set<Optional<String>> provided = new HashSet<>();

    ScriptCheck(Engine engine, SessionState state) {
        this.engine = engine;
        this.state = state;
        this.transaction = engine.catalog().begin(state.role());
        transaction.tables().rehearse();
    }

    /** Fails at the first statement that is wrong; otherwise returns how many there are. */
    public int check(String script) {
        List<SqlText> statements = Parser.split(script);
        for (SqlText text : statements) {
            try {
                DeepStack.call(() -> {
                    check(Parser.statement(text, new Bindings(List.of(), state.variables())), 0);
                    return text;
                });
            } catch (RuntimeException e) {
                throw text.explain(Failures.of(e).at(text.start()));
            }
        }
        return statements.size();
    }

    private void check(Statement statement, int depth) {
        if (statement instanceof Statement.Chain chain) {
            chain.links().forEach(link -> check(link, depth));
        } else if (statement instanceof Statement.Immediate immediate) {
            Immediate.requireRoom(depth);
            Immediate inner = inContext(Effect.READ, context -> Immediate.evaluate(immediate, context));
            try {
                check(Parser.statement(inner.text(), new Bindings(inner.parameters(), state.variables())), depth + 1);
            } catch (FirnException e) {
                throw inner.text().explain(e);
            }
        } else {
            handle(statement);
        }
    }

    private void handle(Statement statement) {
        Registry.Command command = engine.registry().command(statement);
        // GET writes outside the lakehouse, where nothing would stop it.
        if (statement instanceof Statement.Transfer
                || !Set.of(Effect.READ, Effect.WRITE, Effect.DEFINE).contains(command.effect())) {
            return;
        }
        try {
            transaction.statement(() -> inContext(command.effect(), context -> attempt(statement, command, context)));
        } catch (FirnException e) {
            if (!SampleData.lacks(statement, e) || !provided.add(e.object())) {
                throw e;
            }
            SampleData.create(e, transaction);
            handle(statement);
        }
    }

    /** Returns whether the statement went all the way. What it staged before it was stopped stays. */
    private boolean attempt(Statement statement, Registry.Command command, StatementContext context) {
        try {
            Rows rows = statement instanceof Statement.Select select
                            && select.command().equals("SELECT")
                            && command.effect() == Effect.READ
                    ? InMemoryRows.of(
                            context.binder().query(select.query()).output().stream()
                                    .map(Column::field)
                                    .toList(),
                            List.of())
                    : command.handler().execute(statement, context).rows();
            OpenSession.drain(Result.of(state.results().keeping(context.queryId(), rows)));
            state.ran(context.queryId());
            return true;
        } catch (RuntimeException e) {
            for (Throwable cause = e; cause != null; cause = cause.getCause()) {
                if (cause instanceof FirnException failure && failure.code() == ErrorCode.CANCELLED) {
                    return false;
                }
            }
            throw e;
        }
    }

    private <T> T inContext(Effect effect, Function<StatementContext, T> work) {
        Workspace real = engine.warehouse().open(new Cancellation());
        try (Workspace workspace = effect == Effect.READ ? real : new RowlessWorkspace(real)) {
            return work.apply(new StatementContext(
                    engine,
                    state,
                    transaction,
                    workspace,
                    transaction.statements().newId(),
                    engine.catalog().clock().instant(),
                    new Reads()));
        }
    }

    @Override
    public void close() {
        transaction.close();
    }
}
