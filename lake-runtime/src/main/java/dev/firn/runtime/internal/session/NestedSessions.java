package dev.firn.runtime.internal.session;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import dev.firn.dynamic.internal.task.TaskSessions;
import dev.firn.engine.spi.warehouse.Cancellation;
import dev.firn.sql.spi.syntax.SqlText;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.session.SessionState;
import java.time.Duration;
import java.util.List;

/** Runs statements on behalf of another, in a session of their own. */
public final class NestedSessions implements TaskSessions {
    @Override
    public String run(List<SqlText> statements, SessionState state, Duration timeout, StatementContext caller) {
        Cancellation stop = new Cancellation();
        caller.workspace().cancellation().onRequest(stop::request);
        caller.workspace().cancellation().check();
        Deadline deadline = new Deadline(timeout, stop);
        try (deadline;
                OpenSession session = new OpenSession(caller.engine(), state.actor(), closed -> {})) {
            session.adopt(state);
            for (SqlText statement : statements) {
                Execution execution = session.newExecution();
                stop.onRequest(execution::cancel);
                stop.check();
                try {
                    OpenSession.drain(execution.statement(statement, List.of(), Duration.ZERO));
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
