package dev.firn.runtime.internal.jdbc;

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

    static SQLException of(FirnException cause) {
        String message = cause.getMessage();
        String state = cause.sqlState();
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
