package dev.firn.runtime.internal.jdbc;

import dev.firn.api.ErrorCode;
import dev.firn.api.FirnException;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLTimeoutException;
import java.sql.SQLTransactionRollbackException;
import java.util.concurrent.TimeoutException;

/** Picks the subclass of {@link SQLException} that JDBC assigns to a class of SQLSTATEs. */
final class SqlExceptions {
    private SqlExceptions() {}

    /**
     * HikariCP takes 0A000 for a broken connection and closes it, which would roll back the open transaction of a caller
     * that caught the refusal. So inside one, a refusal has another state of the same class.
     */
    static String state(FirnException cause, boolean inTransaction) {
        return inTransaction && cause.code() == ErrorCode.UNSUPPORTED ? "0A500" : cause.sqlState();
    }

    static SQLFeatureNotSupportedException noParentLogger() {
        return new SQLFeatureNotSupportedException("Firn logs through SLF4J, and has no parent logger", "0A000");
    }

    static SQLException of(FirnException cause, boolean inTransaction) {
        String message = cause.getMessage();
        String state = state(cause, inTransaction);
        if (cause.getCause() instanceof TimeoutException) {
            return new SQLTimeoutException(message, state, cause);
        }
        return switch (state.substring(0, 2)) {
            case "0A" -> new SQLFeatureNotSupportedException(message, state, cause);
            case "22" -> new SQLDataException(message, state, cause);
            case "23" -> new SQLIntegrityConstraintViolationException(message, state, cause);
            case "42" -> new SQLSyntaxErrorException(message, state, cause);
            // Only a refused commit is safe to retry, which is what this subclass tells a caller.
            case "40" ->
                state.equals("40001")
                        ? new SQLTransactionRollbackException(message, state, cause)
                        : new SQLException(message, state, cause);
            default -> new SQLException(message, state, cause);
        };
    }
}
