package dev.firn.statement.spi.run;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.engine.spi.warehouse.Cancellation;
import dev.firn.sql.spi.syntax.SqlText;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.session.SessionState;
import java.time.Duration;
import java.util.List;

/** Runs statements on behalf of another, in a session of their own. */
public final class NestedSession {
    private NestedSession() {}

    /**
     * Runs statements, and returns the query id of the last. They stop if the caller is cancelled, and fail if they outlast
     * the timeout or leave a transaction open.
     */
    public static String run(List<SqlText> statements, SessionState state, Duration timeout, StatementContext caller) {
        Cancellation stop = new Cancellation();
        caller.workspace().cancellation().onRequest(stop::request);
        caller.workspace().cancellation().check();
        StatementTimeout deadline = new StatementTimeout(timeout, stop);
        try (deadline;
                Interpreter session = new Interpreter(caller.engine(), state)) {
            for (SqlText statement : statements) {
                Execution execution = session.newExecution();
                stop.onRequest(execution::cancel);
                stop.check();
                try {
                    Interpreter.drain(execution.statement(statement, List.of(), Duration.ZERO));
                } finally {
                    // A variable may carry a value into a later statement's error.
                    caller.reads().add(execution.reads().all());
                }
            }
            if (session.inTransaction()) {
                throw ErrorCode.INVALID_TRANSACTION_STATE
                        .error("The task left a transaction open, which was rolled back")
                        .withRemedy("End its body with COMMIT.");
            }
            List<String> ids = session.state().environment(caller.now()).queryIds();
            return ids.get(ids.size() - 1);
        } catch (FirnException e) {
            throw deadline.explain(e);
        }
    }
}
