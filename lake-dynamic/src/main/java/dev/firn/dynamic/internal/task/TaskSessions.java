package dev.firn.dynamic.internal.task;

import dev.firn.sql.spi.syntax.SqlText;
import dev.firn.statement.spi.StatementContext;
import dev.firn.statement.spi.session.SessionState;
import java.time.Duration;
import java.util.List;

/** Where the body of a task runs. The runtime has the sessions. */
@FunctionalInterface
public interface TaskSessions {
    /**
     * Runs statements in a new session, and returns the query id of the last. They stop if the caller is cancelled, and
     * fail if they outlast the timeout or leave a transaction open.
     */
    String run(List<SqlText> statements, SessionState state, Duration timeout, StatementContext caller);
}
